"""A table with a report in each row: CSV, TSV, Excel, JSON Lines or Parquet, gzipped or not."""

import re
from pathlib import Path, PurePath

import pandas as pd

from hilum.files import parse_table, plain_name, read_text
from hilum.reports.columns import Columns

_MAX_HEADER_CHARACTERS = 1_000
_ID_AND_TEXT = re.compile(r"[\w-]*\d[\w-]*;\S|(?=[\w-]{3})[\w-]*\d[\w-]*\t\S")  # "1" and a tab may number a list


def read_table_file(path: PurePath, content: bytes, columns: Columns) -> pd.DataFrame:
    # A table whose text column was named by the user must have a header.
    headerless_name = None if columns.text else "text"
    return parse_table(path, content, usual_names=columns.usual_names(), headerless_name=headerless_name)


def is_table_saved_as_text(path: Path, columns: Columns) -> bool:
    """Whether this is a .txt file that starts with several column names, or whose lines each start with an id."""
    if path.suffix.lower() != ".txt":
        return False
    start = read_text(path).lstrip()[:_MAX_HEADER_CHARACTERS]
    first_line, *other_lines = start.splitlines() or [""]
    whole_lines = other_lines[:-1] if len(start) == _MAX_HEADER_CHARACTERS else other_lines
    rows = [line for line in (first_line, *whole_lines) if line.strip()]
    if len(rows) > 1 and all(map(_ID_AND_TEXT.match, rows)):
        return True
    # With a colon, a name such as "Findings" is a report's heading.
    names = {plain_name(cell) for cell in re.split("[\t,;]", first_line) if ":" not in cell}
    return len(names & columns.usual_names()) > 1
