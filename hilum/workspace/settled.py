"""Settled report reads override the machine's cells."""

from collections.abc import Mapping

from hilum.files.digests import digest
from hilum.labeling import Labelling, LabelSet
from hilum.labeling.labelling import cell_table
from hilum.review import Basis, Board, Mode


def basis_of(mode: Mode, texts: Mapping[str, str], label_set: LabelSet) -> Basis:
    """An image read does not depend on the report's text, and no read on its spacing."""
    hashes = {report: digest(*text.split()) if mode is Mode.REPORT else "" for report, text in texts.items()}
    return Basis(hashes, {label.column: label.digest for label in label_set.labels})


def with_reviews(machine: Labelling, label_set: LabelSet, board: Board, mode: Mode = Mode.REPORT) -> Labelling:
    """A cell that several tasks have settled takes the latest word."""
    tasks = [task for task in board.tasks() if task.mode is mode and task.agreed]
    if not tasks:
        return machine
    basis = basis_of(mode, machine.texts({report for task in tasks for report in task.agreed}), label_set)
    cases = [(task, report) for task in tasks for report in list(task.agreed)]
    cases.sort(key=lambda case: max(own.entry for own in case[0].settlements(case[1])))
    cells = {(report, label): cell for task, report in cases for label, cell in task.settled(report, basis).items()}
    return Labelling(machine.batches, cell_table((*key, cell) for key, cell in sorted(cells.items())))
