"""Tables in and out, and writes that are whole or nothing."""

import csv
import io
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile

import charset_normalizer
import pandas as pd

from hilum.errors import InputError

FORMATS = (".csv", ".tsv", ".xlsx", ".jsonl", ".parquet")
_ROWS_ABOVE_HEADER = 20
_XLSX_ROWS, _XLSX_CELL_CHARACTERS = 1_048_575, 32_767
# What a spreadsheet would run. A signed number or word is harmless, and may be an id.
_FORMULA = r"(?:[=@\t\r]|[-+].*[^\w.])"


def plain_name(column: object) -> str:
    """A column's name without its case and punctuation: "Report ID" is `report_id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(column))
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


def read_text(path: Path) -> str:
    """A text file's content, saved as UTF-8, UTF-16 or Windows-1252."""
    with _reading(path):
        content = path.read_bytes()
    match = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None:
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
    return str(match)


def read_table(path: Path, *, usual_names: Collection[str]) -> pd.DataFrame:
    """A table with every cell as text, indexed by row number, without its blank rows.

    The header is the first row that holds one of `usual_names`, so a title above it does no harm.
    """
    suffix = path.suffix.lower()
    with _reading(path):
        if suffix == ".parquet":
            return as_text(pd.read_parquet(path, dtype_backend="numpy_nullable"))
        if suffix == ".jsonl":
            lines = filter(str.strip, read_text(path).split("\n"))
            return as_text(pd.DataFrame([dict(json.loads(line)) for line in lines], dtype=object))
        if suffix == ".xlsx":
            rows = as_text(pd.read_excel(path, header=None, dtype=object, na_filter=False)).to_numpy().tolist()
        elif suffix in FORMATS:
            rows = _split_rows(path, usual_names)
        else:
            raise InputError(f"{path} is not a kind of table that hilum reads. Save it as {', '.join(FORMATS)}.")
    return _under_header(path, rows, usual_names)


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """The same table with text in every cell, "" for what is missing, and rows numbered from 1."""
    text = frame.astype(str).fillna("").rename(columns=str)
    return text.set_axis(range(1, len(text) + 1))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the name and the folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or 'it is damaged'}. Check the file.") from None
    except (ValueError, TypeError, KeyError, BadZipFile):
        raise InputError(f"{path} is not a valid {path.suffix} file. Export it again, or correct its name.") from None


def _count_known(row: Iterable[str], usual_names: Collection[str]) -> int:
    return sum(plain_name(cell) in usual_names for cell in row if len(cell) < 100)


def _split_rows(path: Path, usual_names: Collection[str]) -> list[list[str]]:
    text = read_text(path)
    csv.field_size_limit(2**31 - 1)
    top = text[:100_000].splitlines()[:_ROWS_ABOVE_HEADER]
    separators = "\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|"
    separator = max(
        separators, key=lambda mark: max((_count_known(line.split(mark), usual_names) for line in top), default=0)
    )
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True, skipinitialspace=True))
    except csv.Error:
        raise InputError(
            f"{path}, row {len(rows) + 1}: a quotation mark is not closed, or not doubled inside a quoted cell. "
            "Mend that row, or export the file again."
        ) from None
    return rows


def _under_header(path: Path, rows: list[list[str]], usual_names: Collection[str]) -> pd.DataFrame:
    filled = {number: row for number, row in enumerate(rows, 1) if any(cell.strip() for cell in row)}
    if not filled:
        raise InputError(f"{path} is empty. Give a table with a header row.")
    top = list(filled)[:_ROWS_ABOVE_HEADER]
    # A title may be a usual name too ("Report"), so the row with the most of them wins.
    header_number = max(top, key=lambda number: _count_known(filled[number], usual_names))
    header = [name.strip() for name in filled[header_number]]
    width = len(header)
    body = {number: row for number, row in filled.items() if number > header_number and row != filled[header_number]}
    for number, row in body.items():
        if any(cell.strip() for cell in row[width:]) and _count_known(header, usual_names):
            raise InputError(
                f"{path}, row {number}: {len(row)} cells stand under {width} column names. "
                "Put quotation marks around text that holds the separator."
            )
    cells = [(row + [""] * width)[:width] for row in body.values()]
    names = [name or f"column_{position}" for position, name in enumerate(header, 1)]
    return pd.DataFrame(cells, index=list(body), columns=names, dtype=str)


def check_outputs(
    outputs: Iterable[Path | None], *, inputs: Iterable[Path], formats: Collection[str] = FORMATS
) -> None:
    """Refuse, before any work is done, an output that cannot be written or that would replace an input."""
    taken = list(inputs)
    for path in filter(None, outputs):
        if path.is_dir() or path.suffix.lower() not in formats:
            raise InputError(f"{path} cannot be the output. Name a file that ends in {', '.join(formats)}.")
        if not path.parent.is_dir():
            raise InputError(f"The folder {path.parent} does not exist. Make it, or choose another for {path.name}.")
        for other in taken:
            if path.resolve() == other.resolve() or (path.exists() and other.exists() and path.samefile(other)):
                raise InputError(f"{path} is already an input or an output of this command. Choose another name.")
        taken.append(path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft's path, for a file or a new folder. The draft takes the place of `path` if the block succeeds."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".hilum-") as folder:
            draft = Path(folder, path.name)
            yield draft
            if draft.is_file():
                with draft.open("rb+") as file:
                    os.fsync(file.fileno())
                if path.exists():
                    shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path} was not written: {error.strerror or error}. Free some space, or choose another place."
        ) from None


def write_table(frame: pd.DataFrame, path: Path | None) -> None:
    """Write a table in the format of the file's extension, or as CSV to standard output."""
    if path is None:
        _defused(frame).to_csv(sys.stdout, index=False, lineterminator="\n")
        return
    with replacing(path) as draft:
        match path.suffix.lower():
            case ".parquet":
                frame.to_parquet(draft, index=False)
            case ".jsonl":
                frame.to_json(draft, orient="records", lines=True, force_ascii=False)
            case ".xlsx":
                _write_workbook(frame, draft)
            case suffix:
                _defused(frame).to_csv(draft, index=False, sep="\t" if suffix == ".tsv" else ",", lineterminator="\n")


def _defused(frame: pd.DataFrame) -> pd.DataFrame:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    safe = frame.copy()
    for name in frame.select_dtypes(["object", "string"]):
        text = frame[name].astype(str)
        safe[name] = text.mask(text.str.match(_FORMULA, na=False), "'" + text)
    return safe.rename(columns=lambda name: f"'{name}" if re.match(_FORMULA, name) else name)


def _write_workbook(frame: pd.DataFrame, path: Path) -> None:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    longest = max((frame[name].astype(str).str.len().max() for name in frame), default=0)
    if len(frame) > _XLSX_ROWS or longest > _XLSX_CELL_CHARACTERS:
        raise InputError(f"{path.name} would not fit in a workbook. Write it as .csv or .parquet.")
    with pd.ExcelWriter(path, engine="openpyxl") as writer:
        frame.replace(ILLEGAL_CHARACTERS_RE, " ", regex=True).to_excel(writer, index=False)
        for row in writer.book.active.iter_rows():
            for cell in row:
                if cell.data_type in "fe":  # openpyxl takes "=…" for a formula and "#N/A" for an error
                    cell.data_type = "s"
