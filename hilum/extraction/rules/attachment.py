"""Which features each of a sentence's other terms describes, and which features suggest others."""

from itertools import pairwise

from hilum.extraction.records import EntityType
from hilum.extraction.rules.terms import ParsedSentence, Term

Attachments = dict[Term, list[Term]]  # for each term that is context, the features that it describes

_PREPOSITIONS = frozenset(["in", "at", "of", "on", "over", "within"])
_BETWEEN_ALTERNATIVES = frozenset(["or", "versus", "vs", "/"])
_ADJECTIVE_ENDINGS = ("ous", "ed")
_LANDMARK_REACH = 3  # words from a cue such as "above" to the anatomy that it makes a landmark
# Looked up once, since a member of an enum is slow to reach.
_ANATOMY = EntityType.ANATOMY
_ADJECTIVE = EntityType.ADJECTIVE


def attach(sentence: ParsedSentence, features: list[Term]) -> Attachments:
    attachments = {}
    for term in sentence.terms:
        if not term.traits.only_head and term not in features:
            attachments[term] = _described_features(sentence, term, features)
    sites = [term for term in attachments if term.traits.as_context is _ANATOMY]
    if sites:
        for feature in features:
            _borrow_site(sentence, feature, sites, attachments)
    return attachments


def suggestions(sentence: ParsedSentence, features: list[Term]) -> list[tuple[Term, Term]]:
    """Each feature that suggests another, with that one: "opacity may be atelectasis or pneumonia" has two pairs."""
    pairs = []
    source = None
    for previous, feature in pairwise(features):
        if sentence.cues.between(previous.stop, feature.first, "suggests"):
            source = previous
        elif _BETWEEN_ALTERNATIVES.isdisjoint(sentence.words[previous.stop : feature.first]):
            source = None
        if source:
            pairs.append((source, feature))
    return pairs


def _borrow_site(sentence: ParsedSentence, feature: Term, sites: list[Term], attachments: Attachments) -> None:
    """A feature that needs a site and has none takes its neighbour's: "the aorta is tortuous and calcified"."""
    needs_site = not feature.traits.is_noun or sentence.words[feature.stop - 1].endswith(_ADJECTIVE_ENDINGS)
    if not needs_site or any(feature in attachments[site] for site in sites):
        return
    in_clause = [site for site in sites if site.clause == feature.clause]
    if not in_clause:
        return
    nearest = min(in_clause, key=lambda site: abs(site.first - feature.first))
    for site in in_clause:
        if site.phrase == nearest.phrase:
            attachments[site].append(feature)


def _described_features(sentence: ParsedSentence, term: Term, features: list[Term]) -> list[Term]:
    """A term looks for its features in its phrase, then in its clause, then in the rest of the sentence."""
    entity_type = term.traits.as_context
    if entity_type is _ANATOMY and sentence.cues.between(term.first - _LANDMARK_REACH, term.first, "landmarks"):
        return []
    in_clause = [feature for feature in features if feature.clause == term.clause]
    if len(in_clause) == 1 and in_clause[0].first != term.first:
        return in_clause
    in_phrase = [feature for feature in in_clause if feature.phrase == term.phrase]
    nearby = in_phrase or in_clause
    before = [feature for feature in nearby if feature.first < term.first]
    after = [feature for feature in nearby if feature.first > term.first]
    if in_phrase:
        return _choose_in_phrase(sentence, term, before, after)
    if before or after:
        return [_choose_in_clause(sentence, term, before, after)]
    if entity_type is _ADJECTIVE:
        earlier = [feature for feature in features if feature.first < term.first]
        return earlier[-1:]
    return []


def _choose_in_phrase(sentence: ParsedSentence, term: Term, before: list[Term], after: list[Term]) -> list[Term]:
    if not after:
        return before[-2:]
    following = after[0]
    if term.traits.as_context is _ADJECTIVE:
        return [following]
    # After a preposition, a site belongs to the feature before it: "opacity in the left base".
    if before and not _PREPOSITIONS.isdisjoint(sentence.words[before[-1].stop : term.first]):
        return [before[-1]] if following.traits.is_noun else [before[-1], following]
    earlier_adjectives = [feature for feature in before if not feature.traits.is_noun]
    return [following, *earlier_adjectives]


def _choose_in_clause(sentence: ParsedSentence, term: Term, before: list[Term], after: list[Term]) -> Term:
    if not after:
        return before[-1]
    following = after[0]
    # "Heart and hila are normal" looks ahead; "opacity at the apex and base, no effusion" looks back.
    if not before or not following.traits.is_noun or _shares_noun(sentence, term, following):
        return following
    return before[-1]


def _shares_noun(sentence: ParsedSentence, term: Term, feature: Term) -> bool:
    """Whether the term is the first of two that describe the feature: "right and left effusions"."""
    if feature.phrase != term.phrase + 1:
        return False
    return sentence.words[term.stop] in ("and", "or", "/") and term.stop + 1 < feature.first
