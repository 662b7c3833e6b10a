"""The certainty of a feature, from the cues before and after it."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hilum.extraction.records import Certainty
from hilum.ontology import WORD

_FILE = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
_FILLERS, _ANSWERS = frozenset(_FILE.pop("fillers")), frozenset(_FILE["absent"]["answers"])
_CUED = (Certainty.HYPOTHETICAL, Certainty.ABSENT, Certainty.UNCERTAIN)  # where several reach a feature, the first wins
_FIELD_MARKS = frozenset(":?=-–")
_LIST_WORDS = frozenset(["or", "nor", "and", "/"])


def _read_roles() -> dict[tuple[str, ...], set[str]]:
    lists = {name: cues for name, cues in _FILE.items() if isinstance(cues, list)}
    lists |= {f"{certainty} {side}": _FILE[certainty][side] for certainty in _CUED for side in ("before", "after")}
    roles = defaultdict(set)
    for role, cues in lists.items():
        for cue in cues:
            roles[tuple(WORD.findall(cue))].add(role)
    return dict(roles)


def _described(roles: set[str]) -> tuple[set[str], frozenset[Certainty], frozenset[Certainty], bool]:
    before, after = (frozenset(own for own in _CUED if f"{own} {side}" in roles) for side in ("before", "after"))
    return roles, before, after, bool(roles - {"false_cues", "landmarks", "past_moves", "shown", "other_films"})


_KNOWN = {cue: _described(roles) for cue, roles in _read_roles().items()}
_BEGINNINGS = {cue[:length] for cue in _KNOWN for length in range(1, len(cue) + 1)}
_FIRST_WORDS = {cue[0] for cue in _KNOWN}


class Cue(NamedTuple):
    first: int  # words into the sentence
    stop: int
    roles: set[str]
    before: frozenset[Certainty]  # what it gives a feature that it stands before
    after: frozenset[Certainty]
    ends_phrase: bool


def _find_cues(words: Sequence[str]) -> Iterator[Cue]:
    free_from = 0
    for first in [position for position, word in enumerate(words) if word in _FIRST_WORDS]:
        phrase: tuple[str, ...] = ()
        longest = None
        for position in range(first, len(words) if first >= free_from else 0):
            if (longer := (*phrase, words[position])) in _BEGINNINGS:
                phrase = longer
                longest = Cue(first, position + 1, *_KNOWN[phrase]) if phrase in _KNOWN else longest
            elif words[position] not in _FILLERS:
                break
        # The question mark of "Effusion? Yes" is a template's, and no hedge.
        if longest and not (words[first] == "?" and words[first + 1 : first + 2] in (["yes"], ["no"])):
            yield longest
        free_from = longest.stop if longest else free_from


class Cues:
    """The cues of one sentence, which is given as lower-case words."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self.all = list(_find_cues(words))

    def between(self, first: int, stop: int, role: str) -> bool:
        return bool(self.all) and any(first <= cue.first < stop for cue in self.all if role in cue.roles)

    def shown_on_this_film(self, feature: range) -> bool:
        return self.between(0, feature.start, "shown") and not self.between(0, len(self._words), "other_films")

    def certainty(self, feature: range, features: Sequence[range], openers: set[int]) -> Certainty:
        """`openers` are the positions of words, such as "small" and "left", that start a statement after a comma."""
        if self._is_answered_no(feature):
            return Certainty.ABSENT
        if not self.all:
            return Certainty.PRESENT
        found = self._from_before(feature, features, openers) | self._from_after(feature, features)
        return next((certainty for certainty in _CUED if certainty in found), Certainty.PRESENT)

    def _is_answered_no(self, feature: range) -> bool:
        """As in "Pneumothorax: No", but not in "Effusion: no change"."""
        if _FIELD_MARKS.isdisjoint(self._words[feature.stop : feature.stop + 2]):
            return False
        after = [*self._words[feature.stop : feature.stop + 5], *[""] * 5]
        mark, answer, following, beyond = after[1:5] if after[0] in ("present", "seen") else after[:4]
        is_whole = answer != "no" or not following.isalpha() or beyond in _FIELD_MARKS
        return mark in _FIELD_MARKS and answer in _ANSWERS and is_whole

    def _from_before(self, feature: range, features: Sequence[range], openers: set[int]) -> set[Certainty]:
        found: set[Certainty] = set()
        for cue in reversed([cue for cue in self.all if cue.first <= feature.start]):
            answers_a_field = (
                self._words[cue.first - 1] in _FIELD_MARKS and ":" in self._words[cue.stop : feature.stop + 1]
            )
            if "breaks" in cue.roles or answers_a_field or self._statement_starts(cue.stop, feature.start, openers):
                break
            looks_back = cue.after and any(other.stop <= cue.first for other in features)
            if not looks_back or "alternatives" in cue.roles or cue.stop == feature.start:
                found |= cue.before
        return found

    def _statement_starts(self, first: int, stop: int, openers: set[int]) -> bool:
        """Whether a new statement starts here, as in "no pneumothorax, small effusion", and not the rest of a list."""
        return bool(openers) and any(
            self._words[position] in (",", "and", "with")
            and position + 1 in openers
            and "or" not in self._words[position:]
            for position in range(first, stop)
        )

    def _from_after(self, feature: range, features: Sequence[range]) -> frozenset[Certainty]:
        cue = next((cue for cue in self.all if cue.first >= feature.stop and cue.ends_phrase), None)
        if not cue or not cue.after:
            return frozenset()
        passed = [other for other in features if feature.stop <= other.start < cue.first]
        gap = self._words[feature.stop : passed[-1].start] if passed else ()
        in_list = not _LIST_WORDS.isdisjoint(gap) and {"is", "are", "with"}.isdisjoint(gap)
        opens_next = any(other.start == cue.stop for other in features) and "alternatives" not in cue.roles
        return cue.after if (in_list or not gap) and not opens_next else frozenset()
