"""The certainty of a feature, from the cues before and after it."""

import tomllib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hilum.extraction.records import Certainty
from hilum.ontology import WORD

_FILE = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
_CUED = (Certainty.HYPOTHETICAL, Certainty.UNCERTAIN, Certainty.ABSENT)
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


_ROLES = _read_roles()
_BEGINNINGS = {cue[:length] for cue in _ROLES for length in range(1, len(cue) + 1)}


class Cue(NamedTuple):
    first: int  # words into the sentence
    stop: int
    roles: set[str]


class Cues:
    """The cues of one sentence, given as lower-case words. `features` are the word ranges of its features."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.all: list[Cue] = []
        first = 0
        while first < len(words):
            stop, longest = first + 1, None
            while stop <= len(words) and (phrase := tuple(words[first:stop])) in _BEGINNINGS:
                longest = Cue(first, stop, _ROLES[phrase]) if phrase in _ROLES else longest
                stop += 1
            if longest and (answer := self._answer(longest)):
                longest = answer
            self.all += [longest] if longest else []
            first = longest.stop if longest else first + 1

    def _answer(self, cue: Cue) -> Cue | None:
        """The question mark of "Effusion? No" is a template's, and no hedge."""
        if cue.first and self.words[cue.first] == "?" and self.words[cue.stop : cue.stop + 1] in (["yes"], ["no"]):
            return Cue(cue.first, cue.stop, set())
        return None

    def between(self, first: int, stop: int, role: str) -> bool:
        return any(role in cue.roles and first <= cue.first < stop for cue in self.all)

    def certainty(self, feature: range, features: Sequence[range], described: set[int]) -> Certainty:
        """`described` holds the first words of adjectives of degree and sides, which start a statement of their own."""
        if self._is_answered_no(feature):
            return Certainty.ABSENT
        found = self._from_before(feature, features, described) | self._from_after(feature, features)
        if Certainty.ABSENT in found and Certainty.HYPOTHETICAL not in found:
            return Certainty.ABSENT
        return next((certainty for certainty in _CUED if certainty in found), Certainty.PRESENT)

    def _is_answered_no(self, feature: range) -> bool:
        after = [*self.words[feature.stop : feature.stop + 4], "", "", "", ""]
        if after[0] in ("present", "seen"):
            after = after[1:]
        ends = not after[2].isalpha() or after[2] in ("seen", "identified", "evident") or after[3] in _FIELD_MARKS
        return after[0] in _FIELD_MARKS and after[1] in _FILE["absent"]["answers"] and (ends or after[1] != "no")

    def _from_before(self, feature: range, features: Sequence[range], described: set[int]) -> set[Certainty]:
        found: set[Certainty] = set()
        for cue in reversed([cue for cue in self.all if cue.first <= feature.start]):
            if "breaks" in cue.roles:
                # "If there is a fracture" is no new statement.
                if self.words[cue.first] == "there" and cue.first and self.words[cue.first - 1] == "if":
                    continue
                break
            if (
                cue.first > 1
                and self.words[cue.first - 1] in _FIELD_MARKS
                and ":" in self.words[cue.stop : feature.stop + 1]
            ):
                break  # it answered the field before
            if self._new_statement(cue.stop, feature.start, described):
                break
            follows_feature = any(other.stop <= cue.first for other in features)
            looks_back = follows_feature and any(role.endswith("after") for role in cue.roles)
            if not looks_back or self.words[cue.first] in ("versus", "vs") or cue.stop == feature.start:
                found |= {certainty for certainty in _CUED if f"{certainty} before" in cue.roles}
        return found

    def _new_statement(self, first: int, stop: int, described: set[int]) -> bool:
        """Whether a comma here starts a new statement, as in "no pneumothorax, small effusion", and not a list."""
        return any(
            self.words[position] in (",", "and", "with")
            and (position + 1 in described or (self.words[position] == "with" and self.words[position - 1] == ","))
            and "or" not in self.words[position:]
            for position in range(first, stop)
        )

    def _from_after(self, feature: range, features: Sequence[range]) -> set[Certainty]:
        for cue in (cue for cue in self.all if cue.first >= feature.stop):
            gap = self.words[feature.stop : cue.first]
            passed = [other for other in features if feature.stop <= other.start < cue.first]
            is_list = not _LIST_WORDS.isdisjoint(gap) and {"is", "are", "with"}.isdisjoint(
                self.words[feature.stop : passed[-1].start] if passed else ()
            )
            if "breaks" in cue.roles or (passed and not is_list):
                break
            opens_next = any(other.start == cue.stop for other in features) and self.words[cue.first] not in (
                "versus",
                "vs",
            )
            found = {certainty for certainty in _CUED if f"{certainty} after" in cue.roles}
            if found and not opens_next:
                return found
            if cue.roles - {"false_cues", "landmarks"}:
                break
        return set()
