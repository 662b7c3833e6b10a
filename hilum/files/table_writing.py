"""Write tables that are safe to open in a spreadsheet."""

import re
import sys
from collections.abc import Collection, Iterable
from pathlib import Path

import pandas as pd

from hilum.errors import InputError
from hilum.files.atomic_writes import replacing
from hilum.files.table_reading import FORMATS

_XLSX_MAX_ROWS = 1_048_575  # under the header
_XLSX_MAX_CELL_CHARACTERS = 32_767
# What a spreadsheet would run. A signed number or word is harmless, and may be an id. Apostrophes that are
# already there count too, so that taking one off always gives the text back.
_FORMULA = r"'*(?:[=@\t\r]|[-+].*[^\w.])"


def check_outputs(
    outputs: Iterable[Path | None], *, inputs: Iterable[Path], formats: Collection[str] = FORMATS
) -> None:
    """Refuse, before any work is done, an output that cannot be written or that would replace an input."""
    paths_in_use = list(inputs)
    for path in outputs:
        if not path:
            continue
        if path.is_dir() or path.suffix.lower() not in formats:
            raise InputError(f"{path} cannot be the output. Name a file that ends in {', '.join(formats)}.")
        if not path.parent.is_dir():
            raise InputError(f"The folder {path.parent} does not exist. Make it, or choose another for {path.name}.")
        if any(_is_same_file(path, other) for other in paths_in_use):
            raise InputError(f"{path} is already an input or an output of this command. Choose another name.")
        paths_in_use.append(path)


def _is_same_file(path: Path, other: Path) -> bool:
    if path.resolve() == other.resolve():
        return True
    return path.exists() and other.exists() and path.samefile(other)


def write_table(frame: pd.DataFrame, path: Path | None) -> None:
    """Write a table in the format of the file's extension, or as CSV to standard output if `path` is None."""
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
            case ".tsv":
                defused(frame).to_csv(draft, index=False, sep="\t", lineterminator="\n")
            case _:
                defused(frame).to_csv(draft, index=False, lineterminator="\n")


def defused(frame: pd.DataFrame) -> pd.DataFrame:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    safe = frame.copy()
    for name in frame.select_dtypes(["object", "string"]):
        text = frame[name].astype(str)
        is_formula = text.str.match(_FORMULA, na=False)
        safe[name] = text.mask(is_formula, "'" + text)
    return safe.rename(columns=_defused_name)


def _defused_name(name: str) -> str:
    return f"'{name}" if re.match(_FORMULA, name) else name


def undefused(text: pd.Series) -> pd.Series:
    """Take off the apostrophes that `defused` put on."""
    was_defused = text.str.match(f"'{_FORMULA}", na=False)
    return text.mask(was_defused, text.str[1:])


def _write_workbook(frame: pd.DataFrame, path: Path) -> None:
    from hilum.files.workbook_writing import as_workbook

    longest_cell = max((frame[name].astype(str).str.len().max() for name in frame), default=0)
    if len(frame) > _XLSX_MAX_ROWS or longest_cell > _XLSX_MAX_CELL_CHARACTERS:
        raise InputError(f"{path.name} would not fit in a workbook. Write it as .csv or .parquet.")
    path.write_bytes(as_workbook(frame))
