"""Which of a sentence's terms are its features."""

from hilum.extraction.rules.attachment import Attachments
from hilum.extraction.rules.terms import ParsedSentence, Term
from hilum.ontology import Concept, Linker

_PRONOUNS = frozenset(["this", "it", "these"])
_VERBS_AFTER_A_PRONOUN = frozenset(["is", "has", "may", "could", "should", "likely"])
_OPENING_WORDS = 6  # a "to" among these makes the pronoun an empty subject: "It is difficult to exclude"


def candidate_features(sentence: ParsedSentence) -> list[Term]:
    """The terms that may be features, going by their meanings and their neighbours."""
    return [term for term in sentence.terms if term.traits.may_be_head and _may_be_feature(sentence, term)]


def forms_disorder(sentence: ParsedSentence, feature: Term, attachments: Attachments, linker: Linker) -> bool:
    """Whether a candidate names a disorder with the terms that describe it, as "enlarged" does with "heart"."""
    traits = feature.traits
    if traits.stands_alone or traits.refers_back:
        return True
    context = frozenset[Concept]()
    for term, described in attachments.items():
        if feature in described:
            context |= term.traits.context
    if linker.unclassified in linker.compose(traits.heads, context).disorders:
        stems = linker.lexicon.stems(" ".join(sentence.words[feature.first : feature.stop]))
        return any(stems <= linker.lexicon.stems(review.phrase) for review in linker.ontology.reviews)
    if traits.needs_context and not context:  # "these findings" is nothing; "normal" and "no findings" are
        return traits.denies or sentence.cues.between(0, feature.first, "absent before")
    return True


def _may_be_feature(sentence: ParsedSentence, term: Term) -> bool:
    traits = term.traits
    if not traits.denies and not traits.stands_alone and _is_part_of_a_cue(sentence, term):
        return False
    if traits.refers_back:
        return _stands_for_an_earlier_feature(sentence, term)
    if traits.only_head and not traits.denies:
        return True
    nouns = [
        other for other in sentence.terms if other.traits.is_noun and other.phrase == term.phrase and other is not term
    ]
    if traits.denies and traits.only_head:  # before a noun, "normal" describes that thing
        return not any(noun.first >= term.stop for noun in nouns)
    return not nouns  # "central congestion"


def _is_part_of_a_cue(sentence: ParsedSentence, term: Term) -> bool:
    """Whether the term starts inside a longer cue of certainty."""
    for cue in sentence.cues.all:
        if cue.first <= term.first < cue.stop:
            is_longer = cue.stop - cue.first > term.stop - term.first
            return is_longer and bool(cue.before or cue.after)
    return False


def _stands_for_an_earlier_feature(sentence: ParsedSentence, term: Term) -> bool:
    """As in "none on the left", "This may be pneumonia", and a "tip" that follows no device's name."""
    words = sentence.words
    word = words[term.first]
    following = words[term.stop] if term.stop < len(words) else ""
    if word == "none":
        return following in ("on", "at", "in")
    if word in _PRONOUNS:
        is_subject = term.first == 0 and following in _VERBS_AFTER_A_PRONOUN
        return is_subject and "to" not in words[:_OPENING_WORDS]
    follows_a_finding = any(other.traits.stands_alone for other in sentence.terms if other.first < term.first)
    return not follows_a_finding and any(concept.id == "tip" for concept in term.traits.concepts)
