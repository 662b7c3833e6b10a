"""A sentence as the rules see it: words, cues, and terms that each lie in a phrase and a clause."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import attrgetter

from hilum.extraction.abbreviations import without_abbreviation_stops
from hilum.extraction.rules.cues import Cues
from hilum.extraction.rules.measures import measures_in
from hilum.extraction.traits import Traits, traits_of
from hilum.ontology import Linker, Scan

_PHRASE_ENDS = frozenset([",", ":", "/", "(", "and", "or", "with", "nor"])


@dataclass(slots=True, eq=False)
class Term:
    """A term of the lexicon, or a measure. Two terms are equal only if they are the same object."""

    first: int  # words into the sentence
    stop: int  # exclusive
    traits: Traits
    phrase: int = 0  # counted from the start of the sentence
    clause: int = 0  # likewise


@dataclass(slots=True)
class ParsedSentence:
    text: str
    words: list[str]  # in lower case
    edges: list[int]  # in characters: where the first word starts and ends, then the second
    cues: Cues
    terms: list[Term]  # from left to right


def parse_sentence(text: str, linker: Linker) -> ParsedSentence:
    scan = linker.lexicon.scan(text)
    words = without_abbreviation_stops(list(map(str.lower, scan.words)))
    cues = Cues(words)
    terms = []
    for first, stop, concepts in scan.terms:
        is_several_words = stop - first > 1
        terms.append(Term(first, stop, traits_of(linker, concepts, is_several_words)))
    terms = _with_measures(_with_degrees_of_change_joined(terms, words), scan, linker)
    for cue in cues.all:
        if "past_moves" in cue.roles:  # the verb of "was advanced" is no advice to advance
            terms = [term for term in terms if term.first != cue.first + 1]
    _number_phrases_and_clauses(terms, words, cues)
    return ParsedSentence(text, words, scan.edges, cues, terms)


def _with_degrees_of_change_joined(terms: list[Term], words: list[str]) -> list[Term]:
    """In "mildly increased", the first word is no grade of the finding."""
    adverbs = []
    for term, following in pairwise(terms):
        is_adverb = term.stop == following.first and words[term.first].endswith("ly") and term.traits.is_grade
        if is_adverb and following.traits.is_change and _is_not_the_finding(following, terms):
            following.first = term.first
            adverbs.append(term)
    return [term for term in terms if term not in adverbs] if adverbs else terms


def _is_not_the_finding(change: Term, terms: list[Term]) -> bool:
    """ "Enlarged" is a change in "the effusion has enlarged", and the finding in "the heart is enlarged"."""
    return not change.traits.may_be_head or any(term.traits.is_noun for term in terms)


def _with_measures(terms: list[Term], scan: Scan, linker: Linker) -> list[Term]:
    """Each measure, such as "8 mm", is a term with no meaning, and takes the place of those that it overlaps."""
    for start, end, entity_type in measures_in(scan):
        first = (bisect_right(scan.edges, start) - 1) // 2  # each word has two edges
        stop = (bisect_right(scan.edges, end - 1) + 1) // 2
        terms = [term for term in terms if term.stop <= first or stop <= term.first]
        if entity_type:
            terms.append(Term(first, stop, replace(traits_of(linker, (), False), as_context=entity_type)))
            terms.sort(key=attrgetter("first"))
    return terms


def _number_phrases_and_clauses(terms: list[Term], words: list[str], cues: Cues) -> None:
    phrase_ends = {position for position, word in enumerate(words) if word in _PHRASE_ENDS}
    clause_ends = []
    for cue in cues.all:
        if cue.ends_phrase:
            phrase_ends.add(cue.first)
        if "breaks" in cue.roles:
            clause_ends.append(cue.first)
    for term in terms:
        if term.stop - term.first > 1:  # no phrase ends inside a term
            phrase_ends.difference_update(range(term.first + 1, term.stop))
    sorted_phrase_ends = sorted(phrase_ends)
    for term in terms:
        term.phrase = bisect_right(sorted_phrase_ends, term.first)
        term.clause = bisect_right(clause_ends, term.first)
