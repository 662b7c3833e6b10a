"""Tables, in HTML or drawn with bars. A row of two cells is a name and its value."""

import re

from hilum.reports.parsing.blanking.lines import LINE

_HTML_CELL_BORDER = re.compile(r"(?i)(?:</p>\s{0,80})?</t[dh]>\s{0,80}<t[dh]\b[^<>]{0,500}>")
_ENDS_WITH_PUNCTUATION = re.compile(r"(?i)[.:] ?(?:</\w+>){0,3}</t[dh]>\s{0,80}<t[dh]")
_HTML_ROW = re.compile(r"(?is)<tr\b(?:[^<]|<(?!/?tr\b)){0,5000}+")
_DRAWN_RULE = re.compile(r" *[+|][-=+|: ]{5,}")
_DRAWN_PAIR = re.compile(r"( *)\|( *[^| ][^|]*+)\|( *[^| ][^|]*+)\| *")


def with_rows_as_text(text: str) -> str:
    text = _HTML_ROW.sub(_html_row, text)
    return LINE.sub(lambda line: _drawn_row(line[0]), text)


def _html_row(row: re.Match[str]) -> str:
    """More than two cells are drawn with bars, to be flagged if they hold findings."""
    is_pair = len(_HTML_CELL_BORDER.findall(row[0])) == 1
    if is_pair and _ENDS_WITH_PUNCTUATION.search(row[0]):
        return row[0]
    return _HTML_CELL_BORDER.sub(lambda border: (":" if is_pair else " ¦").ljust(len(border[0])), row[0])


def _drawn_row(line: str) -> str:
    if _DRAWN_RULE.fullmatch(line):
        return " " * len(line)
    pair = _DRAWN_PAIR.fullmatch(line)
    if pair:
        name = pair[2].rstrip(": ") + ":"
        return f"{pair[1]} {name.ljust(len(pair[2]) + 1)}{pair[3]}".ljust(len(line))
    is_row = line.lstrip().startswith("|") and line.rstrip().endswith("|") and line.count("|") > 3
    return line.replace("|", "¦") if is_row else line
