"""Make one table of reports, with hilum's own columns, from the tables of any source."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from hilum.errors import InputError, some
from hilum.files import plain_name
from hilum.images import IMAGE_SUFFIXES
from hilum.reports.columns import ANY_FILE_COLUMNS, Columns, Layout, find_layout
from hilum.reports.details import standardise_issue_times
from hilum.reports.joined_rows import join_rows_by_id, refuse_unjoined_lines
from hilum.reports.known_exports import in_usual_columns
from hilum.reports.limits import MAX_REPORT_CHARACTERS, report_too_long
from hilum.reports.parsing import FILM_SECTIONS, FINDINGS, Section
from hilum.reports.parsing.scope import scope_columns
from hilum.reports.readers import NamedTable
from hilum.reports.readers.recognition import refuse_formats_as_prose
from hilum.reports.repeated_ids import merge_image_rows, one_row_a_report
from hilum.reports.sources import Source, tables_of
from hilum.reports.stages import ISSUED_COLUMN, STAGE_COLUMN
from hilum.reports.status_columns import with_one_status, without_false_status_column
from hilum.reports.withdrawals import OTHER_ID_COLUMNS, with_withdrawals_matched

_RESERVED_NAMES = (
    "report_id", "id", "status", "text", "sections", "sentences", "patient_id", "age", "sex", "date", "time",
)  # fmt: skip
_TOTAL_ROW_IDS = ("total", "totals", "grand_total", "sum")


def read_reports(
    source: Source,
    *,
    columns: Columns | None = None,
    join_rows: bool = False,
    exams: str | None = None,
    sections: str | Sequence[str] | None = None,
    with_history: bool = False,
) -> pd.DataFrame:
    """A row a report, in input order: `report_id`, `text`, `sections`, then whatever else is known, as text.

    Reports with no id are numbered from 1, and then `attrs["numbered"]` is true. Of a report's versions only the
    one that stands is given, and `attrs["superseded"]` counts the others.

    Args:
        source: Texts, a DataFrame, paths or a `Database`. A string is a report, never a file's name.
        columns: The names of columns that are not called anything usual.
        join_rows: Take rows that share an id as the parts of one report.
        exams: "any" has other examinations labelled too. It becomes a column, for the parser.
        sections: The only sections to label, which also become a column.
        with_history: Add `HISTORY_COLUMN`, by which a workspace can take in further versions in any order.
    """
    scope = scope_columns(exams, sections)
    columns = columns or Columns()
    parts = []
    is_numbered = False
    version_count = 0
    for table_name, given, holds_messages, left_out in tables_of(source, columns):
        table = in_usual_columns(given, columns)
        layout = find_layout(list(table.columns), columns, table_name)
        if layout.id is None:
            is_numbered = True
        table = _standardise(table, layout, table_name, join_rows=join_rows and not holds_messages)
        refuse_formats_as_prose(table, table_name)
        parts.append(NamedTable(table_name, table, holds_messages))
        version_count += len(table) + left_out

    reports = one_row_a_report(_with_withdrawals_matched(parts), with_history=with_history).assign(**scope)
    reports.attrs["superseded"] = version_count - len(reports)
    reports.attrs["numbered"] = is_numbered
    return reports


def _with_withdrawals_matched(parts: list[NamedTable]) -> list[NamedTable]:
    ids = pd.concat([part.table.filter(["report_id", "patient_id", *OTHER_ID_COLUMNS]) for part in parts])
    return [part._replace(table=with_withdrawals_matched(part.table, ids)) for part in parts]


def _standardise(table: pd.DataFrame, layout: Layout, table_name: str, *, join_rows: bool) -> pd.DataFrame:
    """One table with hilum's columns, still indexed by its row numbers."""
    if layout.id:
        table = _without_total_row(table, layout, table_name)
        rows_without_id = list(table.index[table[layout.id].str.strip() == ""])
        if rows_without_id:
            raise InputError(
                f"{table_name} has no {layout.id} in row {some(rows_without_id)}. Give every report an id."
            )
    layout = _without_false_image_column(table, layout)
    layout = without_false_status_column(table, layout)
    if layout.id and "image" in layout.details:
        table = merge_image_rows(table, layout)
    if join_rows:
        table = join_rows_by_id(table, layout, table_name)
    else:
        refuse_unjoined_lines(table, layout, table_name)
    details = with_one_status(_detail_columns(table, layout), table_name)
    if ISSUED_COLUMN in details:
        times = details[ISSUED_COLUMN]
        details[ISSUED_COLUMN] = standardise_issue_times(times, details.get("date", times))
    return pd.concat([_report_columns(table, layout, table_name), details], axis="columns")


def _without_total_row(table: pd.DataFrame, layout: Layout, table_name: str) -> pd.DataFrame:
    """A spreadsheet's last row may be a total."""
    if layout.id is None or len(table) <= 1:
        return table
    last_row = table.iloc[-1]
    has_text = any(last_row[column].strip() for column in layout.sections)
    if has_text or plain_name(last_row[layout.id]) not in _TOTAL_ROW_IDS:
        return table
    logger = logging.getLogger("hilum")
    logger.warning("%s, row %s is a total with no report, and was not read.", table_name, table.index[-1])
    return table.iloc[:-1]


def _without_false_image_column(table: pd.DataFrame, layout: Layout) -> Layout:
    """A column called "path" or "file" may name something other than images, such as the report's own file."""
    column = layout.details.get("image")
    if column is None or plain_name(column) not in ANY_FILE_COLUMNS:
        return layout
    file_names = table[column].str.strip().str.lower()
    if file_names.str.endswith(IMAGE_SUFFIXES).any():
        return layout
    details = dict(layout.details)
    del details["image"]
    return replace(layout, details=details)


def _report_columns(table: pd.DataFrame, layout: Layout, table_name: str) -> pd.DataFrame:
    """The columns `report_id`, `text` and `sections`."""
    is_too_long = sum(table[column].str.len().to_numpy() for column in layout.sections) > MAX_REPORT_CHARACTERS
    if np.any(is_too_long):
        raise report_too_long(f"{table_name}, row {table.index[int(np.argmax(is_too_long))]}")
    section_names = list(layout.sections.values())
    if section_names == [FINDINGS]:  # one column of whole reports, which need not be copied
        texts = table[next(iter(layout.sections))]
        sections: list[list[Section]] = [[]] * len(table)  # one list for all, which nothing changes
    else:
        cells_by_row = zip(*(table[column].tolist() for column in layout.sections), strict=True)
        composed = [_compose(cells, section_names) for cells in cells_by_row]
        texts = pd.Series([text for text, _ in composed], table.index, dtype=str)
        sections = [own for _, own in composed]

    ids = table[layout.id] if layout.id else [str(number) for number in range(1, len(table) + 1)]
    reports = pd.DataFrame({"report_id": ids, "text": texts, "sections": sections}, index=table.index)
    return reports.astype({"report_id": str, "text": str})


def _compose(cells: Sequence[str], names: Sequence[str]) -> tuple[str, list[Section]]:
    """A report's text, and where each column lies in it. Several columns become one text, each under its heading."""
    if len(cells) == 1:
        return cells[0], [Section(names[0], 0, len(cells[0]))]
    text = ""
    sections = []
    for cell, name in zip(cells, names, strict=True):
        if cell.strip():
            text += ("\n\n" if text else "") + f"{name.upper()}: "
            sections.append(Section(name, len(text), len(text) + len(cell)))
            text += cell
    return text, sections


def _detail_columns(table: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """The details that hilum knows, under its names for them, and then every other column, under a free name."""
    details = {name: table[column].str.strip() for name, column in layout.details.items()}
    if layout.time_of_day:  # it stays a column of the user's too, since it may prove to hold something else
        details["time"] = table[layout.time_of_day].str.strip()
    text_columns = [column for column, section in layout.sections.items() if section in FILM_SECTIONS]
    # A column for the status or the time of issue also stays under its own name, which users' queries may use.
    replaced = [
        column
        for name, column in layout.details.items()
        if name not in (STAGE_COLUMN, ISSUED_COLUMN) or plain_name(column) == name
    ]
    used_columns = [layout.id or "", *text_columns, *replaced]
    for column in table.columns.difference(used_columns, sort=False):
        name = plain_name(column) or "column"
        while name in details or name in _RESERVED_NAMES:
            name = f"source_{name}"
        details[name] = table[column].str.strip()
    return pd.DataFrame(details, index=table.index)
