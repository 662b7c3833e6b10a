"""Text and tables, as people really save them."""

import csv
import gzip
import io
import json
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

import charset_normalizer
import pandas as pd

from hilum.errors import InputError, some

FORMATS = (".csv", ".tsv", ".xlsx", ".jsonl", ".parquet")
MAX_EXPANSION, _ALWAYS_UNPACKED_BYTES = 100, 2**28
_ROWS_ABOVE_HEADER = 20
_DAMAGE = (ValueError, TypeError, KeyError, EOFError, SyntaxError, RecursionError, NotImplementedError)

Rows = list[list[str]]


def plain_name(column: object) -> str:
    """A column's name without its case and punctuation: "Report ID" is `report_id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(column))
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


@contextmanager
def reading(path: PurePath) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist. Check the name and the folder.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or 'it is damaged'}. Check the file.") from error
    except (*_DAMAGE, zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{path} is not a valid {path.suffix} file. Export it again, or correct its name.") from error


def check_expansion(path: PurePath, packed_bytes: int, unpacked_bytes: int) -> None:
    if unpacked_bytes > _most_unpacked(packed_bytes):
        raise InputError(
            f"{path} unpacks to more than {MAX_EXPANSION} times its size, which reports do not. "
            "If it is sound, unpack it yourself."
        )


def _most_unpacked(packed_bytes: int) -> int:
    return max(_ALWAYS_UNPACKED_BYTES, MAX_EXPANSION * packed_bytes)


def read_bytes(path: Path) -> bytes:
    with reading(path):
        return path.read_bytes()


def read_text(path: Path) -> str:
    return decode(path, read_bytes(path))


def decode(path: PurePath, content: bytes) -> str:
    """A text file's content, saved as UTF-8, UTF-16 or Windows-1252."""
    match = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None:
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
    return str(match)


def read_table(path: Path, *, usual_names: Collection[str]) -> pd.DataFrame:
    return parse_table(path, read_bytes(path), usual_names=usual_names)


def parse_table(path: PurePath, content: bytes, *, usual_names: Collection[str], lone: str = "") -> pd.DataFrame:
    """A table with every cell as text, indexed by row number, without its blank rows.

    The header is the first row that holds one of `usual_names`, so a title above it does no harm.
    `lone` names the column of a file that has only one, and no header.
    """
    with reading(path):
        match path.suffix.lower():
            case ".gz":
                unpacked = gzip.open(io.BytesIO(content)).read(_most_unpacked(len(content)) + 1)  # noqa: SIM115
                check_expansion(path, len(content), len(unpacked))
                return parse_table(path.with_suffix(""), unpacked, usual_names=usual_names, lone=lone)
            case ".parquet":
                return as_text(with_named_index(pd.read_parquet(io.BytesIO(content), dtype_backend="numpy_nullable")))
            case ".jsonl":
                lines = filter(str.strip, decode(path, content).split("\n"))
                return as_text(pd.DataFrame([dict(json.loads(line)) for line in lines], dtype=object))
            case ".xlsx":
                rows, is_quoted = _sheet_rows(path, content, usual_names), False
            case ".csv" | ".tsv":
                text = decode(path, content)
                rows, is_quoted = _split_rows(path, text, usual_names), text.lstrip().startswith('"')
            case _:
                raise InputError(f"{path} is not a kind of table that hilum reads. Save it as {', '.join(FORMATS)}.")
    if lone and _is_bare_column(rows, usual_names, is_quoted=is_quoted):
        cells = {number: row[0] for number, row in enumerate(rows, 1) if row}
        return pd.DataFrame({lone: cells}, dtype=str)
    return _under_header(path, rows, usual_names)


def with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index that has a name, as one of ids does, becomes a column."""
    return frame.reset_index() if any(frame.index.names) and set(frame.columns).isdisjoint(frame.index.names) else frame


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """The same table with text in every cell, "" for what is missing, and rows numbered from 1."""
    text = frame.astype(str).fillna("").rename(columns=str)
    return text.set_axis(range(1, len(text) + 1))


def _count_known(row: Iterable[str], usual_names: Collection[str]) -> int:
    return sum(plain_name(cell) in usual_names for cell in row if len(cell) < 100)


def _best_known(rows: Rows, usual_names: Collection[str]) -> int:
    return max((_count_known(row, usual_names) for row in rows[:_ROWS_ABOVE_HEADER]), default=0)


def _sheet_rows(path: PurePath, content: bytes, usual_names: Collection[str]) -> Rows:
    """The rows of the one sheet that looks like the table that is wanted."""
    check_expansion(path, len(content), sum(own.file_size for own in zipfile.ZipFile(io.BytesIO(content)).infolist()))
    sheets = pd.read_excel(io.BytesIO(content), sheet_name=None, header=None, dtype=object, na_filter=False)
    rows: dict[str, Rows] = {
        name: [row if any(row) else [] for row in as_text(own).to_numpy().tolist()] for name, own in sheets.items()
    }
    known = {name: _best_known(own, usual_names) for name, own in rows.items()}
    best = [name for name, count in known.items() if count == max(known.values())]
    if len(best) > 1 and known[best[0]]:
        raise InputError(f"{path} has a table on each of the sheets {some(best)}. Save each as a file of its own.")
    return rows[best[0]]


def _split_rows(path: PurePath, text: str, usual_names: Collection[str]) -> Rows:
    csv.field_size_limit(2**31 - 1)
    top = text[:100_000].splitlines()[:_ROWS_ABOVE_HEADER]
    separators = "\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|"
    separator = max(separators, key=lambda mark: _best_known([line.split(mark) for line in top], usual_names))
    rows: Rows = []
    try:
        rows.extend(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(
            f"{path}, row {len(rows) + 1}: a quotation mark is not closed, or not doubled inside a quoted cell. "
            "Mend that row, or export the file again."
        ) from error
    swallowed = (
        n for n, row in enumerate(rows, 1) if separator == "\t" and re.search(r"\n\w+\t[^\n]*\n\w+\t", "".join(row))
    )
    for number in swallowed:
        raise InputError(
            f"{path}, row {number}: a quotation mark seems to take in the rows below. Remove or double it."
        )
    return rows


def _is_bare_column(rows: Rows, usual_names: Collection[str], *, is_quoted: bool) -> bool:
    """Whether there is one column, and its first cell is quoted or reads as a sentence, not as a name."""
    first = next((row[0].strip() for row in rows if row), None)
    if first is None or any(any(row[1:]) for row in rows):
        return False
    if _best_known(rows, usual_names):  # a header, unless it is a report among others, such as "Findings"
        return is_quoted and first.endswith(".")
    return is_quoted or first.endswith(".") or len(first.split()) > 3


def _under_header(path: PurePath, rows: Rows, usual_names: Collection[str]) -> pd.DataFrame:
    filled = {number: row for number, row in enumerate(rows, 1) if any(map(str.strip, row))}
    if not filled:
        raise InputError(f"{path} is empty. Give a table with a header row.")
    top = list(filled)[:_ROWS_ABOVE_HEADER]
    # A title may be a usual name too ("Report"), so the row with the most of them wins.
    header_number = max(top, key=lambda number: _count_known(filled[number], usual_names))
    header = [name.strip() for name in filled[header_number]]
    width = len(header)
    if width == 1 and any(filled[own][0].rstrip().endswith(".") for own in top if own < header_number):
        raise InputError(
            f"{path}: the rows above row {header_number} could be a title or reports. Put the header first."
        )
    if width == 1:  # then "" is no blank row but an empty cell, and the rows after it are known by their position
        filled = {number: row for number, row in enumerate(rows, 1) if number in filled or row == [""]}
    body = {number: row for number, row in filled.items() if number > header_number and row != filled[header_number]}
    for number, row in body.items():
        if any(map(str.strip, row[width:])) and _count_known(header, usual_names):
            raise InputError(
                f"{path}, row {number}: {len(row)} cells stand under {width} column names. "
                "Put quotation marks around text that holds the separator."
            )
        if len(row) == 1 < width and re.search(r"\w \w+\.\s*$", row[0]) and _count_known(header, usual_names):
            raise InputError(
                f"{path}, row {number} looks like the rest of the row above. "
                "Put quotation marks around text that holds a line break, or delete the row."
            )
    cells = [(row + [""] * width)[:width] for row in body.values()]
    names = [name or f"column_{position}" for position, name in enumerate(header, 1)]
    return pd.DataFrame(cells, index=list(body), columns=names, dtype=str)
