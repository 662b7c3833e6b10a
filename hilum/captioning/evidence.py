"""The side and the grade of each cell, from the evidence that labelling wrote."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import get_args

import pandas as pd

from hilum.captioning.codes import BILATERAL, Cell, Code
from hilum.errors import InputError, some
from hilum.evaluation.matrices import Matrix, Table
from hilum.files import plain_name
from hilum.ontology.details import Grade, Side

_SIDES = ("left", "right")
_CHOICES = {"side": get_args(Side), "grade": get_args(Grade)}

_Mentions = set[tuple[str, str]]  # the side and the grade of each. An empty text is not stated


def evidence_beside(table: Table) -> Path | None:
    """The evidence of an exported dataset, if the table is that dataset's own label matrix."""
    if isinstance(table, pd.DataFrame) or Path(table).stem != "labels":
        return None
    evidence = Path(table).with_name("evidence.csv")
    is_exported = evidence.with_name("manifest.json").is_file()
    return evidence if is_exported and evidence.is_file() else None


def with_details(codes: Mapping[str, Code], evidence: Table) -> dict[str, Code]:
    """Each report's code, with a cell for each side that its evidence describes differently."""
    mentions = _read_mentions(Matrix(evidence, "The evidence"))
    return {
        report: frozenset(
            described
            for cell in code
            for described in _described(cell, mentions[report, plain_name(cell.column), cell.value])
        )
        for report, code in codes.items()
    }


def _read_mentions(evidence: Matrix) -> dict[tuple[str, str, int], _Mentions]:
    """By report, label and value. Evidence that an earlier hilum wrote has no grades."""
    labels = evidence.column("label")
    if labels is None or not {"value", "side"} <= evidence.labels.keys():
        raise InputError(
            f"{evidence.source} lacks a label, value or side column. Give the table that `--evidence` wrote."
        )
    details = [_detail(evidence, name) for name in _CHOICES]
    values = evidence.numbers("value")
    mentions: dict[tuple[str, str, int], _Mentions] = defaultdict(set)
    for report, label, value, side, grade in zip(evidence.ids, labels, values, *details, strict=True):
        mentions[report, plain_name(label), value].add((side, grade))
    return mentions


def _detail(evidence: Matrix, name: str) -> list[str]:
    column = evidence.column(name)
    if column is None:
        return [""] * len(evidence.ids)
    rows = column.index[~column.isin(["", *_CHOICES[name]])]
    if len(rows):
        raise InputError(f"{evidence.source}, row {some(rows)}: a {name} must be {some(_CHOICES[name])} or empty.")
    return column.tolist()


def _described(cell: Cell, mentions: _Mentions) -> list[Cell]:
    """A mention with no side is of whichever sides the others name."""
    stated_sides = {side for side, _ in mentions}
    sides = [side for side in _SIDES if stated_sides & {side, BILATERAL}]
    if not sides:
        return [cell._replace(grade=_only_grade(mentions, ""))]
    grades = [_only_grade(mentions, side) for side in sides]
    if len(sides) > 1 and len(set(grades)) == 1:
        return [cell._replace(side=BILATERAL, grade=grades[0])]
    return [cell._replace(side=side, grade=grade) for side, grade in zip(sides, grades, strict=True)]


def _only_grade(mentions: _Mentions, side: str) -> str:
    """None is given where the mentions disagree."""
    grades = {grade for stated, grade in mentions if grade and stated in (side, BILATERAL, "")}
    return grades.pop() if len(grades) == 1 else ""
