"""A dataset's training reports, grouped by their label code."""

from collections import defaultdict

import pandas as pd

from hilum.captioning.codes import Code, codes_of
from hilum.captioning.medoid import medoid
from hilum.datasets import Dataset
from hilum.datasets.splits import TRAIN
from hilum.errors import InputError

_FEWEST_REPORTS = 3
_MOST_SENTENCES = 20_000


class TrainingReports:
    """Those of the training split that were not flagged. `columns` are the labels that make up their codes.

    Attributes:
        texts: By report, its findings section or, if it has none, whatever it has.
    """

    def __init__(self, dataset: Dataset, columns: list[str]) -> None:
        is_usable = (dataset.labels["split"] == TRAIN) & (dataset.details["flag"] == "")
        labels = dataset.labels[is_usable]
        sentences = dataset.sentences()
        self._sentences = sentences[sentences["report_id"].isin(labels["report_id"])]
        self._findings = _findings_or_all(self._sentences)
        self.texts = texts_by_report(self._findings)
        if not self.texts:
            raise InputError(f"{dataset.path} has no reports in its training split. Export more.")
        self._by_code: dict[Code, list[str]] = defaultdict(list)
        for report, code in zip(labels["report_id"].tolist(), codes_of(labels[columns]), strict=True):
            if report in self.texts:
                self._by_code[code].append(report)

    def common_sentences(self) -> list[str]:
        """The commonest first. A rare one may be a slip of dictation."""
        counts = self._sentences.drop_duplicates(["report_id", "text"])["text"].value_counts()
        common = counts[counts >= _FEWEST_REPORTS].head(_MOST_SENTENCES)
        return list(dict.fromkeys(map(_tidied, common.index)))

    def typical_sentences(self, code: Code) -> list[str]:
        """Of the medoid of the reports that have this code, if any has."""
        reports = self._by_code.get(code)
        if not reports:
            return []
        typical_text = medoid([self.texts[report] for report in reports])
        typical = next(report for report in reports if self.texts[report] == typical_text)
        return [_tidied(text) for text in self._findings["text"][self._findings["report_id"] == typical]]


def texts_by_report(sentences: pd.DataFrame) -> dict[str, str]:
    """Each report's sentences, joined."""
    by_report: dict[str, list[str]] = defaultdict(list)
    for report, text in zip(sentences["report_id"].tolist(), sentences["text"].tolist(), strict=True):
        by_report[report].append(text)
    return {report: " ".join(texts) for report, texts in by_report.items()}


def _findings_or_all(sentences: pd.DataFrame) -> pd.DataFrame:
    is_findings = sentences["section"] == "findings"
    report_has_findings = is_findings.groupby(sentences["report_id"]).transform("any")
    return sentences[is_findings | ~report_has_findings]


def _tidied(sentence: str) -> str:
    """With a capital and a full stop.

    >>> _tidied("NO  EFFUSION;")
    'No effusion.'
    """
    sentence = " ".join(sentence.split()).strip(" ,;:.")
    if sentence.isupper():
        sentence = sentence.lower()
    return f"{sentence[:1].upper()}{sentence[1:]}."
