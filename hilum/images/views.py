"""What kind of view some words name. views.toml lists them."""

import re
import tomllib
from enum import StrEnum
from functools import lru_cache
from pathlib import Path


class ViewKind(StrEnum):
    FRONTAL = "frontal"
    LATERAL = "lateral"
    OBLIQUE = "oblique"
    AXIAL = "axial"
    DECUBITUS = "decubitus"
    UNKNOWN = "unknown"


# These outrank the other kinds, since "AP axial" is not frontal, and "lateral decubitus" is not lateral.
SPECIAL_KINDS = (ViewKind.DECUBITUS, ViewKind.AXIAL, ViewKind.OBLIQUE)


def any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
VIEW_OF_CODE: dict[str, str] = {code: view for view, codes in _FILE["codes"].items() for code in codes}
NOT_VIEWS_IN_NAMES: frozenset[str] = frozenset(_FILE["file_names"]["not_views"])

_KINDS = {ViewKind(kind): any_of(patterns) for kind, patterns in _FILE["kinds"].items()}
_PROJECTIONS = {name: any_of(patterns) for name, patterns in _FILE["projections"].items()}
_VIEW_WORD = any_of([pattern.pattern for pattern in (*_KINDS.values(), *_PROJECTIONS.values())])
_LETTERS = re.compile(r"[^\W\d_]+")


@lru_cache(maxsize=1_000)
def kind_of(view: str) -> ViewKind:
    """Words that name both a frontal and a lateral view describe the study, and leave the image unknown.

    >>> [str(kind_of(view)) for view in ("postero-anterior", "LL", "AP LLD", "PA and lateral")]
    ['frontal', 'lateral', 'decubitus', 'unknown']
    """
    words = plain_words(view)
    for kind in SPECIAL_KINDS:
        if _KINDS[kind].search(words):
            return kind
    is_frontal = any(pattern.search(words) for pattern in (_KINDS[ViewKind.FRONTAL], *_PROJECTIONS.values()))
    is_lateral = bool(_KINDS[ViewKind.LATERAL].search(words))
    if is_frontal == is_lateral:
        return ViewKind.UNKNOWN
    return ViewKind.FRONTAL if is_frontal else ViewKind.LATERAL


@lru_cache(maxsize=1_000)
def projection_of(view: str) -> str | None:
    """AP or PA, if the view is frontal and says which."""
    named = [name for name, pattern in _PROJECTIONS.items() if pattern.search(plain_words(view))]
    return named[0] if len(named) == 1 and kind_of(view) is ViewKind.FRONTAL else None


def view_in(description: str) -> str:
    """Only the words that name a view, since the others may be about the patient, or "" if they name no one view.

    >>> [view_in(description) for description in ("Chest, antero-posterior", "W CHEST LAT", "Erect")]
    ['AP', 'LAT', '']
    """
    view = " ".join(found[0] for found in _VIEW_WORD.finditer(plain_words(description)))
    return "" if kind_of(view) is ViewKind.UNKNOWN else projection_of(view) or view


def most_exact(*views: str) -> str:
    """Of several records of one image's view: the first of a special kind, or else of a known kind, or else any."""
    special = [view for view in views if kind_of(view) in SPECIAL_KINDS]
    known = [view for view in views if kind_of(view) is not ViewKind.UNKNOWN]
    return next(filter(None, [*special, *known, *views]), "")


def plain_words(words: str) -> str:
    return " ".join(_LETTERS.findall(words.upper()))
