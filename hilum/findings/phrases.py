"""The words that describe a feature, as phrases that can be looked up in the ontology."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from hilum.extraction import EntityType, Extraction
from hilum.ontology import Concept, Kind, Linker, is_bound, sizes_in

_PARTS_A_LIST = re.compile(r"(?i)[,;(/&]|\b(?:and|or|with|but|while|whereas|plus|as well as)\b")
_DENIES = re.compile(r"(?i)(?:no|not|nor|neither|without)\b")
_IS_AT = re.compile(r"(?i)\b(?:at|abuts|abutting|touches)(?: the level of)?(?: the)? $")
_NO_PHRASES = (EntityType.PRIOR, EntityType.DISTANCE, EntityType.ADVICE)

Phrases = tuple[str, ...]


class Description(NamedTuple):
    """All that a sentence says of one feature."""

    groups: tuple[Phrases, ...] = ()  # its sites and adjectives, cut at commas and at words such as "and"
    following: Phrases = ()  # those of the phrases that stand after the feature
    priors: Phrases = ()
    distance: str = ""

    @property
    def phrases(self) -> Phrases:
        return sum(self.groups, ())


def describe(sentence: Extraction, feature: int, describing: list[int], linker: Linker) -> Description:
    """The feature and the entities that are `describing` it are given by their positions in the sentence."""
    if not describing:
        return Description()
    text = sentence.text
    feature_start = sentence.entities[feature].start
    groups: list[Phrases] = []
    following = []
    at_landmark = ""
    previous_end = 0
    for start, end, phrase in _joined(sentence, describing, linker):
        if groups and not _PARTS_A_LIST.search(text, previous_end, start):
            groups[-1] += (phrase,)
        else:
            groups.append((phrase,))
        if start > feature_start:
            following.append(phrase)
            if _IS_AT.search(text, previous_end, start) and _is_landmark(phrase, linker):
                at_landmark = f"0 mm above the {phrase}"
        previous_end = end
    priors = _words_of_type(sentence, describing, EntityType.PRIOR)
    distance = " ".join(_words_of_type(sentence, describing, EntityType.DISTANCE))
    return Description(tuple(groups), tuple(following), priors, distance or at_landmark)


def concepts_in(phrases: Iterable[str], linker: Linker) -> list[Concept]:
    """All that the phrases' terms can mean, from left to right."""
    terms = [term for phrase in phrases for term in linker.lexicon.concepts_in(phrase)]
    return [concept for term in terms for concept in term]


def _is_landmark(phrase: str, linker: Linker) -> bool:
    return not linker.landmarks.isdisjoint(concepts_in([phrase], linker))


def _words_of_type(sentence: Extraction, positions: list[int], entity_type: EntityType) -> Phrases:
    return tuple([sentence.words_of(i) for i in sorted(positions) if sentence.entities[i].type is entity_type])


def _joined(sentence: Extraction, describing: list[int], linker: Linker) -> list[tuple[int, int, str]]:
    """Each phrase with its place. Neighbours are joined, since a term may cross them: "upper" "mediastinum"."""
    text = sentence.text
    sizes = _present_sizes(sentence)
    phrases: list[tuple[int, int, str]] = []
    for position in sorted(describing):
        entity_type, start, end, _ = sentence.entities[position]
        if entity_type in _NO_PHRASES:
            continue
        for size in sizes:  # the extractor may start inside a number, and ".8 cm" is not "8 cm"
            if size.start() < end and start < size.end():
                start = min(start, size.start())
                end = max(end, size.end())
        if phrases and end <= phrases[-1][1]:  # another piece of the same size
            continue
        phrase = text[start:end]
        if entity_type is EntityType.ADJECTIVE and not phrase.isalpha():
            phrase = _gist(phrase, linker)
        if not phrase:
            continue
        if phrases and not text[phrases[-1][1] : start].strip(" -"):
            start_before, end_before, phrase_before = phrases.pop()
            phrase = phrase_before + text[end_before:start] + phrase
            start = start_before
        phrases.append((start, end, phrase))
    return phrases


def _present_sizes(sentence: Extraction) -> list[re.Match[str]]:
    """In "from 12 mm to 5 mm", the first size is a prior one, and so not the start of a range."""
    text = sentence.text
    for entity_type, start, end, _ in sentence.entities:
        if entity_type in _NO_PHRASES:
            text = text[:start] + "|" * (end - start) + text[end:]
    return sizes_in(text)


def _gist(adjective: str, linker: Linker) -> str:
    """What an adjective of several words says of the feature.

    "Smaller than 6 mm" says nothing, "no larger" says unchanged, and "slightly larger" says only larger.
    """
    if is_bound(adjective):
        return ""
    change = linker.ontology.concepts[Kind.MODIFIER, "change"]
    scan = linker.lexicon.scan(adjective)
    changes = [term for term in scan.terms if any(change in concept.parents for concept in term.concepts)]
    if not changes:
        return adjective
    first_change = scan.edges[2 * changes[0].first]  # each word has two edges
    if first_change and _DENIES.match(adjective):
        return "unchanged"
    return adjective[first_change:]
