"""Which answer holds for a cell that several tasks have settled, or that reviewers have also corrected.

The pages and the exports both ask here, so that they cannot differ.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from hilum.labeling import Labeling
from hilum.review.cell_corrections import CellCorrection
from hilum.review.tasks import Digests, Task


class Verdict(NamedTuple):
    cell: int | None
    entry: int  # of the log of tasks: the one that settled it or, for a correction, the last one before it
    task: Task | None  # None for a correction


def verdicts_on(
    report: str, tasks: Iterable[Task], corrections: Iterable[CellCorrection], now: Digests, denied: Collection[str]
) -> dict[str, Verdict]:
    """By label, the latest answer.

    Args:
        report: Its id.
        tasks: Those of one mode.
        corrections: Those in force that name the report, in the order in which they were settled.
        now: Of the report, and of the labels that are wanted.
        denied: The labels that the machine denies in it.
    """
    given = [*_settled(report, tasks, now), *_corrected(report, corrections, now)]
    given.sort(key=lambda pair: pair[1].entry)
    denials = set(denied)
    verdicts = {}
    for label, verdict in given:
        # An evaluation's readers mark only what is present, and so do not contradict a denial.
        is_silence = verdict.cell is None and verdict.task is not None and verdict.task.is_evaluation
        if verdict.cell == 0:
            denials.add(label)
        elif verdict.cell is None and not is_silence:
            denials.discard(label)
        verdicts[label] = verdict._replace(cell=0) if is_silence and label in denials else verdict
    return verdicts


def denied_by_machine(labeling: Labeling, reports: Collection[str]) -> dict[str, set[str]]:
    """By report, for those that deny any label."""
    cells = labeling.machine_labels.set_index("report_id")
    is_denied = cells.loc[cells.index.isin(reports), labeling.presence_columns].isin([0])
    rows, columns = is_denied.to_numpy().nonzero()
    denied: dict[str, set[str]] = {}
    for report, label in zip(is_denied.index[rows], is_denied.columns[columns], strict=True):
        denied.setdefault(report, set()).add(label)
    return denied


def _settled(report: str, tasks: Iterable[Task], now: Digests) -> Iterator[tuple[str, Verdict]]:
    for task in tasks:
        entries = {label: answer.entry for answer in task.settlements(report) for label in answer.valid_cells(now)}
        for label, cell in task.settled(report, now).items():
            yield label, Verdict(cell, entries[label], task)


def _corrected(report: str, corrections: Iterable[CellCorrection], now: Digests) -> Iterator[tuple[str, Verdict]]:
    for correction in corrections:
        if not correction.holds_for_digest(now.texts.get(report)):
            continue
        for label, key in now.queries.items():
            if key == correction.review_key:
                yield label, Verdict(correction.value, correction.last_task_entry, None)
