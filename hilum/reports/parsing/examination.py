"""Whether a study includes a chest radiograph, as far as its metadata or its title says. None is no answer."""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
MODALITY_COLUMNS: list[str] = _WORDS["modality_columns"]
DESCRIPTION_COLUMNS: list[str] = _WORDS["description_columns"]
_RADIOGRAPH, _CHEST, _OTHER_PART, _OTHER_MODALITY, _SHARES_FINDINGS = (
    re.compile(rf"\b(?:{_WORDS[name]})\b")
    for name in ("radiograph", "chest", "other_part", "other_modality", "shares_findings")
)
_TITLE_WORDS = "|".join(
    _WORDS[name] for name in ("other_modality", "radiograph", "chest", "other_part", "also_in_titles")
)
# Python's `re` can raise a SystemError if a group inside a possessive repeat captures.
_ONLY_TITLE_WORDS = re.compile(rf"(?:(?:{_TITLE_WORDS.replace('(', '(?:')}) )++")
_LETTERS = re.compile("[a-z]+")
_CLINICAL_NOTE, _IMAGING = (re.compile(rf"\b(?:{_WORDS[name]})\b") for name in ("clinical_note", "imaging"))
_LONGEST_PLAIN_TITLE = 60
# What follows says why it was done, or with what it was compared, and no longer names it.
_AFTER_THE_NAME = re.compile(r"\b(?:after|post|following|since|before|prior|previous|pre|for|compar\w+|correlat\w+)\b")
_LONGEST_TITLE = 200


def by_metadata(modality: str, description: str) -> bool | None:
    codes = set(re.findall(r"[a-z]+", modality.lower()))
    is_radiograph = not codes.isdisjoint(_WORDS["radiograph_codes"])
    if not is_radiograph and (not codes.isdisjoint(_WORDS["other_codes"]) or by_title(modality) is False):
        return False
    if not is_radiograph and _names_a_clinical_note(description):
        return False
    return by_title(f"xr {description}" if is_radiograph else description)


def _names_a_clinical_note(description: str) -> bool:
    """
    >>> [_names_a_clinical_note(title) for title in ("Progress Note", "H&P", "Radiology note", "Chest X-ray note")]
    [True, True, False, False]
    """
    name = " ".join(_LETTERS.findall(description.lower()))
    return bool(_CLINICAL_NOTE.search(name)) and not _RADIOGRAPH.search(name) and not _IMAGING.search(name)


def by_titles(titles: Iterable[str]) -> bool | None:
    """The first that names an examination decides, but a chest radiograph may be the second of several radiographs."""
    answers = [(title, by_title(title)) for title in titles]
    named = [(title, answer) for title, answer in answers if answer is not None]
    if not named:
        return None
    if names_other_modality(named[0][0]):
        return False
    return any(answer for _, answer in named)


@lru_cache(maxsize=10_000)
def by_title(title: str) -> bool | None:
    """
    >>> [by_title(title) for title in ("XR RIBS WITH PA CHEST", "CT chest", "Left knee, 3 views", "Chest")]
    [True, False, False, None]
    """
    name = _name_in(title)
    is_chest_radiograph = bool(_CHEST.search(name) and _RADIOGRAPH.search(name))
    if _OTHER_MODALITY.search(name):
        return None if is_chest_radiograph else False
    if is_chest_radiograph:
        return True
    names_other_part = _OTHER_PART.search(name) and not _CHEST.search(name)
    return False if names_other_part and _RADIOGRAPH.search(name) else None


@lru_cache(maxsize=50_000)
def title_at_start(text: str) -> str:
    """The text, or its words before a colon, if they name an examination and do nothing else.

    >>> [title_at_start(text) for text in ("Cardiac MRI", "V/Q scan: normal.", "CT is advised", "Heart: normal")]
    ['Cardiac MRI', 'V/Q scan', '', '']
    """
    words, _, _ = text[: _LONGEST_PLAIN_TITLE + 1].partition(":")
    return words if len(words) <= _LONGEST_PLAIN_TITLE and _is_plain_title(words) else ""


def _is_plain_title(words: str) -> bool:
    name = " ".join(_LETTERS.findall(words.lower())) + " "
    if not _ONLY_TITLE_WORDS.fullmatch(name):
        return False
    lists_services = len(_OTHER_MODALITY.findall(name)) > 1 and not (_CHEST.search(name) or _OTHER_PART.search(name))
    return not lists_services and by_title(words) is not None


def as_radiograph_of_other_part(name: str) -> str:
    """A title for "Exam: Right wrist", which is no chest radiograph whatever its modality."""
    title = f"XR {name}"
    return title if by_title(name) is None and title_at_start(title) == title and by_title(title) is False else ""


def is_wholly_other(title: str) -> bool:
    """Whether nothing under this title can be about the chest film."""
    name = _name_in(title)
    may_be_on_film = _SHARES_FINDINGS.search(name) and not _OTHER_MODALITY.search(_SHARES_FINDINGS.sub("", name))
    return by_title(title) is False and not may_be_on_film


def names_film_and_scan(title: str) -> bool:
    """
    >>> [names_film_and_scan(title) for title in ("CXR and CT chest", "CXR after CT", "CXR, as the CT was cancelled")]
    [True, False, False]
    """
    name = _name_in(title).strip()
    is_only_names = bool(_ONLY_TITLE_WORDS.fullmatch(f"{name} "))
    return is_only_names and names_other_modality(name) and by_title(name) is None


def names_other_modality(title: str) -> bool:
    return bool(_OTHER_MODALITY.search(_name_in(title)))


def _name_in(title: str) -> str:
    words = " ".join(re.findall(r"[a-z]+", title[:_LONGEST_TITLE].lower()))
    return _AFTER_THE_NAME.split(words, maxsplit=1)[0]
