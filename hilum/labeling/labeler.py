"""The pipeline: reports to sentences, to entities, to findings, to cells."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TypeVar

import pandas as pd
import pyarrow as pa

from hilum.extraction import Extraction, Extractor, check_extractor, extract_in_steps, make_extractor
from hilum.findings import ReportComposer
from hilum.kg import Tables
from hilum.labeling.label_sets import LabelSet
from hilum.labeling.memory_graph import MemoryGraph
from hilum.labeling.result import Labeling
from hilum.labeling.tables import STATUSES, finding_tables, report_schema, report_tables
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

    def label(
        self,
        reports: pd.DataFrame,
        label_set: LabelSet,
        on_progress: Progress = no_progress,
        cluster: str | None = None,
    ) -> Labeling:
        """Label a table from `read_reports`."""
        reports = _with_details_for(label_set, reports)
        batches = in_batches(reports) or [reports]
        work = partial(_label_batch, label_set=label_set, schema=report_schema(reports))
        parts = []
        for part in self.map(work, batches, report_count=len(reports), cluster=cluster):
            parts.append(part)
            on_progress(len(parts) / len(batches))
        return Labeling.joined(parts)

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
        with self._lock:
            composed = [self.composer.compose(report, extractions) for report in parsed]
        return finding_tables(report_ids, composed)

    def run_queries(self, reports: pd.DataFrame, linked: Tables, schema: pa.Schema, label_set: LabelSet) -> Labeling:
        """The cells of some reports, from the tables that `link` made of them."""
        return self._graph.label(linked | report_tables(reports, linked[STATUSES], schema), label_set)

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


def _label_batch(labeler: Labeler, reports: pd.DataFrame, *, label_set: LabelSet, schema: pa.Schema) -> Labeling:
    parsed = parse_reports(reports)
    linked = labeler.link(reports["report_id"].tolist(), parsed, labeler.extract(texts_to_extract(parsed)))
    return labeler.run_queries(reports, linked, schema, label_set)


def _with_details_for(label_set: LabelSet, reports: pd.DataFrame) -> pd.DataFrame:
    """Leave out the details that no label asks about, so that an odd date cannot stop a run that has no use for it."""
    site_queries = " ".join(label.cypher for label in label_set.labels if not label.is_shipped)
    if not site_queries:
        return reports.filter(["report_id", "text", "sections", *SCOPE_COLUMNS])
    unused = [name for name in ("age", "date") if name in reports and name not in site_queries]
    return standardise_details(reports.assign(**dict.fromkeys(unused, "")))
