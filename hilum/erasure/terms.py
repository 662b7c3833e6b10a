"""Words of the removed reports that have found their way into the decisions on terms.

The extractor may take a surname for a finding, which a reviewer then excludes or skips. Such a word is replaced, and
the decision stays. A word that reviewers have made a term is the site's vocabulary, and stays too.
"""

import re
import secrets
import string
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import pandas as pd

from hilum.erasure.selection import Selection
from hilum.ontology.changes import UNCLASSIFIED, Action, Change
from hilum.workspace import Storage

LETTERS = re.compile(r"[^\W\d_]+")
_KEYS_OF_PHRASES = ("phrases", "new_terms", "topic", "topics")
_PLACEHOLDER_LETTERS = 6


class OwnWords(NamedTuple):
    placeholders: dict[str, str]  # by the word that each replaces
    terms: list[str]  # which stay


def own_words(storage: Storage, selection: Selection) -> OwnWords:
    """Those of the decisions that only the removed reports hold, and that the ontology's files do not know."""
    decided = _words(phrase for entry in storage.decision_log.entries() for phrase in _phrases_in(entry.body))
    if not decided:
        return OwnWords({}, [])
    lexicon = storage.site_ontology(changes=[]).linker.lexicon
    suspects = [word for word in sorted(decided & _words(selection.going["text"])) if not lexicon.knows([word])]
    own = [word for word in suspects if not _is_in(word, selection.staying["text"])]
    terms = _words(phrase for change in storage.changes() if _makes_terms(change) for phrase in change.phrases)
    return OwnWords(
        placeholders={word: _placeholder() for word in own if word not in terms},
        terms=[word for word in own if word in terms],
    )


def with_phrases_edited(body: dict[str, Any], edit: Callable[[str], str]) -> dict[str, Any]:
    edited = dict(body)
    for key, part in body.items():
        if isinstance(part, dict):
            edited[key] = with_phrases_edited(part, edit)
        elif key in _KEYS_OF_PHRASES and part:
            edited[key] = edit(part) if isinstance(part, str) else [edit(phrase) for phrase in part]
    return edited


def _phrases_in(body: dict[str, Any]) -> Iterable[str]:
    for key, part in body.items():
        if isinstance(part, dict):
            yield from _phrases_in(part)
        elif key in _KEYS_OF_PHRASES and part:
            for phrase in [part] if isinstance(part, str) else part:
                yield phrase.split("/", 1)[-1] if key.startswith("topic") else phrase


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in LETTERS.findall(text.lower())}


def _is_in(word: str, texts: pd.Series) -> bool:
    """As a singular, a plural, or part of a longer word."""
    return bool(texts.str.lower().str.contains(word.removesuffix("s"), regex=False).any())


def _makes_terms(change: Change) -> bool:
    if change.action is Action.ACCEPT:
        return change.cluster != UNCLASSIFIED
    return change.action not in (Action.EXCLUDE, Action.REJECT)


def _placeholder() -> str:
    """One word, and a different one each time, so that decisions on different words stay apart."""
    return "removed" + "".join(secrets.choice(string.ascii_lowercase) for _ in range(_PLACEHOLDER_LETTERS))
