"""Standard input, which holds CSV, JSON Lines or the text of one report, and has no name to say which."""

import re
from pathlib import PurePath

import pandas as pd

from hilum.errors import InputError
from hilum.files import as_text, decode, plain_name
from hilum.reports.columns import Columns
from hilum.reports.parsing.plain_text import plain_text
from hilum.reports.parsing.segments import find_segments
from hilum.reports.readers.table_files import read_table_file

STANDARD_INPUT = "Standard input"  # its name in errors
_QUOTED_OR_JSON_LINE = re.compile(r'^["{]', re.MULTILINE)


def read_standard_input(content: bytes, columns: Columns) -> pd.DataFrame:
    text = decode(PurePath(STANDARD_INPUT), content).strip()
    if _is_one_report(text, columns):
        return as_text(pd.DataFrame({columns.text or "text": [text]}))

    file_name = "stdin.jsonl" if text.startswith("{") else "stdin.csv"
    table = read_table_file(PurePath(file_name), content, columns)
    has_no_header = len(table) > 0 and table.index[0] == 1
    if has_no_header and len(table.columns) == 1 and not _QUOTED_OR_JSON_LINE.search(text):
        raise InputError(
            "Standard input has several lines and no header, so it could be one report or many. "
            "Put each report in quotation marks, or put the header 'text' above them."
        )
    return table


def _is_one_report(text: str, columns: Columns) -> bool:
    if not text or text.startswith(("{", '"')):
        return False
    first_line = text.partition("\n")[0]
    if _is_header(first_line, columns):
        return False
    if "\n" not in text:
        return True
    # Several lines are one report if they have headings, and none of those comes twice.
    segments = find_segments(plain_text(text).text, wraps=())
    headings = [heading for segment in segments for heading in segment.headings]
    return len(headings) > 0 and len(headings) == len(set(headings))


def _is_header(line: str, columns: Columns) -> bool:
    if ":" in line:  # then a name such as "Findings" is a report's heading
        return False
    names = {plain_name(cell) for cell in re.split("[,;|\t]", line)}
    return bool(names & columns.usual_names())
