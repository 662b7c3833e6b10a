"""Correct a cell in some reports, and find the other reports that may need the same."""

import math
import re
from collections.abc import Collection

from hilum.curation.report_search import ReportIndex, Search
from hilum.errors import InputError, some
from hilum.labeling import Labeling
from hilum.review import ReviewTasks
from hilum.review.cell_corrections import VALUE_WORDS, CellCorrection
from hilum.review.form import LabelForm
from hilum.workspace import Storage
from hilum.workspace.batches import Batch

_WORDS_SEARCHED_FOR = 5  # of a sentence, to find the reports that may have it


def correction_of(
    review: ReviewTasks,
    labeling: Labeling,
    form: LabelForm,
    report_ids: Collection[str],
    column: str,
    value: int | None,
) -> CellCorrection:
    """Checked, and tied to the reports' text and the label's query as they are now."""
    if column not in form.labels:
        raise InputError(f"The label set has no label {column} any more. Choose another.")
    label = form.labels[column]
    texts = labeling.texts(report_ids)
    if not report_ids or len(texts) < len(set(report_ids)):
        raise InputError("Some of those reports are no longer here. Open the report again.")
    if label.is_numeric and value is not None:
        raise InputError(f"{label.name} is a number, which can be emptied but not set.")
    if value not in VALUE_WORDS:
        raise InputError("A cell is 1, 0, -1 or empty.")
    without_cells = set(report_ids).intersection([*labeling.other_exams, *labeling.withdrawn])
    if without_cells:
        raise InputError(f"Report {some(sorted(without_cells))} is not a chest radiograph, or was withdrawn.")
    if label.is_normal and value == 1:
        abnormal = set(report_ids) & _abnormal_reports(labeling, form)
        if abnormal:
            raise InputError(
                f"{label.name} cannot be present beside an abnormality. First correct report {some(sorted(abnormal))}."
            )
    return CellCorrection.of(texts, label, value, review.log.catch_up())


def reports_alike(storage: Storage, index: ReportIndex, report_id: str, column: str, sentence: str) -> list[str]:
    """The others with this sentence whose cell is still what hilum gave this one, and that say no more of the label."""
    labeling = index.labeling
    machine = labeling.machine_labels.set_index("report_id")[column].astype("Float64").fillna(math.inf)
    evidence = labeling.evidence_of(column).dropna(subset="sentence")
    say_more = evidence.loc[evidence["sentence"].map(_plain) != _plain(sentence), "report_id"]
    reviewed = labeling.reviewed.loc[labeling.reviewed["label"] == column, "report_id"]
    differ = machine.index[machine != machine[report_id]]
    passed_over = {report_id, *say_more, *reviewed, *differ, *labeling.other_exams, *labeling.withdrawn}
    longest_words = sorted(re.findall(r"\w+", sentence), key=len)[-_WORDS_SEARCHED_FOR:]
    candidates = index.find(Search(words=" ".join(longest_words)), passed_over)
    if not candidates:
        return []
    with storage.folder.locked() as state:
        sentences = Batch.gather(storage.folder, state.batches, candidates).sentences
    return [other for other in candidates if _plain(sentence) in {_plain(own.text) for own in sentences.get(other, ())}]


def _abnormal_reports(labeling: Labeling, form: LabelForm) -> set[str]:
    is_abnormal = labeling.labels[sorted(form.abnormal)].isin([1, -1]).any(axis="columns")
    return set(labeling.labels.loc[is_abnormal, "report_id"])


def _plain(sentence: str) -> str:
    return " ".join(sentence.lower().split()).removesuffix(".")
