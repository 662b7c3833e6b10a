"""Which section some words open, if they are a heading. headings.toml lists them."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from hilum.files import plain_name

_HEADINGS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
SECTION_NAMED: dict[str, str] = {
    plain_name(name): section for section, names in _HEADINGS["sections"].items() for name in names
}
SECTIONS = list(dict.fromkeys([*_HEADINGS["sections"], *_HEADINGS["patterns"]]))
LONGEST_HEADING = 70  # characters

_PATTERNS: dict[str, re.Pattern[str]] = {
    section: re.compile("|".join(patterns)) for section, patterns in _HEADINGS["patterns"].items()
}
_FOR_PATIENTS = re.compile("|".join(_HEADINGS["for_patients"]["patterns"]))
_STAMPS = {
    section: re.compile(pattern.format(**_HEADINGS["stamp_parts"])) for section, pattern in _HEADINGS["stamps"].items()
}
_LONGEST_STAMP = 100
_INSIDE_A_LINE = re.compile(rf"(?i)\b(\w*)[ ,)]+({'|'.join(_HEADINGS['inside_a_line']['headings'])}) ?$")
_SHORTEST_WITH_TYPO = 7  # letters
_TWO_TYPOS_FROM = 10
_NOT_TYPOS = ("compression", "depression", "compressions", "concussion", "contusion", "occlusion", "indentation")


@lru_cache(maxsize=20_000)
def section_named(words: str) -> str | None:
    """
    >>> [section_named(words) for words in ("## IMPRESION", "Addendum (2 May)", "Heart")]
    ['impression', 'addendum', None]
    """
    if len(words) > LONGEST_HEADING:
        return None
    letters = re.findall(r"[^\W\d_]+", re.sub(r"\(.*?\)", " ", words).lower())
    name = "_".join(letters)
    if name in SECTION_NAMED:
        return SECTION_NAMED[name]
    for section, pattern in _PATTERNS.items():
        if pattern.fullmatch(" ".join(letters)):
            return section
    if is_for_patients(words):
        return "footer"
    if len(name) < _SHORTEST_WITH_TYPO or name in _NOT_TYPOS:
        return None
    most_typos = 2 if len(name) >= _TWO_TYPOS_FROM else 1
    nearest = process.extractOne(name, list(SECTION_NAMED), scorer=OSA.distance, score_cutoff=most_typos)
    return SECTION_NAMED[nearest[0]] if nearest else None


def is_for_patients(heading: str) -> bool:
    return bool(_FOR_PATIENTS.fullmatch(" ".join(re.findall("[a-z]+", heading.lower()))))


@lru_cache(maxsize=20_000)
def section_of_stamp(line: str) -> str | None:
    """For a line that opens a version or an addendum, and may go on with a name and a time.

    >>> [section_of_stamp(line) for line in ("[Rev 2 | VOID | Dr Ito]", "Addendum by Dr Ito, 9:10", "Addendum to add")]
    ['preliminary', 'addendum', None]
    """
    if len(line) > _LONGEST_STAMP:
        return None
    return next((section for section, stamp in _STAMPS.items() if stamp.fullmatch(line)), None)


def heading_at_end(words: str) -> tuple[int, str] | None:
    """Where the heading starts that these words, which stand before a colon, are or end with; and its section."""
    section = section_named(words)
    if section:
        return 0, section
    run_on = _INSIDE_A_LINE.search(words)  # "no effusion IMPRESSION"
    if not run_on:
        return None
    word_before, heading = run_on.groups()
    stands_out = heading.isupper() and not word_before.isupper()
    if word_before.lower() in _HEADINGS["inside_a_line"]["not_after"] and not stands_out:
        return None
    return run_on.start(2), SECTION_NAMED[plain_name(heading.lower())]
