"""The words that make a feature absent or uncertain. They explain a certainty, and do not decide it."""

from bisect import bisect_left
from functools import lru_cache

from hilum.extraction.records import Certainty, Entity
from hilum.extraction.rules.cue_matching import Cue, find_cues
from hilum.ontology import Scan

_OFFERS_ALTERNATIVES = ("or", "/")


def cue_words(scan: Scan, feature: Entity) -> str | None:
    """The nearest known cue for the feature's certainty: before it if there is one, and otherwise after it.

    A word that means "normal" is its own cue.
    """
    certainty = feature.certainty
    if certainty not in (Certainty.ABSENT, Certainty.UNCERTAIN):
        return None
    position = bisect_left(scan.edges, feature.start + 1) // 2  # each word has two edges
    for term in scan.terms:
        is_feature = term.first <= position < term.stop
        if is_feature and any("denies" in concept.flags for concept in term.concepts):
            return scan.text[feature.start : feature.end]
    cues = _cues_in(tuple(scan.words))
    before = [cue for cue in cues if cue.first <= position and certainty in cue.before]
    after = [cue for cue in cues if cue.first > position and certainty in cue.before | cue.after]
    if before and after and _is_cut_off(before[-1], position, cues):
        before = []
    if before or after:
        cue = before[-1] if before else after[0]
        return scan.text[scan.edges[2 * cue.first] : scan.edges[2 * cue.stop - 1]]
    alternatives = [word for word in scan.words if word.lower() in _OFFERS_ALTERNATIVES]
    return alternatives[0] if alternatives and certainty is Certainty.UNCERTAIN else None


@lru_cache(maxsize=16)  # the features of a sentence ask in turn
def _cues_in(words: tuple[str, ...]) -> list[Cue]:
    return find_cues([word.lower() for word in words])


def _is_cut_off(cue: Cue, feature_position: int, cues: list[Cue]) -> bool:
    return any(cue.stop <= other.first <= feature_position and "breaks" in other.roles for other in cues)
