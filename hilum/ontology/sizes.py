"""Sizes, which are numbers and so have no terms."""

import re
from fractions import Fraction
from functools import lru_cache

_NUMBER = r"(?:(?:\d+[ -])?\d/[2-48]|\d+(?:[.,]\d+)?|\.\d+)"
_UNIT = r"(?:[mc]ms?|(?:milli|centi)met(?:er|re)s?)"
_MEASURE = re.compile(rf"(?i)({_NUMBER})[\s-]*({_UNIT})?")
_SIZE = re.compile(rf"(?i)(?<![\w.])(?:{_NUMBER}\s*(?:{_UNIT}\s*)?(?:[x×*–-]|by|to)\s*){{0,2}}{_NUMBER}[\s-]*{_UNIT}\b")
_AFTER_A_NUMBER = re.compile(r"\d[\s-]*[cCmM][mMeEiI]")


def _value(number: str) -> float:
    return float(sum(map(Fraction, re.split("[ -]", number.replace(",", ".")))))


def sizes_in(text: str) -> list[re.Match[str]]:
    return list(_SIZE.finditer(text)) if _AFTER_A_NUMBER.search(text) else []  # which is far quicker to rule out


@lru_cache(maxsize=50_000)
def size_in_mm(text: str) -> float | None:
    """The longest dimension of the first size in the text.

    >>> size_in_mm("2.1 x 1.4 cm"), size_in_mm("8mm"), size_in_mm("small")
    (21.0, 8.0, None)
    """
    if not (size := _SIZE.search(text)):
        return None
    measures = _MEASURE.findall(size[0])
    last_unit = measures[-1][1]
    lengths = (_value(n) * (10 if (unit or last_unit)[0] in "cC" else 1) for n, unit in measures)
    return round(max(lengths), 2)
