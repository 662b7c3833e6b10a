"""`hilum.caption()`: drafts from labels, checked by labelling them again."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import pandas as pd

from hilum.captioning import METHODS, NOTICE
from hilum.captioning.claims import read_assertions
from hilum.captioning.index import Index, codes_of, findings_of, joined
from hilum.captioning.medoid import medoid
from hilum.captioning.reading import Code, Reading
from hilum.captioning.retrieval import Retrieval
from hilum.captioning.rules import Rules
from hilum.captioning.wording import SHIPPED_WORDING, Wording
from hilum.datasets import Dataset
from hilum.datasets.splits import TEST
from hilum.errors import InputError, did_you_mean, some
from hilum.evaluation.bleu import text_scores
from hilum.evaluation.matrices import Matrix, Table
from hilum.files import plain_name
from hilum.labeling import LabelSet, label_set_names, load_label_set, parse_label
from hilum.workspace import Storage, site_ontology

CONSTANT = "best constant"
_SITE_WORDING = "captions.toml"


class Captioner:
    def __init__(
        self,
        table: Table,
        *,
        dataset: str | Path | None = None,
        labels: str | Path | None = None,
        wording: str | Path | None = None,
        storage: Storage | None = None,
    ) -> None:
        site = storage
        matrix, self._dataset = Matrix(table, "The table"), Dataset(dataset) if dataset else None
        self._label_set = _label_set(matrix, labels, self._dataset, site)
        self._labeller = site.labeler() if site else site_ontology().labeler()
        own = site.folder.path / _SITE_WORDING if site else SHIPPED_WORDING
        self._wording = Wording.load(Path(wording) if wording else own if own.exists() else SHIPPED_WORDING)
        cells = _cells(matrix, self._label_set)
        self._names = {own.column: own.name for own in self._label_set.labels if not own.is_normal}
        self.codes = dict(zip(cells.index, codes_of(cells[list(self._names)]), strict=True))
        # With no cell at all, a report was flagged or says nothing of these labels. That is not "normal".
        self.unknown = set(cells.index[cells.isna().all(axis=1)])

    def _read(self, texts: Sequence[str]) -> list[Reading]:
        return read_assertions(self._labeller, self._label_set, texts)

    @cached_property
    def _rules(self) -> Rules:
        return Rules(self._wording, self._names, self._read)

    @cached_property
    def _index(self) -> Index:
        if not self._dataset:
            raise InputError("Retrieval needs training reports. Name a dataset with --from, exported --with-text.")
        return Index(self._dataset, [own for own in self._names if own in self._dataset.columns])

    def captions(self, method: str | None) -> pd.DataFrame:
        method = method or ("retrieval" if self._dataset else "rules")
        drafts = self.drafts(method, set(self.codes.values()))
        rows = [
            (report, "" if report in self.unknown and method != "template" else drafts[code])
            for report, code in self.codes.items()
        ]
        captions = pd.DataFrame(rows, columns=["report_id", "caption"], dtype=str)
        captions.attrs["notice"] = NOTICE
        return captions

    def drafts(self, method: str, codes: set[Code]) -> dict[Code, str]:
        if method not in METHODS:
            raise InputError(f"'{method}' is no method.{did_you_mean(method, METHODS)} Choose {some(METHODS)}.")
        if method == "template":
            return dict.fromkeys(codes, self._wording.template)
        writer = self._rules if method == "rules" else Retrieval(self._index, self._rules, self._read, codes)
        return {code: writer.caption(code) for code in codes}

    def scores(self) -> pd.DataFrame:
        constant = medoid(list(self._index.texts.values()))
        assert self._dataset
        labels, sentences = self._dataset.labels, findings_of(self._dataset.sentences())
        tested = set(labels["report_id"][labels["split"] == TEST]).intersection(self.codes) - self.unknown
        if not (
            reports := joined(sentences[sentences["report_id"].isin(tested) & (sentences["section"] == "findings")])
        ):
            raise InputError(
                f"The table has no report of the test split of {self._dataset.path}, so none can be scored."
            )
        codes, rows = [self.codes[report] for report in reports], []
        for method in (CONSTANT, *METHODS):
            drafts = dict.fromkeys(codes, constant) if method == CONSTANT else self.drafts(method, set(codes))
            texts = [drafts[code] for code in codes]
            scores = text_scores(texts, list(reports.values()))
            rows.append({"method": method, "reports": len(texts), **scores, "fidelity": self._fidelity(texts, codes)})
        return pd.DataFrame(rows)

    def _fidelity(self, texts: list[str], codes: list[Code]) -> float:
        """Micro F1 of the cells that a draft reads as, against those that it was made from. -1 must stay -1."""
        pairs = [(reading.asserted, code) for reading, code in zip(self._read(texts), codes, strict=True)]
        total = sum(len(ours) + len(theirs) for ours, theirs in pairs)
        return 2 * sum(len(ours & theirs) for ours, theirs in pairs) / total if total else 1.0


def _label_set(matrix: Matrix, chosen: str | Path | None, dataset: Dataset | None, site: Storage | None) -> LabelSet:
    """The table's labels: those of the set that is named, else of the dataset or the set that has the most of them."""
    load = site.label_set if site else load_label_set
    names = [chosen] if chosen else site.label_set_names() if site else label_set_names()
    candidates = sorted((load(name).labels for name in names), key=len)
    if dataset and not chosen:
        saved = dataset.manifest["labels"]
        shipped = {(own.column, own.cypher): own for name in label_set_names() for own in load_label_set(name).labels}
        origin = dataset.path / "manifest.json"
        candidates.insert(
            0,
            tuple(
                shipped.get((own["column"], own["cypher"]))
                or parse_label(own["cypher"], origin / f"{own['column']}.cypher")
                for own in saved
            ),
        )
    columns = set(matrix.labels.values())
    best = max(
        candidates,
        key=lambda labels: sum(
            (own.column in columns) + 2 * (plain_name(own.column) in matrix.labels) for own in labels
        ),
    )
    found = [own for own in best if plain_name(own.column) in matrix.labels]
    known = {plain_name(own.column) for own in found}
    # A finding that is left out of a draft would read as absent, so a column that is not understood is an error.
    if strays := [column for name, column in matrix.labels.items() if name not in known and matrix.holds_cells(name)]:
        raise InputError(
            f"{matrix.source} has the column {some(strays)}, which is no label that is known here. "
            "Name its label set with --labels, or its workspace with -w."
        )
    if not found:
        raise InputError(
            f"{matrix.source} has no column of labels. Give a label matrix, or a classifier's predictions."
        )
    return LabelSet(name="captions", labels=tuple(found))


def _cells(matrix: Matrix, label_set: LabelSet) -> pd.DataFrame:
    """By report. A prediction is positive if any of the report's images is called."""
    columns = [own.column for own in label_set.labels]
    keys = list(map(plain_name, columns))
    if matrix.has_probabilities(keys):
        return pd.DataFrame(matrix.called(keys), matrix.ids, columns).groupby(level=0, sort=False).max().astype("Int8")
    return pd.DataFrame(matrix.cells(keys)[matrix.rows_of(matrix.ids)], matrix.ids, columns).astype("Int8")
