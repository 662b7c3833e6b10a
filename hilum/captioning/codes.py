"""A report's label code (Zhang et al., 2023): its labels that are present or uncertain. A draft depends on no more."""

from typing import NamedTuple

import numpy as np
import pandas as pd

PRESENT = 1
UNCERTAIN = -1
DENIED = 0
BILATERAL = "bilateral"


class Cell(NamedTuple):
    column: str
    value: int  # PRESENT or UNCERTAIN
    side: str = ""  # where evidence gives it
    grade: str = ""  # likewise

    def without_details(self) -> "Cell":
        return Cell(self.column, self.value)


Code = frozenset[Cell]


def without_details(code: Code) -> Code:
    return frozenset(cell.without_details() for cell in code)


def codes_of(cells: pd.DataFrame) -> list[Code]:
    """The code of each row of a table that has a column a label.

    >>> codes_of(pd.DataFrame({"Edema": [-1, 0], "Fracture": [0, 0]}))
    [frozenset({Cell(column='Edema', value=-1, side='', grade='')}), frozenset()]
    """
    columns = list(cells.columns)
    rows = cells.to_numpy("int8", na_value=DENIED)
    distinct_rows = {row.tobytes(): row for row in rows}  # far fewer than the reports
    codes = {key: _code_of(row, columns) for key, row in distinct_rows.items()}
    return [codes[row.tobytes()] for row in rows]


def _code_of(row: np.ndarray, columns: list[str]) -> Code:
    return frozenset(Cell(columns[position], int(row[position])) for position in np.flatnonzero(row))
