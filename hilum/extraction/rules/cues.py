"""The certainty of a feature, from the cues before and after it."""

from collections.abc import Sequence

from hilum.extraction.records import Certainty
from hilum.extraction.rules.cue_matching import CUED_CERTAINTIES, NEGATIVE_ANSWERS, Cue, find_cues

_FIELD_MARKS = frozenset(":?=-–")  # between the name of a template's field and its value
_LIST_WORDS = frozenset(["or", "nor", "and", "/"])
_NOT_IN_A_LIST = frozenset(["is", "are", "with"])
_BEFORE_A_STATEMENT = frozenset([",", "and", "with"])
_NO_CERTAINTIES = frozenset[Certainty]()


class Cues:
    """The cues of one sentence, which is given as lower-case words. A feature is the range of its words.

    >>> effusion = range(1, 2)
    >>> Cues(["no", "effusion"]).certainty(effusion, [effusion], openers=set())
    <Certainty.ABSENT: 'absent'>
    """

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self.all = find_cues(words)

    def between(self, first: int, stop: int, role: str) -> bool:
        """Whether a cue with this role starts at one of these words."""
        if not self.all:
            return False
        return any(first <= cue.first < stop for cue in self.all if role in cue.roles)

    def certainty(self, feature: range, features: Sequence[range], openers: set[int]) -> Certainty:
        """The certainty that the cues give one feature.

        Args:
            features: All of the sentence's features, from left to right.
            openers: The positions of words, such as "small" and "left", that start a statement after a comma.
        """
        if self._is_answered_no(feature):
            return Certainty.ABSENT
        if self.all:
            found = self._from_before(feature, features, openers) | self._from_after(feature, features)
            for certainty in CUED_CERTAINTIES:
                if certainty in found:
                    return certainty
        return Certainty.PRESENT

    def _word_at(self, position: int) -> str:
        return self._words[position] if position < len(self._words) else ""

    def _is_answered_no(self, feature: range) -> bool:
        """As in "Pneumothorax: No" and "Pneumothorax seen: No", but not in "Effusion: no change"."""
        mark = feature.stop
        if _FIELD_MARKS.isdisjoint(self._words[mark : mark + 2]):  # the quick way out for most features
            return False
        if self._word_at(mark) in ("present", "seen"):
            mark += 1
        answer = self._word_at(mark + 1)
        if self._word_at(mark) not in _FIELD_MARKS or answer not in NEGATIVE_ANSWERS:
            return False
        if answer != "no":
            return True
        word_follows = self._word_at(mark + 2).isalpha()
        names_next_field = self._word_at(mark + 3) in _FIELD_MARKS
        return not word_follows or names_next_field

    def _from_before(self, feature: range, features: Sequence[range], openers: set[int]) -> set[Certainty]:
        """What the cues before the feature give it, going back from it as far as cues reach."""
        found: set[Certainty] = set()
        for cue in reversed(self.all):
            if cue.first > feature.start:
                continue
            if "breaks" in cue.roles or self._answers_an_earlier_field(cue, feature):
                break
            if openers and self._statement_starts(cue.stop, feature.start, openers):
                break
            # A cue such as "resolved" works in both directions, and belongs to an earlier feature if there is one.
            looks_back = cue.after and any(other.stop <= cue.first for other in features)
            if not looks_back or "alternatives" in cue.roles or cue.stop == feature.start:
                found |= cue.before
        return found

    def _answers_an_earlier_field(self, cue: Cue, feature: range) -> bool:
        """As the "no" of "Pneumothorax: no Effusion: small"."""
        follows_a_field = cue.first > 0 and self._words[cue.first - 1] in _FIELD_MARKS
        return follows_a_field and ":" in self._words[cue.stop : feature.stop + 1]

    def _statement_starts(self, first: int, stop: int, openers: set[int]) -> bool:
        """Whether a new statement starts here, as in "no pneumothorax, small effusion", and not the rest of a list."""
        for position in range(first, stop):
            may_start = self._words[position] in _BEFORE_A_STATEMENT and position + 1 in openers
            if may_start and "or" not in self._words[position:]:
                return True
        return False

    def _from_after(self, feature: range, features: Sequence[range]) -> frozenset[Certainty]:
        """What the cue that ends the feature's phrase gives it. It reaches past other features only in a list."""
        cue = self._next_phrase_end(feature.stop)
        if cue is None or not cue.after:
            return _NO_CERTAINTIES
        belongs_to_next_feature = any(other.start == cue.stop for other in features)
        if belongs_to_next_feature and "alternatives" not in cue.roles:
            return _NO_CERTAINTIES
        passed = [other for other in features if feature.stop <= other.start < cue.first]
        if not passed:
            return cue.after
        gap = self._words[feature.stop : passed[-1].start]
        is_list = not _LIST_WORDS.isdisjoint(gap) and _NOT_IN_A_LIST.isdisjoint(gap)
        return cue.after if is_list or not gap else _NO_CERTAINTIES

    def _next_phrase_end(self, position: int) -> Cue | None:
        for cue in self.all:
            if cue.first >= position and cue.ends_phrase:
                return cue
        return None
