"""A task's agreement, and the labeller's accuracy against what it settled."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from hilum.evaluation.agreement import cohen_kappas, fleiss_kappas
from hilum.evaluation.comparison import POOLED, check_reading
from hilum.evaluation.metrics import Floats, outcomes_of, score_outcomes
from hilum.labeling import Labelling
from hilum.review import Cells, Mode
from hilum.workspace.desk import Desk

REFERENCE, ALL_READERS = "the settled labels", "all readers (Fleiss)"


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    agreement: pd.DataFrame  # label, reader, against, cases, kappa; the label "pooled" is over all
    accuracy: pd.DataFrame  # the labeller's, as from `hilum.evaluate`; empty until a case is settled
    reference: pd.DataFrame  # the label matrix of the cases that are wholly settled
    answers: pd.DataFrame  # report_id, reader, role, then a column a label
    scope: str  # what the accuracy can be taken for


def audit(desk: Desk, uncertain: str, seed: int) -> Audit:
    check_reading(uncertain)
    task, columns = desk.task, list(desk.basis.queries)
    reads = {own: _matrix(desk, lambda case, own=own: task.read_by(own, case, desk.basis)) for own in task.everyone}  # type: ignore[misc]
    settled = reference_of(desk)

    def yes_or_no(matrix: pd.DataFrame) -> Floats:
        answers = matrix.isin([1, -1] if uncertain == "positive" else [1]).astype(float)
        return answers.mask(matrix.isin([-1]) & (uncertain == "ignore")).reindex(task.cases).to_numpy(np.float64)

    def rows(reader: str, against: str, kappas: Floats, *tables: pd.DataFrame) -> pd.DataFrame:
        shared = len(set(task.cases).intersection(*(own.index for own in tables)))
        described = {"label": [*columns, POOLED], "reader": reader, "against": against, "cases": shared}
        return pd.DataFrame(described | {"kappa": kappas})

    tables = reads | {REFERENCE: settled}
    pairs = [*combinations(task.readers, 2), *((own, REFERENCE) for own in task.everyone)]
    agreement = [
        rows(a, b, cohen_kappas(yes_or_no(tables[a]), yes_or_no(tables[b])), tables[a], tables[b]) for a, b in pairs
    ]
    if len(task.readers) > 1:
        panel = [reads[own] for own in task.readers]
        agreement.insert(0, rows(ALL_READERS, "each other", fleiss_kappas(list(map(yes_or_no, panel))), *panel))
    answers = [
        own.reset_index().assign(reader=reader, role="reference" if reader in task.readers else "compared")
        for reader, own in reads.items()
    ]
    return Audit(
        agreement=pd.concat(agreement, ignore_index=True),
        accuracy=accuracy_of(desk, desk.machine, uncertain, seed) if len(settled) else pd.DataFrame(),
        reference=settled.reset_index(),
        answers=pd.concat(answers, ignore_index=True)[["report_id", "reader", "role", *columns]],
        scope=_scope(desk, len(settled)),
    )


def reference_of(desk: Desk) -> pd.DataFrame:
    task = desk.task
    return _matrix(desk, lambda case: task.settled(case, desk.basis))


def accuracy_of(desk: Desk, machine: Labelling, uncertain: str = "positive", seed: int = 0) -> pd.DataFrame:
    settled = reference_of(desk)
    called = machine.labels.set_index("report_id").loc[settled.index, settled.columns]
    ours, theirs = (own.to_numpy(np.float64, na_value=np.nan) for own in (called, settled))
    outcomes = outcomes_of(ours, theirs, uncertain)
    scores = score_outcomes(outcomes, seed=seed, patients=pd.factorize(desk.patients.loc[settled.index])[0])
    scores.insert(0, "label", [*settled.columns, POOLED])
    return scores


def _matrix(desk: Desk, cells_of: Callable[[str], Cells | None]) -> pd.DataFrame:
    """By report, for the cases that have every cell."""
    columns, found = list(desk.basis.queries), ((case, cells_of(case)) for case in desk.task.cases)
    rows = {case: [cells[own] for own in columns] for case, cells in found if cells and len(cells) == len(columns)}
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), dtype=str, name="report_id"), columns).astype("Int8")


def _scope(desk: Desk, settled: int) -> str:
    task = desk.task
    against = "what the readers saw in the images" if task.mode is Mode.IMAGE else "the settled reads of the reports"
    basis = f"The labeller against {against}, on {settled:,} of {len(task.cases):,} cases."
    if not task.is_evaluation:
        return f"{basis} This is no evaluation task, so it says nothing about the other reports."
    if settled < len(task.cases):  # the easy ones settle first
        return f"{basis} It becomes an estimate for the corpus once every case is settled."
    return f"{basis} They are a random sample, read blind, so this is an estimate for the corpus."
