"""Read tables, folders of text files, frames or plain strings into one table of reports."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from hilum.errors import InputError, some
from hilum.files import ARCHIVES, FORMATS, as_text, plain_name
from hilum.files.reading import with_named_index
from hilum.images import IMAGE_SUFFIXES
from hilum.reports.columns import ANY_FILE_COLUMNS, Columns, Layout, find_layout
from hilum.reports.sections import READ_SECTIONS, Section, split_sections
from hilum.reports.sources import DOCUMENTS, MAX_REPORT_CHARACTERS, tables_in, too_long

_RESERVED = ("report_id", "id", "status", "text", "sections", "sentences", "patient_id", "age", "sex", "date")

Source = str | Path | pd.DataFrame | Iterable[str] | Iterable[Path]


def read_reports(source: Source, *, columns: Columns | None = None, join_rows: bool = False) -> pd.DataFrame:
    """A row a report, in input order: `report_id`, `text`, `sections`, then whatever else is known, as text.

    A string is a report, never a file's name. Reports with no id are numbered from 1, and
    then `attrs["numbered"]` is true.
    """
    columns = columns or Columns()
    tables = _tables(source, columns)
    parts = [_standardise(table, name, columns, join_rows) for name, table in tables]
    _refuse_repeated_ids(parts)
    reports = pd.concat(parts, ignore_index=True).drop(columns="_place")
    reports = reports.fillna(dict.fromkeys(reports.columns.drop("sections"), ""))
    reports.attrs["numbered"] = any(
        find_layout(list(table.columns), columns, name).id is None for name, table in tables
    )
    return reports


def _tables(source: Source, columns: Columns) -> list[tuple[str, pd.DataFrame]]:
    if isinstance(source, pd.DataFrame):
        return [("The table", as_text(with_named_index(source)))]
    if isinstance(source, bytes | dict) or not isinstance(source, Path | Iterable):
        raise InputError(f"Reports cannot be read from a {type(source).__name__}. Give texts, a DataFrame or a Path.")
    if (
        isinstance(source, str)
        and source.lower().endswith((*FORMATS, *DOCUMENTS, *ARCHIVES))
        and len(source) < 250
        and Path(source).is_file()
    ):
        raise InputError("A string is read as a report, but this one names a file. Give it as a pathlib.Path.")
    items = [source] if isinstance(source, str | Path) else list(source)
    paths = [item for item in items if isinstance(item, Path)]
    if paths and len(paths) == len(items):
        return [table for path in paths for table in tables_in(path, columns)]
    if not all(isinstance(item, str) or pd.isna(item) is True for item in items):
        raise InputError("The list holds something other than texts. Give only texts, or only paths.")
    return [("The list", as_text(pd.DataFrame({columns.text or "text": items}, dtype=object)))]


def _standardise(table: pd.DataFrame, source: str, columns: Columns, join_rows: bool) -> pd.DataFrame:
    layout = find_layout(list(table.columns), columns, source)
    if layout.id and len(table) > 1 and _is_total(table.iloc[-1], layout):
        logging.getLogger("hilum").warning(
            "%s, row %s is a total with no report, and was not read.", source, table.index[-1]
        )
        table = table.iloc[:-1]
    if layout.id and (missing := list(table.index[table[layout.id].str.strip() == ""])):
        raise InputError(f"{source} has no {layout.id} in row {some(missing)}. Give every report an id.")
    if plain_name(files := layout.details.get("image", "")) in ANY_FILE_COLUMNS and not (
        table[files].str.strip().str.lower().str.endswith(IMAGE_SUFFIXES).any()
    ):
        del layout.details["image"]  # it names something else, such as the report's own file
    if layout.id and "image" in layout.details:
        table = _gather_images(table, layout)
    if join_rows:
        table = _join_rows(table, layout, source)
    cells = zip(*(table[name].tolist() for name in layout.sections), strict=True)
    composed = []
    for row, own in zip(table.index, cells, strict=True):
        if sum(map(len, own)) > MAX_REPORT_CHARACTERS:
            raise too_long(f"{source}, row {row}")
        composed.append(_compose(own, list(layout.sections.values())))
    reports = pd.DataFrame(
        {
            "report_id": table[layout.id].tolist() if layout.id else [str(n) for n in range(1, len(table) + 1)],
            "text": [text for text, _ in composed],
            "sections": [sections for _, sections in composed],
            "_place": [(source, row) for row in table.index],
        },
        index=table.index,
    ).astype({"report_id": str, "text": str})
    details = {name: table[column].str.strip() for name, column in layout.details.items()}
    read = (column for column, section in layout.sections.items() if section in READ_SECTIONS)
    others: dict[str, pd.Series] = {}
    for column in table.columns.difference([layout.id or "", *read, *layout.details.values()], sort=False):
        name = plain_name(column) or "column"
        while name in others or name in details or name in _RESERVED:
            name = f"source_{name}"
        others[name] = table[column].str.strip()
    return pd.concat([reports, pd.DataFrame(details | others, index=table.index)], axis="columns")


def _is_total(row: pd.Series, layout: Layout) -> bool:
    has_text = any(row[name].strip() for name in layout.sections)
    return not has_text and plain_name(row[layout.id or ""]) in ("total", "totals", "grand_total", "sum")


def _compose(cells: Sequence[str], names: Sequence[str]) -> tuple[str, list[Section]]:
    """A report's text and sections. Several columns become one text, each under its heading."""
    if len(cells) == 1:
        return cells[0], split_sections(cells[0], default=names[0])
    text, sections = "", []
    for cell, name in zip(cells, names, strict=True):
        if cell.strip():
            text += ("\n\n" if text else "") + f"{name.upper()}: "
            if name in READ_SECTIONS:
                own = split_sections(cell, default=name)
                sections += [Section(part.name, part.start + len(text), part.end + len(text)) for part in own]
            text += cell
    return text, sections


def _gather_images(table: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """A report that is repeated for each of its images becomes one row, which lists the images and their views."""
    same = [own for own in (layout.id, *layout.sections, layout.details.get("patient_id")) if own]
    if not (repeats := table.duplicated(same)).any():
        return table
    listed = [layout.details[name] for name in ("image", "view") if name in layout.details]
    groups = table.groupby(same, sort=False)
    return table[~repeats].assign(**{name: groups[name].agg("|".join).array for name in listed})


def _join_rows(table: pd.DataFrame, layout: Layout, source: str) -> pd.DataFrame:
    if layout.id is None:
        raise InputError(f"{source} has no id column to join rows by. Name it with --id-column.")
    ids = table[layout.id]
    groups = table.mask(table == "").groupby(ids.to_numpy(), sort=False)
    if patient := layout.details.get("patient_id"):
        patients = groups[patient].nunique()
        if shared := list(patients.index[patients > 1]):
            raise InputError(f"{source} gives the id {some(shared)} to different patients. Correct the ids.")
    joined = groups.first().fillna("")
    for name in layout.sections:
        joined[name] = table[name].groupby(ids, sort=False).agg("\n".join)
    return joined.set_axis(table.index[~ids.duplicated()])


def _refuse_repeated_ids(parts: list[pd.DataFrame]) -> None:
    first_seen: dict[str, tuple[str, int]] = {}
    for part in parts:
        own = set()
        for report_id, (source, row) in zip(part["report_id"].tolist(), part["_place"], strict=True):
            if report_id in own:
                raise InputError(
                    f"{source} has the id '{report_id}' in rows {first_seen[report_id][1]} and {row}. If these "
                    "are parts of one report, use --join-rows. Otherwise name a column of unique ids with --id-column."
                )
            if report_id in first_seen:
                raise InputError(
                    f"The id '{report_id}' is in both {first_seen[report_id][0]} and {source} (row {row}). "
                    "Give each report an id of its own, or take the files one at a time."
                )
            own.add(report_id)
            first_seen[report_id] = (source, row)
