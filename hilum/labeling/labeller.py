"""Reports in, labels out: extraction, a small warm graph, and the label queries."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from hilum.extraction import Extraction, Extractor, make_extractor
from hilum.kg import NODES, EmbeddedGraph, ontology_tables, table_of
from hilum.labeling.cells import Cells, fold_cells
from hilum.labeling.label_sets import LabelSet
from hilum.labeling.reading import ReportReader, Status, sentences_of
from hilum.labeling.tables import finding_tables
from hilum.ontology import Linker, Ontology

Progress = Callable[[float], None]  # is told how many more reports are done

_REPORTS_A_BATCH, _SENTENCES_A_STEP, _SENTENCES_KEPT = 5_000, 1_000, 200_000


@dataclass(frozen=True)
class Labelling:
    _batches: Sequence[Cells]
    flagged: dict[str, Status]  # the reports that were empty or not recognised, by id

    @cached_property
    def labels(self) -> pd.DataFrame:
        labels = pd.concat([batch.labels for batch in self._batches], ignore_index=True)
        labels.attrs["flagged"] = {report_id: str(status) for report_id, status in self.flagged.items()}
        return labels

    @cached_property
    def evidence(self) -> pd.DataFrame:
        return pd.concat([batch.evidence for batch in self._batches], ignore_index=True)


class Labeller:
    def __init__(self, ontology: Ontology, *, extractor: str = "bert", model: Path | None = None) -> None:
        self.linker = Linker(ontology)
        self.extractor: Extractor = make_extractor(extractor, self.linker, model)
        self._extractions: dict[str, Extraction] = {}
        self._graph: EmbeddedGraph | None = None
        self._lock = threading.Lock()

    def label(self, reports: pd.DataFrame, label_set: LabelSet, on_progress: Progress = lambda _: None) -> Labelling:
        """Label a table from `read_reports`."""
        batches, flagged = [], {}
        with self._lock:
            for first in range(0, max(1, len(reports)), _REPORTS_A_BATCH):
                batch = reports.iloc[first : first + _REPORTS_A_BATCH]
                ids, texts = batch["report_id"].tolist(), batch["text"].tolist()
                sentences = list(map(sentences_of, texts, batch["sections"]))
                self._extract((sentence.text for own in sentences for sentence in own), len(batch), on_progress)
                readings = list(map(ReportReader(self.linker, self._extractions).read, texts, sentences))
                statuses = [(id_, reading.status) for id_, reading in zip(ids, readings, strict=True)]
                flagged |= {id_: status for id_, status in statuses if status is not Status.READ}
                tables = finding_tables(ids, readings) | {"Report": table_of("Report", [*statuses])}
                # If a query fails, the graph is not put back, and the next call makes a clean one.
                graph, self._graph = self._graph or self._new_graph(), None
                with graph.transaction(keep=False):
                    graph.load(tables)
                    batches.append(fold_cells(graph, tables, label_set))
                self._graph = graph
        return Labelling(batches, flagged)

    def _extract(self, sentences: Iterable[str], reports: int, on_progress: Progress) -> None:
        if len(self._extractions) > _SENTENCES_KEPT:
            self._extractions.clear()
        new = sorted(set(sentences).difference(self._extractions), key=len)
        for first in range(0, len(new), _SENTENCES_A_STEP):
            step = new[first : first + _SENTENCES_A_STEP]
            self._extractions.update(zip(step, self.extractor.extract(step), strict=True))
            on_progress(reports * len(step) / len(new))
        on_progress(0 if new else reports)

    def _new_graph(self) -> EmbeddedGraph:
        graph = EmbeddedGraph()
        graph.create(NODES["Report"])
        graph.load(ontology_tables(self.linker.ontology))
        return graph
