"""A table with a row for each line of a report, as databases with a limit on a cell's length keep them."""

import pandas as pd

from hilum.errors import InputError, some
from hilum.files import plain_name
from hilum.reports.columns import Layout
from hilum.reports.stages import ISSUED_COLUMN, STAGE_COLUMN

_LINE_COLUMNS = (
    "line", "line_number", "line_no", "line_num", "line_nbr", "note_line", "text_line", "seq", "seq_no", "seq_num",
    "sequence", "sequence_number", "set_id",
)  # fmt: skip


def join_rows_by_id(table: pd.DataFrame, layout: Layout, table_name: str) -> pd.DataFrame:
    """The rows of one version of a report become one: their texts line by line, and any other column's first value."""
    if layout.id is None:
        raise InputError(f"{table_name} has no id column to join rows by. Name it with --id-column.")
    filled = table.mask(table == "")
    keys = {"id": table[layout.id]}
    if STAGE_COLUMN in layout.details:  # which may be given on a version's first line only
        keys["status"] = filled[layout.details[STAGE_COLUMN]].groupby(keys["id"]).ffill().str.strip().str.lower()
    lines = _line_numbers(table, layout, table_name)
    if ISSUED_COLUMN in layout.details and pd.DataFrame(keys).assign(line=lines).duplicated().any():
        keys["issued"] = table[layout.details[ISSUED_COLUMN]]
    versions = pd.DataFrame(keys).groupby(list(keys), sort=False, dropna=False).ngroup()
    _refuse_repeated_lines(keys["id"], versions, lines, table_name)

    groups = filled.groupby(versions)
    patient_column = layout.details.get("patient_id")
    if patient_column:
        shared_ids = groups[layout.id].first()[groups[patient_column].nunique() > 1].tolist()
        if shared_ids:
            raise InputError(f"{table_name} gives the id {some(shared_ids)} to different patients. Correct the ids.")
    joined = groups.first().fillna("")
    in_line_order = lines.sort_values(kind="stable").index
    for column in layout.sections:
        joined[column] = table[column].loc[in_line_order].groupby(versions).agg("\n".join)
    first_rows = table.index[~versions.duplicated()]
    return joined.set_axis(first_rows)


def refuse_unjoined_lines(table: pd.DataFrame, layout: Layout, table_name: str) -> None:
    """Otherwise they could pass for versions, and only the last line would be read."""
    column = _line_column(table, layout)
    if layout.id is None or column is None:
        return
    ids, lines = table[layout.id], table[column].str.strip()
    is_further_line = lines != lines.groupby(ids).transform("first")
    if is_further_line.any():
        row = table.index[is_further_line].tolist()[0]
        first_row = table.index[ids == ids[row]].tolist()[0]
        raise InputError(
            f"{table_name} has the id '{ids[row]}' in rows {first_row} and {row}, with different values under "
            f"{column}. If these are the lines of a report, use --join-rows. Otherwise rename that column."
        )


def _line_column(table: pd.DataFrame, layout: Layout) -> str | None:
    columns = {plain_name(column): column for column in table.columns if column not in layout.sections}
    return next((columns[name] for name in _LINE_COLUMNS if name in columns), None)


def _line_numbers(table: pd.DataFrame, layout: Layout, table_name: str) -> pd.Series:
    """Those of the table's column for them, or else the rows' own numbers."""
    column = _line_column(table, layout)
    if column is None:
        return table.index.to_series()
    numbers: pd.Series = pd.to_numeric(table[column], errors="coerce")
    has_text = table[list(layout.sections)].ne("").any(axis="columns")
    unnumbered_rows = table.index[numbers.isna() & has_text].tolist()
    if unnumbered_rows:
        raise InputError(
            f"{table_name} has no number under {column} in row {some(unnumbered_rows)}, so the lines cannot be put in "
            "order. Number every line, or remove the column to join the rows as they come."
        )
    return numbers


def _refuse_repeated_lines(ids: pd.Series, versions: pd.Series, lines: pd.Series, table_name: str) -> None:
    is_repeat = pd.DataFrame({"version": versions, "line": lines}).duplicated() & lines.notna()
    if is_repeat.any():
        row = ids.index[is_repeat].tolist()[0]
        raise InputError(
            f"{table_name}, row {row}: report '{ids[row]}' has this line number twice. If these are two versions, "
            "tell them apart in a report_status column. Otherwise remove the repeated rows."
        )
