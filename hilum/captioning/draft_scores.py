"""What drafts are scored against: the findings of a dataset's test reports, and the labels behind each draft."""

from collections.abc import Iterable, Sequence

from hilum.captioning.codes import Code
from hilum.captioning.training_reports import texts_by_report
from hilum.datasets import Dataset
from hilum.datasets.splits import TEST
from hilum.errors import InputError


def reference_texts(dataset: Dataset, reports: Iterable[str]) -> dict[str, str]:
    """The findings section of each of these reports that has one and is in the test split."""
    labels = dataset.labels
    tested = set(labels["report_id"][labels["split"] == TEST]).intersection(reports)
    sentences = dataset.sentences()
    is_reference = sentences["report_id"].isin(tested) & (sentences["section"] == "findings")
    references = texts_by_report(sentences[is_reference])
    if not references:
        raise InputError(f"The table has no report of the test split of {dataset.path}, so none can be scored.")
    return references


def fidelity(read_back: Sequence[Code], intended: Sequence[Code]) -> float:
    """Micro F1 of the cells that drafts read as, against those that they were made from. -1 must stay -1."""
    total = sum(map(len, read_back)) + sum(map(len, intended))
    if not total:
        return 1.0
    shared = sum(len(found & wanted) for found, wanted in zip(read_back, intended, strict=True))
    return 2 * shared / total
