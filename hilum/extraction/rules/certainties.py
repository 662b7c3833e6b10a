"""The certainty of each feature: that of the cues, unless the feature's own word or an "or" says otherwise."""

from itertools import pairwise

from hilum.extraction.records import Certainty
from hilum.extraction.rules.terms import ParsedSentence, Term

_MAX_PHRASES_BETWEEN_ALTERNATIVES = 3


def certainties_of(sentence: ParsedSentence, features: list[Term]) -> dict[Term, Certainty]:
    ranges = [range(feature.first, feature.stop) for feature in features]
    openers = {term.first for term in sentence.terms if term.traits.opens_statement}
    certainties = {}
    for feature, words in zip(features, ranges, strict=True):
        cued = sentence.cues.certainty(words, ranges, openers)
        certainties[feature] = _with_meaning_of_word(sentence, feature, cued)
    # "Atelectasis or pneumonia" offers alternatives.
    for left, right in pairwise(features):
        is_near = right.phrase - left.phrase <= _MAX_PHRASES_BETWEEN_ALTERNATIVES
        are_alternatives = is_near and "or" in sentence.words[left.stop : right.first]
        if are_alternatives and certainties[left] is Certainty.PRESENT and certainties[right] is Certainty.PRESENT:
            certainties[left] = Certainty.UNCERTAIN
            certainties[right] = Certainty.UNCERTAIN
    return certainties


def _with_meaning_of_word(sentence: ParsedSentence, feature: Term, cued: Certainty) -> Certainty:
    """A word of normality is an absent abnormality, and "not normal" a present one."""
    if feature.traits.denies and cued is not Certainty.HYPOTHETICAL:
        follows_not = sentence.words[max(0, feature.first - 1)] == "not"
        return Certainty.PRESENT if follows_not else Certainty.ABSENT
    if sentence.words[feature.first] == "none" or feature.traits.is_resolved:
        return Certainty.ABSENT
    return cued
