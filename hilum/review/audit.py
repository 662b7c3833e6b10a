"""A task's agreement, and the labeler's accuracy against what it settled."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from hilum.evaluation.agreement import cohen_kappas, fleiss_kappas
from hilum.evaluation.comparison import POOLED, check_uncertain
from hilum.evaluation.metrics import Floats, outcomes_of, readable, score_outcomes
from hilum.labeling import Labeling
from hilum.review.session import ReviewSession
from hilum.review.tasks import Cells, Mode, Task

REFERENCE = "the settled labels"
ALL_READERS = "all readers (Fleiss)"


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    agreement: pd.DataFrame  # label, reader, against, cases, kappa; the label "pooled" is over all
    accuracy: pd.DataFrame  # the labeler's, as from `hilum.evaluate`; empty until a case is settled
    reference: pd.DataFrame  # the label matrix of the cases that are wholly settled
    answers: pd.DataFrame  # report_id, reader, role, then a column a label
    scope: str  # what the accuracy can be taken for
    is_estimate: bool  # for the whole corpus

    def pooled_agreement(self) -> pd.DataFrame:
        return self.agreement[self.agreement["label"] == POOLED].drop(columns="label")

    def accuracy_table(self) -> pd.DataFrame:
        """For people to read, with each interval beside its figure."""
        return readable(self.accuracy, ["precision", "recall", "f1"])


def audit(session: ReviewSession, all_tasks: list[Task], uncertain: str, seed: int) -> Audit:
    check_uncertain(uncertain)
    task = session.task
    columns = session.label_set.columns
    reference = reference_of(session)
    reads = {}
    answers = []
    for reader in task.everyone:
        cases = task.cases_of(reader)
        reads[reader] = _matrix({case: task.read_by(reader, case, session.digests) for case in cases}, columns)
        role = "reference" if reader in task.readers else "compared"
        answers.append(reads[reader].reset_index().assign(reader=reader, role=role))
    return Audit(
        agreement=_agreement(task, reads | {REFERENCE: reference}, uncertain),
        accuracy=accuracy_of(session, session.machine, uncertain, seed) if len(reference) else pd.DataFrame(),
        reference=reference.reset_index(),
        answers=pd.concat(answers, ignore_index=True)[["report_id", "reader", "role", *columns]],
        scope=_scope(task, len(reference), all_tasks),
        is_estimate=task.is_evaluation and task.is_fair and len(reference) == len(task.cases),
    )


def reference_of(session: ReviewSession) -> pd.DataFrame:
    task = session.task
    settled = {case: session.form.consistent(task.settled(case, session.digests), task.mode) for case in task.cases}
    return _matrix(settled, session.label_set.columns)


def accuracy_of(session: ReviewSession, machine: Labeling, uncertain: str = "positive", seed: int = 0) -> pd.DataFrame:
    reference = reference_of(session).drop(index=machine.other_exams, errors="ignore")
    predicted = machine.labels.set_index("report_id").loc[reference.index, reference.columns]
    outcomes = outcomes_of(_as_floats(predicted), _as_floats(reference), uncertain)
    patients, _ = pd.factorize(session.subjects.loc[reference.index])
    scores = score_outcomes(outcomes, seed=seed, patients=patients)
    scores.insert(0, "label", [*reference.columns, POOLED])
    return scores


def _agreement(task: Task, matrices: dict[str, pd.DataFrame], uncertain: str) -> pd.DataFrame:
    votes = {name: _yes_or_no(matrix, task.cases, uncertain) for name, matrix in matrices.items()}

    def rows(reader: str, against: str, kappas: Floats, shared: int) -> pd.DataFrame:
        labels = [*matrices[REFERENCE].columns, POOLED]
        return pd.DataFrame({"label": labels, "reader": reader, "against": against, "cases": shared, "kappa": kappas})

    tables = []
    readers_by_case = [task.readers_of(case) for case in task.cases]
    if max(map(len, readers_by_case), default=0) > 1:
        is_read = [
            all(case in matrices[reader].index for reader in readers)
            for case, readers in zip(task.cases, readers_by_case, strict=True)
        ]
        tables.append(rows(ALL_READERS, "each other", fleiss_kappas(_by_turn(votes, readers_by_case)), sum(is_read)))
    pairs = list(combinations(task.readers, 2)) + [(reader, REFERENCE) for reader in task.everyone]
    for reader, other in pairs:
        shared = len(matrices[reader].index.intersection(matrices[other].index))
        tables.append(rows(reader, other, cohen_kappas(votes[reader], votes[other]), shared))
    return pd.concat(tables, ignore_index=True)


def _by_turn(votes: dict[str, Floats], readers_by_case: list[list[str]]) -> list[Floats]:
    """The votes of each case's first reader, its second, and so on. Fleiss' kappa does not ask who they are."""
    turns = [np.full_like(votes[REFERENCE], np.nan) for _ in range(max(map(len, readers_by_case)))]
    for row, readers in enumerate(readers_by_case):
        for turn, reader in enumerate(readers):
            turns[turn][row] = votes[reader][row]
    return turns


def _yes_or_no(matrix: pd.DataFrame, cases: list[str], uncertain: str) -> Floats:
    """A row a case, with NaN where there is no answer."""
    votes = matrix.isin([1, -1] if uncertain == "positive" else [1]).astype(float)
    if uncertain == "ignore":
        votes = votes.mask(matrix.isin([-1]))
    return votes.reindex(cases).to_numpy(np.float64)


def _as_floats(matrix: pd.DataFrame) -> Floats:
    return matrix.to_numpy(np.float64, na_value=np.nan)


def _matrix(answers: Mapping[str, Cells | None], columns: list[str]) -> pd.DataFrame:
    """By report, for the cases that have every cell."""
    whole = {case: cells for case, cells in answers.items() if cells and len(cells) == len(columns)}
    rows = [[cells[column] for column in columns] for cells in whole.values()]
    return pd.DataFrame(rows, pd.Index(list(whole), dtype=str, name="report_id"), columns).astype("Int8")


def _scope(task: Task, settled: int, all_tasks: list[Task]) -> str:
    against = "what the readers saw in the images" if task.mode is Mode.IMAGE else "the settled reads of the reports"
    opening = f"The labeller against {against}, on {settled:,} of {len(task.cases):,} cases."
    if not task.is_evaluation:
        return f"{opening} This is not an evaluation task, so it says nothing about the other reports."
    if not task.is_fair:
        return f"{opening} The cases that an earlier task chose were kept out of the draw, so it is not a fair sample."
    if settled < len(task.cases):  # the easy ones settle first
        return f"{opening} It becomes an estimate for the corpus once every case is settled."
    scope = f"{opening} They are a random sample, read blind, so this is an estimate for the corpus."
    shown = {report for other in all_tasks if other.shows_machine for _, report in list(other.reads)}
    seen = len(shown.intersection(task.cases))
    if seen and task.mode is Mode.REPORT:
        scope += (
            f" Another task showed {seen:,} of them with the labeller's answers."
            " Readers who remember those, or a model that was fine-tuned on them, would make it too high."
        )
    return scope
