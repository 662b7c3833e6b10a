"""The pipeline: reports to sentences, to entities, to findings, to cells."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from hilum.extraction import Extraction, Extractor, check_extractor, extract_in_steps, make_extractor
from hilum.findings import ReportComposer, ReportFindings
from hilum.kg import Tables
from hilum.labeling.checking import CheckedLabel, check_labels
from hilum.labeling.film_order import follows_table
from hilum.labeling.grouping import (
    Numbers,
    group_numbers,
    refuse_too_many_together,
    rows_in_batches,
    warn_of_unplaced_reports,
)
from hilum.labeling.label_sets import LabelSet
from hilum.labeling.memory_graph import MemoryGraph
from hilum.labeling.result import Labeling
from hilum.labeling.tables import FOLLOWS, STATUSES, finding_tables, report_schema, report_tables
from hilum.labeling.worker_setup import WorkerSetup
from hilum.ontology import Linker
from hilum.parallel import executor_for, map_batches
from hilum.progress import Progress, no_progress
from hilum.reports import parse_reports, standardise_details
from hilum.reports.parsing import ParsedReport
from hilum.reports.parsing.scope import SCOPE_COLUMNS

Job = TypeVar("Job")
Result = TypeVar("Result")

REPORTS_A_BATCH = 2_500
_SENTENCES_KEPT = 50_000


def in_batches(reports: pd.DataFrame) -> list[pd.DataFrame]:
    return [reports.iloc[first : first + REPORTS_A_BATCH] for first in range(0, len(reports), REPORTS_A_BATCH)]


def texts_to_extract(parsed: Iterable[ParsedReport]) -> list[str]:
    return list(dict.fromkeys(text for report in parsed for text in report.texts_to_extract))


class Labeler:
    """Its slow parts are made when they are first needed, and then stay warm."""

    def __init__(self, linker: Linker, *, extractor: str = "bert", model: Path | None = None, threads: int = 0) -> None:
        check_extractor(extractor, model)
        self.linker = linker
        self._extractor_name = extractor
        self._model = model
        self._threads = threads
        self._extractions: dict[str, Extraction] = {}
        self._graph = MemoryGraph(linker.ontology, threads)
        self._lock = threading.RLock()

    @cached_property
    def extractor(self) -> Extractor:
        return make_extractor(self._extractor_name, self.linker, self._model, self._threads)

    @cached_property
    def composer(self) -> ReportComposer:
        return ReportComposer(self.linker)

    def for_forked_process(self) -> "Labeler":
        """A labeler like this one that shares no network and no graph with it, since a fork copies no threads."""
        return Labeler(self.linker, extractor=self._extractor_name, model=self._model, threads=1)

    def label(
        self,
        reports: pd.DataFrame,
        label_set: LabelSet,
        on_progress: Progress = no_progress,
        cluster: str | None = None,
        *,
        day_first: bool | None = None,
        with_evidence: bool = True,
    ) -> Labeling:
        """Label a table from `read_reports`. Reports whose cells may depend on each other go in one batch."""
        own_labels = check_labels(label_set, self.linker.ontology, reports)
        refuse_too_many_together(len(reports), own_labels, "Add them to a workspace, and run `hilum labels`.")
        reports = _with_details_for(own_labels, reports, day_first=day_first)
        warn_of_unplaced_reports(reports, own_labels)
        rows_of_batches = rows_in_batches(group_numbers(reports, own_labels), REPORTS_A_BATCH)
        batches = [_rows_of(reports, rows) for rows in rows_of_batches]
        work = partial(_label_batch, label_set=label_set, schema=report_schema(reports), with_evidence=with_evidence)
        parts = []
        for part in self.map(work, batches, report_count=len(reports), cluster=cluster):
            parts.append(part)
            on_progress(len(parts) / len(batches))
        return Labeling.joined(parts).reordered(np.concatenate(rows_of_batches).argsort())

    def extract(self, sentences: Iterable[str]) -> dict[str, Extraction]:
        """Each different sentence is read once, and remembered for a while."""
        with self._lock:
            if len(self._extractions) > _SENTENCES_KEPT:
                self._extractions.clear()
            wanted = dict.fromkeys(sentences)
            self._extractions |= extract_in_steps(self.extractor, wanted.keys() - self._extractions.keys())
            return {text: self._extractions[text] for text in wanted}

    def extract_reports(self, reports: pd.DataFrame) -> dict[str, list[Extraction]]:
        """The entities and relations of each report's sentences, by its id."""
        extracted = {}
        for batch in in_batches(reports):
            parsed = parse_reports(batch)
            extractions = self.extract(texts_to_extract(parsed))
            for report_id, report in zip(batch["report_id"], parsed, strict=True):
                extracted[report_id] = [extractions[sentence.text] for sentence in report.film_sentences]
        return extracted

    def link(
        self, report_ids: list[str], parsed: Iterable[ParsedReport], extractions: Mapping[str, Extraction]
    ) -> Tables:
        """The tables of the reports' findings and statuses."""
        return finding_tables(report_ids, self.compose(parsed, extractions))

    def compose(self, parsed: Iterable[ParsedReport], extractions: Mapping[str, Extraction]) -> list[ReportFindings]:
        """Each report's status, findings and recommendations."""
        with self._lock:
            return [self.composer.compose(report, extractions) for report in parsed]

    def run_queries(self, reports: pd.DataFrame, linked: Tables, schema: pa.Schema, label_set: LabelSet) -> Labeling:
        """The cells of some reports, from the tables that `link` made of them. They must be whole groups."""
        tables = linked | report_tables(reports, linked[STATUSES], schema)
        return self._graph.label(tables | {FOLLOWS: follows_table(tables)}, label_set)

    def map(
        self,
        work: Callable[["Labeler", Job], Result],
        jobs: Sequence[Job],
        *,
        report_count: int,
        cluster: str | None = None,
    ) -> Iterator[Result]:
        """`work(labeler, job)` for each job, in order. For many reports it runs in workers, with labelers like this."""
        with executor_for(report_count, cluster) as executor:
            if executor:
                setup = WorkerSetup.of(self.linker.ontology, self._extractor_name, self._model)
                yield from map_batches(partial(_work_in_worker, setup, work), jobs, executor)
            else:
                yield from map_batches(partial(work, self), jobs, None)


def _work_in_worker(setup: WorkerSetup, work: Callable[[Labeler, Job], Result], job: Job) -> Result:
    return work(_worker_labeler(setup), job)


@lru_cache(maxsize=2)
def _worker_labeler(setup: WorkerSetup) -> Labeler:
    setup.check_version()
    return Labeler(Linker(setup.ontology()), extractor=setup.extractor, model=setup.local_model(), threads=1)


def _label_batch(
    labeler: Labeler, reports: pd.DataFrame, *, label_set: LabelSet, schema: pa.Schema, with_evidence: bool
) -> Labeling:
    parsed = parse_reports(reports)
    linked = labeler.link(reports["report_id"].tolist(), parsed, labeler.extract(texts_to_extract(parsed)))
    labeling = labeler.run_queries(reports, linked, schema, label_set)
    return labeling if with_evidence else labeling.without_evidence()


def _rows_of(reports: pd.DataFrame, rows: Numbers) -> pd.DataFrame:
    """A run of rows is sliced, which copies no text."""
    is_run = len(rows) > 0 and rows[-1] - rows[0] + 1 == len(rows)
    return reports.iloc[rows[0] : rows[-1] + 1] if is_run else reports.iloc[rows]


def _with_details_for(own_labels: list[CheckedLabel], reports: pd.DataFrame, *, day_first: bool | None) -> pd.DataFrame:
    """Leave out the details that no label asks about, so that an odd date cannot stop a run that has no use for it."""
    if not own_labels:
        return reports.filter(["report_id", "text", "sections", *SCOPE_COLUMNS])
    used = {name for label in own_labels for name in label.details}
    unused = [name for name in ("age", "date", "time") if name in reports and name not in used]
    return standardise_details(reports.assign(**dict.fromkeys(unused, "")), day_first=day_first)
