"""Reports in, labels out: extraction, a small warm graph, and the label queries."""

import pickle
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import repeat
from pathlib import Path

import pandas as pd
import pyarrow as pa

from hilum.errors import HilumError
from hilum.extraction import SHIPPED_MODEL, Extraction, Extractor, check_extractor, extract_in_steps, make_extractor
from hilum.extraction.bert.model_files import model_digest
from hilum.fingerprint import code_digest
from hilum.kg import Catalogue, Edge, EmbeddedGraph, Tables, ontology_tables
from hilum.labeling.cells import Cells, fold_cells
from hilum.labeling.label_sets import Label, LabelSet
from hilum.labeling.labelling import Labelling
from hilum.labeling.reading import ReportReader, Sentence, sentence_spans, sentences_at
from hilum.labeling.tables import INSTANCE_OF, finding_tables, report_schema, report_tables
from hilum.ontology import Kind, Linker, Ontology
from hilum.parallel import executor_for, map_batches
from hilum.reports import standardise_details

Progress = Callable[[float], None]  # is told the share of the work that is done

REPORTS_A_BATCH = 2_500
_SENTENCES_KEPT = 50_000
_FOLDS_A_GRAPH = 12  # a load that is rolled back keeps about 35 MB until its graph is closed


def quietly(share: float) -> None:
    """The progress that nobody watches."""


def part_of(on_progress: Progress, number: int, parts: int) -> Progress:
    return lambda share: on_progress((number + share) / parts)


def in_batches(reports: pd.DataFrame) -> list[pd.DataFrame]:
    return [reports.iloc[first : first + REPORTS_A_BATCH] for first in range(0, len(reports), REPORTS_A_BATCH)]


class Labeller:
    """It can be sent to another process, which then keeps a warm one of its own."""

    def __init__(self, linker: Linker, *, extractor: str = "bert", model: Path | None = None, threads: int = 0) -> None:
        check_extractor(extractor, model)
        self.linker, self._name, self._model, self._threads = linker, extractor, model, threads
        self._extractions: dict[str, Extraction] = {}
        self._graphs: dict[pa.Schema, tuple[EmbeddedGraph, Catalogue]] = {}
        self._folds, self._lock = 0, threading.RLock()

    @cached_property
    def extractor(self) -> Extractor:
        return make_extractor(self._name, self.linker, self._model, self._threads)

    @cached_property
    def reader(self) -> ReportReader:
        return ReportReader(self.linker)

    @cached_property
    def _recipe(self) -> tuple[object, ...]:
        model = self._model and (self._model.resolve(), model_digest(self._model))
        return code_digest(), pickle.dumps(self.linker.ontology), self._name, model

    def __reduce__(self) -> tuple[object, ...]:
        return _Away, (self._recipe,)

    def here(self) -> "Labeller":
        return self

    def label(
        self, reports: pd.DataFrame, label_set: LabelSet, on_progress: Progress = quietly, cluster: str | None = None
    ) -> Labelling:
        """Label a table from `read_reports`."""
        reports = _with_details_for(label_set, reports)
        batches, cells = in_batches(reports) or [reports], list[Cells]()
        with executor_for(len(reports), cluster) as executor:
            for own in map_batches(partial(_label_batch, self, label_set, report_schema(reports)), batches, executor):
                cells.append(own)
                on_progress(len(cells) / len(batches))
        return Labelling(cells)

    def extractions(self, reports: pd.DataFrame) -> dict[str, list[Extraction]]:
        """The entities and relations of each report's sentences, by its id."""
        sentences = sentences_of(reports)
        found = self.extract(sentence.text for own in sentences for sentence in own)
        return {id_: [found[one.text] for one in own] for id_, own in zip(reports["report_id"], sentences, strict=True)}

    def extract(self, sentences: Iterable[str]) -> dict[str, Extraction]:
        """Each different sentence is read once, and remembered for a while."""
        with self._lock:
            if len(self._extractions) > _SENTENCES_KEPT:
                self._extractions.clear()
            wanted = dict.fromkeys(sentences)
            self._extractions |= extract_in_steps(self.extractor, wanted.keys() - self._extractions.keys())
            return {text: self._extractions[text] for text in wanted}

    def link(
        self, reports: pd.DataFrame, sentences: Iterable[Sequence[Sentence]], extractions: Mapping[str, Extraction]
    ) -> tuple[list[str], Tables]:
        """Each report's status, and the tables of their findings."""
        with self._lock:
            readings = list(map(self.reader.read, reports["text"].tolist(), sentences, repeat(extractions)))
        return [str(reading.status) for reading in readings], finding_tables(reports["report_id"].tolist(), readings)

    def fold(self, tables: Tables, label_set: LabelSet) -> Cells:
        """Run a set's queries on these reports and findings, which are in the graph only for as long as that takes."""
        schema, ontology = tables["Report"].schema, self.linker.ontology
        found = (ontology.concepts[Kind.DISORDER, own] for own in tables[INSTANCE_OF]["target"].unique().to_pylist())
        present = {disorder.id for disorder in ontology.above(*found)}
        with self._lock:
            # If a query fails, the graph is not put back, and the next call makes a clean one.
            graph, catalogue = self._graphs.pop(schema) if schema in self._graphs else self._new_graph(schema)
            with graph.transaction(keep=False):
                graph.load(_needed(tables, [own for own in label_set.labels if own.may_find(present)]))
                cells = fold_cells(graph, tables, label_set, catalogue, present)
            for other, _ in self._graphs.values():
                other.close()
            self._graphs, self._folds = {schema: (graph, catalogue)}, self._folds + 1
            if self._folds % _FOLDS_A_GRAPH == 0:
                self._graphs.pop(schema)[0].close()
        return cells

    def _new_graph(self, schema: pa.Schema) -> tuple[EmbeddedGraph, Catalogue]:
        graph = EmbeddedGraph(threads=self._threads)
        graph.create(schema)
        graph.load(ontology_tables(self.linker.ontology))
        return graph, Catalogue.of(self.linker.ontology, schema)


class _Away:
    """What a labeller arrives as. It is revived inside the work, where an error can reach the user."""

    def __init__(self, recipe: tuple[str, bytes, str, tuple[Path, str] | None]) -> None:
        self._recipe = recipe

    def here(self) -> Labeller:
        return _revived(*self._recipe)


@lru_cache(maxsize=2)
def _revived(code: str, ontology: bytes, extractor: str, model: tuple[Path, str] | None) -> Labeller:
    if code != code_digest():
        raise HilumError("A worker has another version of hilum, and might give other labels. Install the same one.")
    folder = model[0] if model and model[1] != model_digest(SHIPPED_MODEL) else None
    if model and folder and not (folder.is_dir() and model_digest(folder) == model[1]):
        raise HilumError(f"A worker does not have the model {folder}. Share that folder, at the same path.")
    loaded: Ontology = pickle.loads(ontology)
    return Labeller(Linker(loaded), extractor=extractor, model=folder, threads=1)


def _needed(tables: Tables, labels: list[Label]) -> Tables:
    """Without the edges that none of these queries follows. A site's own may follow one without naming it."""
    if not all(label.is_shipped for label in labels):
        return tables
    named = " ".join([INSTANCE_OF.type, *(label.cypher for label in labels)])
    return {part: table for part, table in tables.items() if not isinstance(part, Edge) or part.type in named}


def sentences_of(reports: pd.DataFrame) -> list[list[Sentence]]:
    texts = reports["text"].tolist()
    return list(map(sentences_at, texts, map(sentence_spans, texts, reports["sections"].tolist())))


def _label_batch(labeller: Labeller, label_set: LabelSet, schema: pa.Schema, reports: pd.DataFrame) -> Cells:
    labeller, sentences = labeller.here(), sentences_of(reports)
    statuses, tables = labeller.link(reports, sentences, labeller.extract(one.text for own in sentences for one in own))
    return labeller.fold(tables | report_tables(reports, statuses, schema), label_set).slim()


def _with_details_for(label_set: LabelSet, reports: pd.DataFrame) -> pd.DataFrame:
    """Leave out the details that no label asks about, so that an odd date cannot stop a run that has no use for it."""
    asked = " ".join(label.cypher for label in label_set.labels if not label.is_shipped)
    if not asked:
        return reports[["report_id", "text", "sections"]]
    return standardise_details(
        reports.assign(**{name: "" for name in ("age", "date") if name in reports and name not in asked})
    )
