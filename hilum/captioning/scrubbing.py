"""Make one patient's sentence fit to start another's report, or turn it down. vocabulary.toml has the word lists."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from hilum.captioning.wording import BLANK
from hilum.words import WORD

_VOCABULARY = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))
_GENERAL = frozenset(_VOCABULARY["general"].split())
_BARRED = frozenset(_VOCABULARY["barred"].split())
_DROPPED = frozenset(_VOCABULARY["dropped"].split())
_BROKEN_SENTENCE = re.compile(_VOCABULARY["broken"], re.IGNORECASE)

_PLACE_WORDS = "|".join(_VOCABULARY["places"].split())
_PLACE = rf"\b(?:{_PLACE_WORDS})\b(?! limits?\b| normal)(?:[- ]sided)?"  # but not "upper limits of normal"
_NUMBER = r"\b[a-z]?\d+(?:\.\d+)?(?:st|nd|rd|th)?"  # such as 1.5, 7th and T12
_PLACE_OR_NUMBER = re.compile(f"{_PLACE}|{_NUMBER}", re.IGNORECASE)
_BETWEEN_BLANKS = r"(?:\W|\b(?:and|or|of|in|the|to|x|by|than|greater)\b)*"
_RUN_OF_BLANKS = re.compile(f"{BLANK}(?:{_BETWEEN_BLANKS}{BLANK})+")
_REST_OF_A_SIZE = re.compile(r"(?:\s*(?:x|by|to|-)\s*[\d.]+)*\s*-?[cm]m\b", re.IGNORECASE)  # " x 3 cm", after a 2
_LETTER = re.compile(r"[^\W\d_]")


def scrubbed(text: str, spans: Iterable[Mapping[str, Any]]) -> str | None:
    """The sentence with blanks for its sides, sites and sizes. None if any word is not known to be impersonal.

    `spans` are the sentence's terms and places: each has a start, an end and a role, "term" or "place".

    >>> spans = [{"start": 12, "end": 16, "role": "place"}, {"start": 17, "end": 23, "role": "term"}]
    >>> scrubbed("Stable 9 mm left nodule", spans)
    '___ mm ___ nodule.'
    >>> scrubbed("Discussed with Dr. Okafor.", []) is None
    True
    """
    roles = _roles_by_character(spans)
    pieces = []
    previous_end = 0
    for word in WORD.finditer(text):
        role = roles.get(word.start())
        if not _is_impersonal(word, role):
            return None
        pieces.append(text[previous_end : word.start()])
        pieces.append(_replacement(word[0], role))
        previous_end = word.end()
    sentence = " ".join("".join(pieces).split())
    sentence = _PLACE_OR_NUMBER.sub(BLANK, sentence)
    sentence = _RUN_OF_BLANKS.sub(BLANK, sentence)
    sentence = sentence.strip(" ,;:.")
    if _BROKEN_SENTENCE.search(sentence) or not _LETTER.search(sentence):
        return None
    if sentence.isupper():
        sentence = sentence.lower()
    return f"{sentence[0].upper()}{sentence[1:]}."


def _roles_by_character(spans: Iterable[Mapping[str, Any]]) -> dict[int, str]:
    """Where a place overlaps a term, the place wins."""
    roles = {}
    for span in sorted(spans, key=lambda span: span["role"] == "place"):
        for position in range(span["start"], span["end"]):
            roles[position] = span["role"]
    return roles


def _is_impersonal(word: re.Match[str], role: str | None) -> bool:
    spelling = word[0].lower()
    if spelling[0].isdigit():  # a size or a rib's number is safe to blank, and a date is not
        return bool(role or _REST_OF_A_SIZE.match(word.string, word.end()))
    if spelling in _BARRED:
        return False
    return bool(role) or spelling in _GENERAL or spelling in _DROPPED


def _replacement(word: str, role: str | None) -> str:
    if word.lower() in _DROPPED:
        return ""
    return BLANK if role == "place" else word
