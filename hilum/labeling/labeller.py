"""Reports in, labels out: extraction, a small warm graph, and the label queries."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa

from hilum.extraction import Extraction, extract_in_steps, make_extractor
from hilum.kg import Catalogue, EmbeddedGraph, Tables, ontology_tables
from hilum.labeling.cells import Cells, fold_cells
from hilum.labeling.label_sets import LabelSet
from hilum.labeling.reading import ReportReader, Sentence, Status, sentence_spans, sentences_at
from hilum.labeling.tables import HAS_REPORT, finding_tables, report_schema, report_tables
from hilum.ontology import Linker, Ontology
from hilum.reports import standardise_details

Progress = Callable[[float], None]  # is told the share of the work that is done

REPORTS_A_BATCH = 5_000
_SENTENCES_KEPT = 200_000


def quietly(share: float) -> None:
    """The progress that nobody watches."""


def part_of(on_progress: Progress, number: int, parts: int) -> Progress:
    return lambda share: on_progress((number + share) / parts)


def in_batches(reports: pd.DataFrame) -> list[pd.DataFrame]:
    return [reports.iloc[first : first + REPORTS_A_BATCH] for first in range(0, len(reports), REPORTS_A_BATCH)]


def link_reports(
    reports: pd.DataFrame,
    sentences: Iterable[Sequence[Sentence]],
    extractions: Mapping[str, Extraction],
    linker: Linker,
) -> tuple[list[str], Tables]:
    """Each report's status, and the tables of their findings."""
    readings = list(map(ReportReader(linker, extractions).read, reports["text"].tolist(), sentences))
    return [str(reading.status) for reading in readings], finding_tables(reports["report_id"].tolist(), readings)


@dataclass(frozen=True)
class Labelling:
    batches: Sequence[Cells]

    @cached_property
    def flagged(self) -> dict[str, str]:
        """The reports that were empty or not recognised, by id."""
        return flagged_reports(pa.concat_tables(batch.tables["Report"] for batch in self.batches))

    @cached_property
    def labels(self) -> pd.DataFrame:
        labels = pd.concat([batch.labels for batch in self.batches], ignore_index=True)
        labels.attrs["flagged"] = self.flagged
        return labels

    @cached_property
    def evidence(self) -> pd.DataFrame:
        return pd.concat([batch.evidence() for batch in self.batches], ignore_index=True)

    def evidence_of(self, *columns: str) -> pd.DataFrame:
        return pd.concat([batch.evidence(columns) for batch in self.batches], ignore_index=True)

    @cached_property
    def patients(self) -> pd.Series:
        """Row for row with the labels, each report's patient, or an empty text."""
        owners = pa.concat_tables(batch.tables[HAS_REPORT] for batch in self.batches).to_pandas()
        patients: pd.Series = owners.set_index("target")["source"].reindex(self.labels["report_id"]).fillna("")
        return patients

    def counts(self) -> pd.DataFrame:
        """For each label, how many reports have it present, uncertain and denied."""
        cells = pd.concat(batch.labels for batch in self.batches).drop(columns="report_id")
        counts = {name: (cells == value).sum() for name, value in {"present": 1, "uncertain": -1, "denied": 0}.items()}
        return pd.DataFrame(counts).rename_axis("label").reset_index()


def flagged_reports(reports: pa.Table) -> dict[str, str]:
    pairs = zip(reports["id"].to_pylist(), reports["status"].to_pylist(), strict=True)
    return {report_id: status for report_id, status in pairs if status != Status.READ}


class Labeller:
    def __init__(self, ontology: Ontology, *, extractor: str = "bert", model: Path | None = None) -> None:
        self.linker = Linker(ontology)
        self._extractor = make_extractor(extractor, self.linker, model)
        self._extractions: dict[str, Extraction] = {}
        self._graphs: dict[pa.Schema, EmbeddedGraph] = {}
        self._lock = threading.Lock()

    def label(self, reports: pd.DataFrame, label_set: LabelSet, on_progress: Progress = quietly) -> Labelling:
        """Label a table from `read_reports`."""
        reports = _with_details_for(label_set, reports)
        schema = report_schema(reports)
        catalogue = Catalogue.of(self.linker.ontology, schema)
        batches, cells = in_batches(reports) or [reports], []
        with self._lock:
            # If a query fails, the graph is not put back, and the next call makes a clean one.
            graph = self._graphs.pop(schema, None) or graph_in_memory(self.linker.ontology, schema)
            for number, batch in enumerate(batches):
                sentences = self._extract(batch, part_of(on_progress, number, len(batches)))
                statuses, tables = link_reports(batch, sentences, self._extractions, self.linker)
                tables |= report_tables(batch, statuses, schema)
                with graph.transaction(keep=False):
                    graph.load(tables)
                    cells.append(fold_cells(graph, tables, label_set, catalogue))
            self._graphs = {schema: graph}
        return Labelling(cells)

    def extractions(self, reports: pd.DataFrame) -> dict[str, list[Extraction]]:
        """The entities and relations of each report's sentences, by its id."""
        with self._lock:
            found = ([self._extractions[sentence.text] for sentence in own] for own in self._extract(reports, quietly))
            return dict(zip(reports["report_id"], found, strict=True))

    def _extract(self, reports: pd.DataFrame, on_progress: Progress) -> list[list[Sentence]]:
        """Each report's sentences, all of which then have an extraction."""
        if len(self._extractions) > _SENTENCES_KEPT:
            self._extractions.clear()
        texts = reports["text"].tolist()
        sentences = list(map(sentences_at, texts, map(sentence_spans, texts, reports["sections"])))
        new = (sentence.text for own in sentences for sentence in own if sentence.text not in self._extractions)
        self._extractions |= extract_in_steps(self._extractor, new, on_progress)
        return sentences


def graph_in_memory(ontology: Ontology, reports: pa.Schema) -> EmbeddedGraph:
    graph = EmbeddedGraph()
    graph.create(reports)
    graph.load(ontology_tables(ontology))
    return graph


def _with_details_for(label_set: LabelSet, reports: pd.DataFrame) -> pd.DataFrame:
    """Leave out the details that no label asks about, so that an odd date cannot stop a run that has no use for it."""
    asked = " ".join(label.cypher for label in label_set.labels if not label.is_shipped)
    if not asked:
        return reports[["report_id", "text", "sections"]]
    return standardise_details(
        reports.assign(**{name: "" for name in ("age", "date") if name in reports and name not in asked})
    )
