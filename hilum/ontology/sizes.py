"""Sizes, which are numbers and so have no terms."""

import re
from fractions import Fraction
from functools import lru_cache

_FRACTION = r"(?:\d+[ -])?\d/[2-48]"  # "3/4", "1 1/2"
_DECIMAL = r"\d+(?:[.,]\d+)?|\.\d+"
_NUMBER = rf"(?:{_FRACTION}|{_DECIMAL})"
_UNIT = r"(?:[mc]ms?|(?:milli|centi)met(?:er|re)s?)"
_BY_OR_TO = r"(?:[x×*–-]|by|to)"
_EARLIER_DIMENSION = rf"(?:{_NUMBER}\s*(?:{_UNIT}\s*)?{_BY_OR_TO}\s*)"  # "2.1 x ", "8 mm by "
_LAST_DIMENSION = rf"{_NUMBER}[\s-]*{_UNIT}\b"

_SIZE = re.compile(rf"(?<![\w.]){_EARLIER_DIMENSION}{{0,2}}{_LAST_DIMENSION}", re.IGNORECASE)
_NUMBER_AND_UNIT = re.compile(rf"({_NUMBER})[\s-]*({_UNIT})?", re.IGNORECASE)
_BOUND = re.compile(r"(?i)(?:[<>≤≥]=?|\b(?:than|under|over|below|above|exceed\w*|at least|sub))[\s-]*\.?\d")
_UNIT_AFTER_DIGIT = re.compile(r"\d[\s-]*[cCmM][mMeEiI]")

_MM_PER_CM = 10
_DECIMAL_PLACES = 2
_CACHED_PHRASES = 50_000


def sizes_in(text: str) -> list[re.Match[str]]:
    """Each size in the text, with all its dimensions."""
    if not _UNIT_AFTER_DIGIT.search(text):  # most text has no size, and this is far quicker to rule out
        return []
    return list(_SIZE.finditer(text))


def is_bound(text: str) -> bool:
    """Whether the text only sets a bound to a size.

    >>> is_bound("smaller than 6 mm"), is_bound("> 3 cm"), is_bound("up to 6 mm")
    (True, True, False)
    """
    return bool(_BOUND.search(text) and sizes_in(text))


@lru_cache(maxsize=_CACHED_PHRASES)
def size_in_mm(text: str) -> float | None:
    """The longest dimension of the first size in the text.

    >>> size_in_mm("2.1 x 1.4 cm"), size_in_mm("8mm"), size_in_mm("small")
    (21.0, 8.0, None)
    """
    size = _SIZE.search(text)
    if size is None:
        return None
    dimensions = _NUMBER_AND_UNIT.findall(size[0])
    _, last_unit = dimensions[-1]
    lengths_mm = [_length_in_mm(number, unit or last_unit) for number, unit in dimensions]
    return round(max(lengths_mm), _DECIMAL_PLACES)


def _length_in_mm(number: str, unit: str) -> float:
    summands = re.split("[ -]", number.replace(",", "."))  # "1 1/2" has two
    length = float(sum(Fraction(summand) for summand in summands))
    is_in_cm = unit.lower().startswith("c")
    return length * _MM_PER_CM if is_in_cm else length
