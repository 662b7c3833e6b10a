"""Read a column that holds only the time of day, as 14:30, 2:30 PM or DICOM's 143000.25."""

import datetime
import re

import pandas as pd

_WITH_COLONS = re.compile(
    r"(?P<hour>\d{1,2})[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"\s*(?:(?P<half>[ap])\.?m\.?)?\s*(?:z|[-+]\d\d:?\d\d)?",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"(?P<whole>\d{1,6})(?:\.\d+)?")
_WITH_SECONDS = r"\d{5,6}(?:\.\d+)?"
_WITHOUT_SECONDS = re.compile(r"(?P<whole>\d{3,4})(?:\.0)?")
_HOURS_OF_A_CLOCK = 12


def parse_times_of_day(texts: pd.Series) -> pd.Series:
    """Each as 14:30:00, or "" if it is not a time of day.

    A spreadsheet drops leading zeros. So where some numbers have seconds, all do, and 1430 is 00:14:30.
    """
    has_seconds = bool(texts.str.fullmatch(_WITH_SECONDS).any())
    parsed = {text: _parse(text, numbers_have_seconds=has_seconds) for text in texts.unique()}
    return texts.map(parsed).astype(str)


def _parse(text: str, *, numbers_have_seconds: bool) -> str:
    number = (_DIGITS if numbers_have_seconds else _WITHOUT_SECONDS).fullmatch(text)
    if number:
        digits = number["whole"].zfill(6) if numbers_have_seconds else number["whole"].zfill(4) + "00"
        return _spelt(int(digits[:2]), int(digits[2:4]), int(digits[4:]))
    clock = _WITH_COLONS.fullmatch(text)
    if not clock:
        return ""
    hour = int(clock["hour"])
    if clock["half"] and hour <= _HOURS_OF_A_CLOCK:
        is_afternoon = clock["half"].lower() == "p"
        hour = hour % _HOURS_OF_A_CLOCK + (_HOURS_OF_A_CLOCK if is_afternoon else 0)
    return _spelt(hour, int(clock["minute"]), int(clock["second"] or 0))


def _spelt(hour: int, minute: int, second: int) -> str:
    try:
        return datetime.time(hour, minute, second).isoformat()
    except ValueError:
        return ""
