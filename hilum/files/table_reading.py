"""Read a table in any of the formats in which people save one."""

import io
import json
from collections.abc import Collection
from pathlib import Path, PurePath

import pandas as pd

from hilum.errors import InputError
from hilum.files.blank_rows import limiting_blank_rows
from hilum.files.bytes_and_text import decode, explaining_read_errors, read_bytes
from hilum.files.compression import gunzip
from hilum.files.frames import as_text, with_named_index
from hilum.files.table_headers import is_headerless_column, table_under_header
from hilum.files.table_rows import delimited_rows, is_headerless_ids_and_texts
from hilum.files.text_lines import lines_in_text
from hilum.files.workbooks import workbook_rows

FORMATS = (".csv", ".tsv", ".xlsx", ".jsonl", ".parquet")


def read_table(path: Path, *, usual_names: Collection[str]) -> pd.DataFrame:
    """A file's table, as `parse_table` gives it."""
    return parse_table(path, read_bytes(path), usual_names=usual_names)


def parse_table(
    path: PurePath, content: bytes, *, usual_names: Collection[str], headerless_name: str | None = None
) -> pd.DataFrame:
    """A table with every cell as text, indexed by row number, without its blank rows.

    Args:
        path: Its ending gives the format, and it names the file in errors.
        content: The file's bytes.
        usual_names: Column names to expect, as `plain_name` spells them. The header is the row near the top that
            holds the most of them, so a title above it does no harm.
        headerless_name: If given, a file of texts, or of ids and texts, may have no header. The texts get this name.
    """
    with explaining_read_errors(path):
        match path.suffix.lower():
            case ".gz":
                unpacked = gunzip(path, content)
                inner_path = path.with_suffix("")
                return parse_table(inner_path, unpacked, usual_names=usual_names, headerless_name=headerless_name)
            case ".parquet":
                return _parse_parquet(content)
            case ".jsonl" | ".ndjson":
                return _parse_json_lines(path, decode(path, content))
            case ".xlsx":
                rows = workbook_rows(path, content, usual_names)
                starts_with_quote = False
            case ".csv" | ".tsv":
                text = decode(path, content)
                rows = delimited_rows(path, text, usual_names)
                if headerless_name and is_headerless_ids_and_texts(path, text, rows, usual_names):
                    pairs = {number: [row[0].strip(), row[1]] for number, row in enumerate(rows, 1) if any(row)}
                    return pd.DataFrame(pairs.values(), index=list(pairs), columns=["id", headerless_name], dtype=str)
                starts_with_quote = text.lstrip().startswith('"')
            case _:
                raise InputError(f"{path} is not a kind of table that hilum reads. Save it as {', '.join(FORMATS)}.")
    if headerless_name and is_headerless_column(rows, usual_names, starts_with_quote=starts_with_quote):
        cells = {number: row[0] for number, row in enumerate(rows, 1) if row}
        return pd.DataFrame({headerless_name: cells}, dtype=str)
    return table_under_header(path, rows, usual_names)


def _parse_parquet(content: bytes) -> pd.DataFrame:
    frame = pd.read_parquet(io.BytesIO(content), dtype_backend="numpy_nullable")
    return as_text(with_named_index(frame))


def _parse_json_lines(path: PurePath, text: str) -> pd.DataFrame:
    """Indexed by line number."""
    decoder = json.JSONDecoder(parse_float=_whole_or_float)
    records = {}
    lines = limiting_blank_rows(path, lines_in_text(text, newline="\n"), str.strip)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            records[number] = {**decoder.decode(line)}
        except (TypeError, ValueError):
            raise InputError(
                f"{path}, line {number} is not a valid JSON object. Fix that line, or export the file again."
            ) from None
    return as_text(pd.DataFrame(list(records.values()), dtype=object)).set_axis(list(records))


def _whole_or_float(text: str) -> int | float:
    """pandas writes the id 7 as 7.0 if another row has none."""
    whole, _, fraction = text.partition(".")
    return int(whole) if fraction == "0" else float(text)
