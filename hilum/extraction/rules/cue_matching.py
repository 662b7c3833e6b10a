"""Read cues.toml, and find its cues in a sentence."""

import tomllib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hilum.extraction.records import Certainty
from hilum.words import WORD

_Phrase = tuple[str, ...]

_FILE = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
_FILLERS = frozenset(_FILE["fillers"])
_BEFORE_A_DATE = frozenset(_FILE["dates"]["before"])
_INSIDE_A_DATE = frozenset(_FILE["dates"]["inside"])
_ROLES_INSIDE_A_PHRASE = frozenset(["false_cues", "landmarks", "past_moves"])

NEGATIVE_ANSWERS = frozenset(_FILE["absent"]["answers"])
# Where several reach a feature, the first wins.
CUED_CERTAINTIES = (Certainty.HYPOTHETICAL, Certainty.ABSENT, Certainty.UNCERTAIN)


class Cue(NamedTuple):
    first: int  # words into the sentence
    stop: int  # exclusive
    roles: set[str]  # the lists of cues.toml that hold it, such as "breaks" or "absent before"
    before: frozenset[Certainty]  # what it gives a feature that it stands before
    after: frozenset[Certainty]  # what it gives a feature that it stands after
    ends_phrase: bool


def _roles_by_phrase() -> dict[_Phrase, set[str]]:
    lists = {role: cues for role, cues in _FILE.items() if isinstance(cues, list) and role != "fillers"}
    for certainty in CUED_CERTAINTIES:
        lists[f"{certainty} before"] = _FILE[certainty]["before"]
        lists[f"{certainty} after"] = _FILE[certainty]["after"]
    roles = defaultdict(set)
    for role, cues in lists.items():
        for cue in cues:
            roles[tuple(WORD.findall(cue))].add(role)
    return roles


def _read_cues() -> dict[_Phrase, Cue]:
    """Each cue of the file, as it would stand at the start of a sentence."""
    cues = {}
    for phrase, roles in _roles_by_phrase().items():
        cues[phrase] = Cue(
            first=0,
            stop=len(phrase),
            roles=roles,
            before=frozenset(certainty for certainty in CUED_CERTAINTIES if f"{certainty} before" in roles),
            after=frozenset(certainty for certainty in CUED_CERTAINTIES if f"{certainty} after" in roles),
            ends_phrase=not roles <= _ROLES_INSIDE_A_PHRASE,
        )
    return cues


_CUES = _read_cues()
_PREFIXES = {phrase[:length] for phrase in _CUES for length in range(1, len(phrase) + 1)}
_FIRST_WORDS = {phrase[0] for phrase in _CUES}


def find_cues(words: Sequence[str]) -> list[Cue]:
    """The longest cues among these lower-case words, from left to right and never overlapping."""
    cues = []
    free_from = 0
    for first, word in enumerate(words):
        if word not in _FIRST_WORDS or first < free_from:
            continue
        cue = _longest_cue_at(words, first)
        if cue is None:
            continue
        free_from = cue.stop
        # The question mark of "Effusion? Yes" is a template's, and no hedge.
        is_answered = word == "?" and first + 1 < len(words) and words[first + 1] in ("yes", "no")
        is_month = word == "may" and _is_in_a_date(words, first)
        if not is_answered and not is_month:
            cues.append(cue)
    return cues


def _is_in_a_date(words: Sequence[str], position: int) -> bool:
    """Whether a number follows the word, as in "May 3rd", or it is introduced as a date, as in "since 3 May"."""
    following = (word for word in words[position + 1 :] if word not in _INSIDE_A_DATE)
    if next(following, "").isdigit():
        return True
    preceding = (word for word in reversed(words[:position]) if word not in _INSIDE_A_DATE and not word.isdigit())
    return next(preceding, "") in _BEFORE_A_DATE


def _longest_cue_at(words: Sequence[str], first: int) -> Cue | None:
    phrase: _Phrase = ()
    longest = None
    for position in range(first, len(words)):
        longer = (*phrase, words[position])
        if longer in _PREFIXES:
            phrase = longer
            known = _CUES.get(phrase)
            if known:
                longest = Cue(first, position + 1, known.roles, known.before, known.after, known.ends_phrase)
        elif words[position] not in _FILLERS:
            break
    return longest
