"""Draft a report for each row of a table of labels, by any method."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hilum.captioning import METHODS, NOTICE
from hilum.captioning.claims import read_claims
from hilum.captioning.codes import Code, codes_of, without_details
from hilum.captioning.draft_scores import fidelity, reference_texts
from hilum.captioning.evidence import with_details
from hilum.captioning.label_table import cells_of, deniable_columns, label_set_of
from hilum.captioning.medoid import medoid
from hilum.captioning.retrieval import Retrieval
from hilum.captioning.rules import Rules
from hilum.captioning.training_reports import TrainingReports
from hilum.captioning.wording import SHIPPED_WORDING, Wording
from hilum.datasets import Dataset
from hilum.errors import InputError, did_you_mean, some
from hilum.evaluation.matrices import Matrix, Table
from hilum.workspace import Storage, site_ontology

_SITE_WORDING = "captions.toml"


class MethodDrafts(NamedTuple):
    """One method's drafts of the test reports, row for row with the findings sections of those reports."""

    method: str
    drafts: list[str]
    references: list[str]
    fidelity: float


class Captioner:
    """The arguments are those of `hilum.caption`.

    Attributes:
        codes: Each report's label code.
        unknown: The reports with no cell at all. They were flagged or say nothing of these labels, which is not
            the same as normal.
    """

    def __init__(
        self,
        table: Table,
        *,
        dataset: str | Path | None = None,
        labels: str | Path | None = None,
        wording: str | Path | None = None,
        evidence: Table | None = None,
        storage: Storage | None = None,
    ) -> None:
        matrix = Matrix(table, "The table")
        self._dataset = Dataset(dataset) if dataset else None
        self._label_set = label_set_of(matrix, labels, self._dataset, storage)
        self.labeler = storage.labeler() if storage else site_ontology().labeler()
        self._wording = Wording.load(_wording_file(wording, storage))
        self._finding_columns = [label.column for label in self._label_set.finding_labels]
        cells = cells_of(matrix, self._label_set)
        self.codes = dict(zip(cells.index, codes_of(cells[self._finding_columns]), strict=True))
        if evidence is not None:
            self.codes = with_details(self.codes, evidence)
        self._deniable = deniable_columns(matrix, cells)
        self.unknown = set(cells.index[cells.isna().all(axis=1)])

    def captions(self, method: str | None) -> pd.DataFrame:
        """`report_id` and `caption`. The template is the same for all; other methods leave the unknown empty."""
        if not method:
            method = "retrieval" if self._dataset else "rules"
        drafts = self.drafts(method, set(self.codes.values()))
        left_empty = set() if method == "template" else self.unknown
        rows = [(report, "" if report in left_empty else drafts[code]) for report, code in self.codes.items()]
        captions = pd.DataFrame(rows, columns=["report_id", "caption"], dtype=str)
        captions.attrs["notice"] = NOTICE
        return captions

    def drafts(self, method: str, codes: set[Code]) -> dict[Code, str]:
        """The draft of each code."""
        if method not in METHODS:
            raise InputError(f"Unknown method '{method}'.{did_you_mean(method, METHODS)} Choose {some(METHODS)}.")
        if method == "template":
            return dict.fromkeys(codes, self._wording.template)
        if method == "rules":
            return {code: self._rules.caption(code) for code in codes}
        retrieval = Retrieval(self._training, self._rules, self.labeler, self._label_set, codes)
        return {code: retrieval.caption(code) for code in codes}

    def drafts_of_test_split(self) -> list[MethodDrafts]:
        """By the best constant report, and then by each method."""
        best_constant = medoid(list(self._training.texts.values()))
        references = reference_texts(self._required_dataset(), self.codes.keys() - self.unknown)
        codes = {self.codes[report] for report in references}
        methods = [self._method_drafts("best constant", dict.fromkeys(codes, best_constant), references)]
        for method in METHODS:
            methods.append(self._method_drafts(method, self.drafts(method, codes), references))
        return methods

    def _method_drafts(self, method: str, drafts: dict[Code, str], references: dict[str, str]) -> MethodDrafts:
        codes = [self.codes[report] for report in references]
        texts = [drafts[code] for code in codes]
        claims = read_claims(self.labeler, self._label_set, texts)
        read_back = [claims[text].asserted_cells for text in texts]
        intended = [without_details(code) for code in codes]
        return MethodDrafts(method, texts, list(references.values()), fidelity(read_back, intended))

    @cached_property
    def _rules(self) -> Rules:
        return Rules(self._wording, self.labeler, self._label_set, self._deniable)

    @cached_property
    def _training(self) -> TrainingReports:
        dataset = self._required_dataset()
        return TrainingReports(dataset, [column for column in self._finding_columns if column in dataset.columns])

    def _required_dataset(self) -> Dataset:
        if not self._dataset:
            raise InputError("Retrieval needs training reports. Name a dataset with --from, exported --with-text.")
        return self._dataset


def _wording_file(chosen: str | Path | None, storage: Storage | None) -> Path:
    """The one that is named, else the workspace's, else the shipped one."""
    if chosen:
        return Path(chosen)
    if storage and (storage.folder.path / _SITE_WORDING).exists():
        return storage.folder.path / _SITE_WORDING
    return SHIPPED_WORDING
