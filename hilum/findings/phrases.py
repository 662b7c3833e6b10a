"""The words that describe a feature, as phrases that can be looked up in the ontology."""

import re
from typing import NamedTuple

from hilum.extraction import EntityType, Extraction
from hilum.findings.grouping import Phrases, PlacedPhrase, grouped
from hilum.findings.lookup import sites_in
from hilum.findings.measurements import Distance, distance_in
from hilum.ontology import Kind, Linker, is_bound, sizes_in

_DENIES = re.compile(r"(?i)(?:no|not|nor|neither|without|fail(?:s|ed|ure)? to|yet to)\b")
_IS_AT = re.compile(r"(?i)\b(?:at|abuts|abutting|touches)(?: the level of)?(?: the)? $")
_BARE_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_UNIT = re.compile(r"(?i)[a-z]+$")
_NO_PHRASES = (EntityType.PRIOR, EntityType.DISTANCE, EntityType.ADVICE)


class Description(NamedTuple):
    """All that a sentence says of one feature."""

    groups: tuple[Phrases, ...] = ()  # its sites and adjectives, by the place that they are said of
    following: Phrases = ()  # those of the phrases that stand after the feature
    priors: Phrases = ()
    distance: Distance | None = None

    @property
    def phrases(self) -> Phrases:
        return sum(self.groups, ())


def describe(sentence: Extraction, feature: int, describing: list[int], linker: Linker) -> Description:
    """The feature and the entities that are `describing` it are given by their positions in the sentence."""
    if not describing:
        return Description()
    text = sentence.text
    phrases = _joined(sentence, describing, linker)
    priors = _words_of_type(sentence, describing, EntityType.PRIOR)
    feature_entity = sentence.entities[feature]
    following = [phrase for phrase in phrases if phrase.start > feature_entity.start]
    distance = " ".join(_words_of_type(sentence, describing, EntityType.DISTANCE))
    said = [*(phrase.words for phrase in phrases), *priors]
    phrases = [phrase._replace(words=_with_unit(phrase.words, said)) for phrase in phrases]
    return Description(
        groups=grouped(phrases, text),
        following=tuple([phrase.words for phrase in following]),
        priors=tuple([_with_unit(prior, said) for prior in priors]),
        distance=distance_in(distance, linker) if distance else _at_landmark(following, text, linker),
    )


def _at_landmark(phrases: list[PlacedPhrase], text: str, linker: Linker) -> Distance | None:
    """What is "at the carina" is no distance from it."""
    for phrase in reversed(phrases):
        landmarks = [site for site in sites_in([phrase.words], linker) if site in linker.landmarks]
        if landmarks and _IS_AT.search(text, 0, phrase.start):
            return Distance(landmarks[-1], 0.0)
    return None


def _with_unit(words: str, others: list[str]) -> str:
    """A bare number takes the unit of the feature's other sizes: "9 and 4 mm", "14 mm, up from 9"."""
    if not _BARE_NUMBER.fullmatch(words):
        return words
    units = {unit.lower() for other in others for size in sizes_in(other) for unit in _UNIT.findall(size[0])}
    return f"{words} {units.pop()}" if len(units) == 1 else words


def _words_of_type(sentence: Extraction, positions: list[int], entity_type: EntityType) -> Phrases:
    return tuple([sentence.words_of(i) for i in sorted(positions) if sentence.entities[i].type is entity_type])


def _joined(sentence: Extraction, describing: list[int], linker: Linker) -> list[PlacedPhrase]:
    """Each phrase with its place. Neighbours are joined, since a term may cross them: "upper" "mediastinum"."""
    text = sentence.text
    sizes = _present_sizes(sentence)
    phrases: list[PlacedPhrase] = []
    for position in sorted(describing):
        entity_type, start, end, _ = sentence.entities[position]
        if entity_type in _NO_PHRASES:
            continue
        for size in sizes:  # the extractor may start inside a number, and ".8 cm" is not "8 cm"
            if size.start() < end and start < size.end():
                start = min(start, size.start())
                end = max(end, size.end())
        if phrases and end <= phrases[-1].end:  # another piece of the same size
            continue
        phrase = text[start:end]
        if entity_type is EntityType.ADJECTIVE and not phrase.isalpha():
            phrase = _gist(phrase, linker)
        if not phrase:
            continue
        if phrases and not text[phrases[-1].end : start].strip(" -"):
            start_before, end_before, phrase_before = phrases.pop()
            phrase = phrase_before + text[end_before:start] + phrase
            start = start_before
        phrases.append(PlacedPhrase(start, end, phrase))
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
