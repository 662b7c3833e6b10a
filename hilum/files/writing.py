"""Writes that are whole or nothing, of tables that are safe to open in a spreadsheet."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from hilum.errors import InputError
from hilum.files.digests import digest
from hilum.files.reading import FORMATS

_XLSX_ROWS, _XLSX_CELL_CHARACTERS = 1_048_575, 32_767
# What a spreadsheet would run. A signed number or word is harmless, and may be an id. Apostrophes that are
# already there count too, so that taking one off always gives the text back.
_FORMULA = r"'*(?:[=@\t\r]|[-+].*[^\w.])"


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
    """Yield a draft's path, for a file or a folder. The draft takes the place of `path` if the block succeeds."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=_draft_prefix(path)) as folder:
            draft = Path(folder, path.name)
            yield draft
            if draft.is_file():
                with draft.open("rb+") as file:
                    os.fsync(file.fileno())
                if path.exists():
                    shutil.copymode(path, draft)
            elif path.is_dir():  # which no system replaces in one step
                path.replace(Path(folder, f"{path.name}.old"))
            draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path} was not written: {error.strerror or error}. Free some space, or choose another place."
        ) from error


def _draft_prefix(path: Path) -> str:
    return f".hilum-{digest(path.name)[:8]}-"


def sweep_drafts(path: Path) -> None:
    """Delete what a killed process left of its draft for this path."""
    for leftover in path.parent.glob(f"{_draft_prefix(path)}*"):
        shutil.rmtree(leftover, ignore_errors=True)


def write_table(frame: pd.DataFrame, path: Path | None) -> None:
    """Write a table in the format of the file's extension, or as CSV to standard output."""
    if path is None:
        defused(frame).to_csv(sys.stdout, index=False, lineterminator="\n")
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
                defused(frame).to_csv(draft, index=False, sep="\t" if suffix == ".tsv" else ",", lineterminator="\n")


def defused(frame: pd.DataFrame) -> pd.DataFrame:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    safe = frame.copy()
    for name in frame.select_dtypes(["object", "string"]):
        text = frame[name].astype(str)
        safe[name] = text.mask(text.str.match(_FORMULA, na=False), "'" + text)
    return safe.rename(columns=lambda name: f"'{name}" if re.match(_FORMULA, name) else name)


def undefused(text: pd.Series) -> pd.Series:
    return text.mask(text.str.match(f"'{_FORMULA}", na=False), text.str[1:])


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
