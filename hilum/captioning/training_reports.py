"""A dataset's training reports, grouped by their label code."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import pandas as pd

from hilum.captioning.codes import Code, codes_of
from hilum.captioning.medoid import medoid
from hilum.datasets import Dataset
from hilum.datasets.splits import TRAIN
from hilum.errors import InputError


class TrainingReports:
    """Those of the training split that were not flagged. `columns` are the labels that make up their codes.

    Attributes:
        sentences: A row for each of their sentences, of any section.
        findings: Only the sentences of each report's findings or, if it has none, of whatever it has.
        texts: By report, those findings as one text.
        by_code: The reports that have each code.
    """

    def __init__(self, dataset: Dataset, columns: list[str]) -> None:
        is_usable = (dataset.labels["split"] == TRAIN) & (dataset.details["flag"] == "")
        labels = dataset.labels[is_usable]
        sentences = dataset.sentences()
        self.sentences = sentences[sentences["report_id"].isin(labels["report_id"])]
        self.findings = _findings_or_all(self.sentences)
        self.texts = texts_by_report(self.findings)
        if not self.texts:
            raise InputError(f"{dataset.path} has no reports in its training split. Export more.")
        self.by_code: dict[Code, list[str]] = defaultdict(list)
        for report, code in zip(labels["report_id"].tolist(), codes_of(labels[columns]), strict=True):
            if report in self.texts:
                self.by_code[code].append(report)

    def most_typical(self, reports: Collection[str]) -> str:
        """The report whose text is the medoid of them all."""
        typical_text = medoid([self.texts[report] for report in reports])
        return next(report for report in reports if self.texts[report] == typical_text)

    def findings_of(self, reports: Iterable[str]) -> pd.DataFrame:
        return self.findings[self.findings["report_id"].isin(list(reports))]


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
