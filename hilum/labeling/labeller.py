"""Reports in, labels out: extraction, a small warm graph, and the label queries."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from hilum.extraction import Extraction, Extractor, make_extractor
from hilum.kg import NODES, EmbeddedGraph, ontology_tables, table_of
from hilum.labeling.cells import Cells, fold_cells
from hilum.labeling.label_sets import LabelSet
from hilum.labeling.reading import ReportReader, Sentence, Status, sentences_of
from hilum.labeling.tables import finding_tables
from hilum.ontology import Linker, Ontology

Progress = Callable[[float], None]  # is told the share of the work that is done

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

    def counts(self) -> pd.DataFrame:
        """For each label, how many reports have it present, uncertain and denied."""
        cells = self.labels.drop(columns="report_id")
        counts = {name: (cells == value).sum() for name, value in {"present": 1, "uncertain": -1, "denied": 0}.items()}
        return pd.DataFrame(counts).rename_axis("label").reset_index()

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
        batches: list[Cells] = []
        flagged: dict[str, Status] = {}
        with self._lock:
            for first in range(0, max(1, len(reports)), _REPORTS_A_BATCH):
                batch = reports.iloc[first : first + _REPORTS_A_BATCH]
                ids, texts = batch["report_id"].tolist(), batch["text"].tolist()
                sentences = list(map(sentences_of, texts, batch["sections"]))
                for share in self._extract(sentences):
                    on_progress((first + share * len(batch)) / len(reports))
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

    def extractions(self, reports: pd.DataFrame) -> dict[str, list[Extraction]]:
        """The entities and relations of each report's sentences, by its id."""
        with self._lock:
            sentences = list(map(sentences_of, reports["text"], reports["sections"]))
            list(self._extract(sentences))
            found = ([self._extractions[sentence.text] for sentence in own] for own in sentences)
            return dict(zip(reports["report_id"], found, strict=True))

    def _extract(self, sentences: list[list[Sentence]]) -> Iterator[float]:
        """Extract the sentences that are new, yielding the share that is done."""
        if len(self._extractions) > _SENTENCES_KEPT:
            self._extractions.clear()
        new = sorted({sentence.text for own in sentences for sentence in own}.difference(self._extractions), key=len)
        for first in range(0, len(new), _SENTENCES_A_STEP):
            step = new[first : first + _SENTENCES_A_STEP]
            self._extractions.update(zip(step, self.extractor.extract(step), strict=True))
            yield (first + len(step)) / len(new)

    def _new_graph(self) -> EmbeddedGraph:
        graph = EmbeddedGraph()
        graph.create(NODES["Report"])
        graph.load(ontology_tables(self.linker.ontology))
        return graph
