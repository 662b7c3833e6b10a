"""What the words of a recommendation mean: which examination, and in how many months."""

import re
import tomllib
from pathlib import Path

_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
EXAMINATIONS = {name: re.compile(rf"(?i)\b(?:{words})\b") for name, words in _FILE["examinations"].items()}
NAMED_EXAMINATION = re.compile(rf"(?i)\b(?:{'|'.join(_FILE['examinations'].values())})\b")
ADVISES, DECLINES, ANY_EXAMINATION = (
    re.compile(rf"(?i)\b(?:{_FILE['lexicon'][name]})\b") for name in ("advises", "declines", "any_examination")
)

_NUMBER_WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_NUMBERS = {"a": 1, "an": 1, "eighteen": 18} | {word: number for number, word in enumerate(_NUMBER_WORDS, 1)}
_NUMBER = rf"\d+(?:\.\d+)?|{'|'.join(_NUMBERS)}"
_DAYS_A_MONTH = 365.25 / 12
# By a unit's first letter, and by the British shorthand of "6/52" for six weeks.
_MONTHS_A_UNIT = {"h": 1 / 24 / _DAYS_A_MONTH, "d": 1 / _DAYS_A_MONTH, "w": 7 / _DAYS_A_MONTH, "m": 1, "y": 12}
_UNIT_OF_SHORTHAND = {"7": "d", "52": "w", "12": "m"}
INTERVAL = re.compile(
    rf"""(?ix) \b (?: (?:{_NUMBER}) \s* (?:-|–|to|or) \s* )?
    (?P<number>{_NUMBER}) (?: [\s-]* (?P<unit>hours?|hrs?|days?|weeks?|wks?|months?|mos?|mths?|years?|yrs?)
                            | / (?P<shorthand>7|52|12) (?!/) ) \b
    | \b (?:annual(?:ly)?|yearly) \b"""
)


def examination_in(words: str) -> str | None:
    """
    >>> examination_in("low-dose chest CT"), examination_in("PET/CT"), examination_in("follow-up")
    ('ct', 'pet', None)
    """
    return next((name for name, pattern in EXAMINATIONS.items() if pattern.search(words)), None)


def months_in(words: str) -> float | None:
    """A range takes its higher end.

    >>> [months_in(words) for words in ("3-6 months", "six weeks", "6/52", "a year", "annual", "CT")]
    [6.0, 1.4, 1.4, 12.0, 12.0, None]
    """
    interval = INTERVAL.search(words)
    if not interval:
        return None
    if not interval["number"]:
        return float(_MONTHS_A_UNIT["y"])
    number = _NUMBERS.get(interval["number"].lower()) or float(interval["number"])
    unit = interval["unit"][0].lower() if interval["unit"] else _UNIT_OF_SHORTHAND[interval["shorthand"]]
    return round(float(number * _MONTHS_A_UNIT[unit]), 1)
