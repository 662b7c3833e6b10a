"""Rows that share an id: merge those that are one report, and refuse the rest."""

from collections.abc import Iterable

import pandas as pd

from hilum.errors import InputError, some
from hilum.reports.columns import Layout
from hilum.reports.readers import NamedTable


def merge_image_rows(table: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """A report that is repeated for each of its images becomes one row, which lists the images and their views."""
    patient_column = layout.details.get("patient_id")
    report_columns = [column for column in (layout.id, *layout.sections, patient_column) if column]
    is_repeat = table.duplicated(report_columns)
    if not is_repeat.any():
        return table
    image_columns = [layout.details[name] for name in ("image", "view") if name in layout.details]
    groups = table.groupby(report_columns, sort=False)
    lists = {column: groups[column].agg("|".join).array for column in image_columns}
    return table[~is_repeat].assign(**lists)


def join_rows_by_id(table: pd.DataFrame, layout: Layout, table_name: str) -> pd.DataFrame:
    """Rows that share an id become one: their texts line by line, and the first value of any other column."""
    if layout.id is None:
        raise InputError(f"{table_name} has no id column to join rows by. Name it with --id-column.")
    ids = table[layout.id]
    groups = table.mask(table == "").groupby(ids.to_numpy(), sort=False)
    patient_column = layout.details.get("patient_id")
    if patient_column:
        patient_counts = groups[patient_column].nunique()
        shared_ids = list(patient_counts.index[patient_counts > 1])
        if shared_ids:
            raise InputError(f"{table_name} gives the id {some(shared_ids)} to different patients. Correct the ids.")
    joined = groups.first().fillna("")
    for column in layout.sections:
        joined[column] = table[column].groupby(ids, sort=False).agg("\n".join)
    first_rows = table.index[~ids.duplicated()]
    return joined.set_axis(first_rows)


def refuse_repeated_ids(tables: Iterable[NamedTable]) -> None:
    """Each `report_id` may come only once, in all the tables together."""
    earlier_table_of_id: dict[str, str] = {}
    for table_name, table in tables:
        row_of_id: dict[str, int] = {}
        for row, report_id in zip(table.index.tolist(), table["report_id"].tolist(), strict=True):
            if report_id in row_of_id:
                raise InputError(
                    f"{table_name} has the id '{report_id}' in rows {row_of_id[report_id]} and {row}. If these "
                    "are parts of one report, use --join-rows. Otherwise name a column of unique ids with --id-column."
                )
            if report_id in earlier_table_of_id:
                raise InputError(
                    f"The id '{report_id}' is in both {earlier_table_of_id[report_id]} and {table_name} (row {row}). "
                    "Give each report an id of its own, or take the files one at a time."
                )
            row_of_id[report_id] = row
        earlier_table_of_id.update(dict.fromkeys(row_of_id, table_name))
