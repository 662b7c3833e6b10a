"""Words for the pages."""

import re
from datetime import datetime

CELL_WORDS = {1: "present", -1: "uncertain", 0: "absent"}

_ASCII_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_MARKS_OF_AN_ADDRESS = ".:@"
_WORD_JOINER = "\u2060"  # invisible, and keeps an address from becoming a link
_MARKDOWN_LINE_BREAK = "  \n"


def escape_markdown(text: str) -> str:
    """Make text show as it is written, in the places where Streamlit reads Markdown."""
    escaped = _ASCII_PUNCTUATION.sub(_escape_mark, text)
    return escaped.replace("\n", _MARKDOWN_LINE_BREAK)


def _escape_mark(match: re.Match[str]) -> str:
    mark = match[0]
    if mark in _MARKS_OF_AN_ADDRESS:
        return f"\\{mark}{_WORD_JOINER}"
    return f"\\{mark}"


def short_time(timestamp: str) -> str:
    """A log entry's time, to the minute.

    >>> short_time("2024-03-01T09:30:12+00:00")
    '2024-03-01 09:30 UTC'
    """
    return f"{datetime.fromisoformat(timestamp):%Y-%m-%d %H:%M} UTC"
