"""All that is scored of a report, from one pass of the labeler."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from hilum.evaluation import Floats
from hilum.extraction import Extraction
from hilum.findings import ReportFindings
from hilum.labeling import Labeler, load_label_set
from hilum.ontology import Ontology
from hilum.progress import Progress
from hilum.reports import parse_reports
from hilum.reports.parsing import ParsedReport, Role, Status
from hilum.reports.parsing.scope import SCOPE_COLUMNS
from hilum.scoring.conventions import EARLIER_FILM, NO_CHANGE
from hilum.scoring.entity_graph import EntityGraph, entity_graph
from hilum.scoring.statements import Mention, Span, Statement, statements_of

LABEL_SET = "chexpert"
_REPORTS_A_BATCH = 2_500
_COMPARING_BY_ROLE = {Role.FILM: [NO_CHANGE, EARLIER_FILM], Role.COMPARISON: [NO_CHANGE]}
_REPORT_SCHEMA = pa.schema([("id", pa.string()), ("status", pa.string())])

SpansByName = Mapping[str, tuple[Span, ...]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    """A report that was not read has only its status and its empty cells."""

    status: Status
    cells: Floats  # of CheXpert's labels
    graph: EntityGraph = field(default_factory=EntityGraph)
    statements: tuple[Statement, ...] = ()
    unknown_phrases: SpansByName = field(default_factory=dict)  # findings that fit no disorder
    resolved: SpansByName = field(default_factory=dict)  # disorders that are said to have gone
    comparisons: tuple[Span, ...] = ()  # wherever it compares with an earlier film

    @property
    def is_read(self) -> bool:
        return self.status is Status.READ


def read_all(labeler: Labeler, reports: pd.DataFrame, on_progress: Progress) -> list[Reading]:
    """Row for row with a table from `read_reports`, whose ids may repeat. Equal reports are read once."""
    reports = reports.filter(["report_id", "text", "sections", *SCOPE_COLUMNS])
    contents = reports.drop(columns="report_id").assign(sections=reports["sections"].map(str))
    numbers = contents.groupby(list(contents), sort=False, dropna=False).ngroup()
    reports = reports.assign(report_id=numbers.astype(str))[~numbers.duplicated()]
    batches = [reports.iloc[first : first + _REPORTS_A_BATCH] for first in range(0, len(reports), _REPORTS_A_BATCH)]
    readings: list[Reading] = []
    for part in labeler.map(_read_batch, batches, report_count=len(reports)):
        readings += part
        on_progress(len(readings) / len(reports))
    return [readings[number] for number in numbers]


def _read_batch(labeler: Labeler, reports: pd.DataFrame) -> list[Reading]:
    parsed = parse_reports(reports)
    extractions = labeler.extract(text for report in parsed for text in report.texts_to_extract)
    linked = labeler.link(reports["report_id"].tolist(), parsed, extractions)
    labeling = labeler.run_queries(reports, linked, _REPORT_SCHEMA, load_label_set(LABEL_SET))
    cells = labeling.labels[labeling.columns].to_numpy(np.float64, na_value=np.nan)
    rows = zip(parsed, labeler.compose(parsed, extractions), cells, strict=True)
    return [_reading(*row, extractions, labeler.linker.ontology) for row in rows]


def _reading(
    parsed: ParsedReport,
    composed: ReportFindings,
    cells: Floats,
    extractions: Mapping[str, Extraction],
    ontology: Ontology,
) -> Reading:
    if composed.status is not Status.READ:
        return Reading(status=composed.status, cells=cells)
    mentions = [Mention.of(sentence, finding) for sentence, finding in composed.findings]
    return Reading(
        status=composed.status,
        cells=cells,
        graph=entity_graph(extractions[sentence.text] for sentence in parsed.film_sentences),
        statements=tuple(statements_of(mentions, ontology)),
        unknown_phrases=_unknown_phrases(mentions),
        resolved=_resolved(mentions),
        comparisons=_comparisons(parsed, mentions),
    )


def _unknown_phrases(mentions: list[Mention]) -> SpansByName:
    spans: dict[str, tuple[Span, ...]] = defaultdict(tuple)
    for mention in mentions:
        if not mention.disorders and not mention.is_denied:
            spans[mention.finding.mention.feature.lower()] += (mention.span,)
    return dict(spans)


def _resolved(mentions: list[Mention]) -> SpansByName:
    spans: dict[str, tuple[Span, ...]] = defaultdict(tuple)
    for mention in mentions:
        if mention.is_denied and mention.finding.details.change == "resolved":
            spans[", ".join(disorder.name for disorder in mention.finding.link.disorders)] += (mention.span,)
    return dict(spans)


def _comparisons(parsed: ParsedReport, mentions: list[Mention]) -> tuple[Span, ...]:
    spans = [mention.span for mention in mentions if mention.finding.details.change]
    for sentence in parsed.sentences:
        for phrases in _COMPARING_BY_ROLE.get(sentence.role, ()):
            spans += [sentence.place_of(*words.span()) for words in phrases.finditer(sentence.text)]
    return tuple(spans)
