"""A sentence as the rules see it: words, cues, and terms that each lie in a phrase and a clause."""

from bisect import bisect_right
from dataclasses import dataclass
from operator import attrgetter

from hilum.extraction.abbreviations import without_abbreviation_stops
from hilum.extraction.rules.cues import Cues
from hilum.extraction.traits import Traits, traits_of
from hilum.ontology import Linker, Scan, sizes_in

_PHRASE_ENDS = frozenset([",", ":", "/", "(", "and", "or", "with", "nor"])
_BEFORE_A_FORMER_SIZE = frozenset(["previously", "from", "was"])
_FORMER_SIZE_REACH = 14  # characters before a size in which those words count


@dataclass(slots=True, eq=False)
class Term:
    """A term of the lexicon, or a size. Two terms are equal only if they are the same object."""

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
    sizes = _current_sizes(scan, linker)
    if sizes:
        terms = sorted(terms + sizes, key=attrgetter("first"))
    for cue in cues.all:
        if "past_moves" in cue.roles:  # the verb of "was advanced" is no advice to advance
            terms = [term for term in terms if term.first != cue.first + 1]
    _number_phrases_and_clauses(terms, words, cues)
    return ParsedSentence(text, words, scan.edges, cues, terms)


def _current_sizes(scan: Scan, linker: Linker) -> list[Term]:
    """Each size, such as "8 mm", as a term with no meaning. One from an earlier film is left out."""
    sizes = []
    for size in sizes_in(scan.text):
        preceding = scan.text[max(0, size.start() - _FORMER_SIZE_REACH) : size.start()]
        if _BEFORE_A_FORMER_SIZE.isdisjoint(preceding.split()):
            first = (bisect_right(scan.edges, size.start()) - 1) // 2  # each word has two edges
            stop = (bisect_right(scan.edges, size.end() - 1) + 1) // 2
            sizes.append(Term(first, stop, traits_of(linker, (), False)))
    return sizes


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
