"""A dataset's training reports, grouped by their label code."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import pandas as pd

from hilum.captioning.medoid import medoid
from hilum.captioning.reading import Code
from hilum.datasets import Dataset
from hilum.datasets.splits import TRAIN
from hilum.errors import InputError


def codes_of(cells: pd.DataFrame) -> list[Code]:
    values, columns = cells.to_numpy("int8", na_value=0), list(cells.columns)
    codes = {own.tobytes(): own for own in values}
    named = {key: frozenset((columns[n], int(own[n])) for n in own.nonzero()[0]) for key, own in codes.items()}
    return [named[own.tobytes()] for own in values]


def findings_of(sentences: pd.DataFrame) -> pd.DataFrame:
    """The sentences of each report's findings or, if it has none, of whatever it has."""
    is_findings = sentences["section"] == "findings"
    return sentences[is_findings | ~is_findings.groupby(sentences["report_id"]).transform("any")]


def joined(sentences: pd.DataFrame) -> dict[str, str]:
    texts: dict[str, list[str]] = defaultdict(list)
    for report, text in zip(sentences["report_id"].tolist(), sentences["text"].tolist(), strict=True):
        texts[report].append(text)
    return {report: " ".join(own) for report, own in texts.items()}


class Index:
    def __init__(self, dataset: Dataset, columns: list[str]) -> None:
        labels = dataset.labels[(dataset.labels["split"] == TRAIN) & (dataset.details["flag"] == "")]
        sentences = dataset.sentences()
        self.sentences = sentences[sentences["report_id"].isin(labels["report_id"])]
        self._findings = findings_of(self.sentences)
        self.texts = joined(self._findings)
        if not self.texts:
            raise InputError(f"{dataset.path} has no reports in its training split. Export more.")
        self.groups: dict[Code, list[str]] = defaultdict(list)
        for report, code in zip(labels["report_id"].tolist(), codes_of(labels[columns]), strict=True):
            if report in self.texts:
                self.groups[code].append(report)

    def most_typical(self, reports: Collection[str]) -> str:
        best = medoid([self.texts[own] for own in reports])
        return next(own for own in reports if self.texts[own] == best)

    def sentences_of(self, reports: Iterable[str]) -> pd.DataFrame:
        return self._findings[self._findings["report_id"].isin(list(reports))]
