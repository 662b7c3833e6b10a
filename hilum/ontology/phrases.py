"""The phrase that reviewers know a finding by, and so the findings that a decision on that phrase covers.

A phrase is a finding's feature, its organ, and those adjectives that decide its disorder. So "small left pleural
effusion" is "pleural effusion", and "the spleen is enlarged" is another phrase than "the heart is enlarged".
"""

import re
import tomllib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hilum.ontology.composition import Link
from hilum.ontology.concepts import UNCLASSIFIED, Concept, Concepts, Kind, Ontology
from hilum.ontology.lexicon import Lexicon, Match, Scan

ORGAN_WORDS: dict[str, str] = tomllib.loads(Path(__file__).with_name("organs.toml").read_text(encoding="utf-8"))
_ORGAN_OF_WORDS = {words: organ for organ, words in ORGAN_WORDS.items()}
_ANY_ORGAN = re.compile(rf"\b(?:{'|'.join(sorted(_ORGAN_OF_WORDS, key=len, reverse=True))})\b")
_CACHED_WORDINGS = 200_000


class Phrase(NamedTuple):
    """Those with the same stems and organ are spellings of one phrase."""

    text: str
    bare: str  # without its organ
    stems: frozenset[str]  # of the bare phrase
    organ: str | None  # the id of an anatomical concept


class _Parts(NamedTuple):
    words: str  # those that name no site
    sites: Concepts


class Phrases:
    """A finding is given as `Linker` takes it. `of` and `read` are cached forms of `_of` and `_read`."""

    def __init__(self, ontology: Ontology, lexicon: Lexicon, link: Callable[[str, tuple[str, ...]], Link]) -> None:
        self._ontology = ontology
        self._lexicon = lexicon
        self._link = link
        self._parts = lru_cache(maxsize=_CACHED_WORDINGS)(self._split)
        self.of = lru_cache(maxsize=_CACHED_WORDINGS)(self._of)
        self.read = lru_cache(maxsize=_CACHED_WORDINGS)(self._read)

    def covers(self, phrase: str, feature: str, context: tuple[str, ...]) -> bool:
        """Whether the finding has this phrase. One that a reviewer typed may also ask for a lobe or an adjective."""
        wanted = self.read(phrase)
        found = self.of(feature, context)
        if wanted.organ != found.organ or not found.stems <= wanted.stems:
            return False
        all_stems = self._lexicon.stems(" ".join([feature, *context]))
        stated_sites = self._ontology.above(*self._sites(feature, context))
        return wanted.stems <= all_stems and self._parts(phrase).sites <= stated_sites

    def organ_at(self, *sites: Concept) -> str | None:
        enclosing = {site.id for site in self._ontology.above(*sites)}
        return next((organ for organ in ORGAN_WORDS if organ in enclosing), None)

    def _read(self, phrase: str) -> Phrase:
        """A phrase as it is stored in a decision."""
        words, sites = self._parts(phrase)
        return self._phrase(phrase, words, self.organ_at(*sites)) or self._only_sites(phrase)

    def _of(self, feature: str, context: tuple[str, ...]) -> Phrase:
        link = self._link(feature, context)
        noun, own_sites = self._parts(feature)
        is_device = any(self._ontology.has_flag(disorder, "hasNoSize") for disorder in link.disorders)
        organ = self.organ_at(*self._sites(feature, () if is_device else context))  # a device passes many organs
        as_written = " ".join(feature.lower().split())
        if not organ:
            placed = noun
        elif _ANY_ORGAN.findall(as_written) == [ORGAN_WORDS[organ]] and len(own_sites) == 1:
            placed = as_written  # "congestive heart failure" keeps its order
        else:
            placed = f"{ORGAN_WORDS[organ]} {noun}"
        own_stems = self._lexicon.stems(noun)
        adjectives = [word for word in self._deciding(link, feature, context) if self._lexicon.stems(word) - own_stems]
        text = " ".join([*adjectives, placed]).strip()
        return self._phrase(text, " ".join([*adjectives, noun]).strip(), organ) or self._only_sites(as_written)

    def _phrase(self, text: str, bare: str, organ: str | None) -> Phrase | None:
        stems = self._lexicon.stems(bare)
        return Phrase(text, bare, stems, organ) if stems else None

    def _only_sites(self, text: str) -> Phrase:
        """The extractor took a site for a finding."""
        return Phrase(text, text, self._lexicon.stems(text), None)

    def _deciding(self, link: Link, feature: str, context: tuple[str, ...]) -> list[str]:
        """The adjectives that form its disorder, as "old" forms an old fracture, or that give it a site or a head."""
        patterns = [pattern for disorder in link.disorders for pattern in disorder.patterns]
        wanted = {modifier for pattern in patterns for modifier in pattern.modifiers}
        if not link.stated_sites:
            wanted.update(modifier for modifier in link.modifiers if modifier.default_sites)
        lacks_head = not any(concept.is_head for term in self._lexicon.concepts_in(feature) for concept in term)
        is_unknown = all(disorder.id == UNCLASSIFIED for disorder in link.disorders)  # so "small" decided nothing
        adjectives = set()
        for phrase in context:
            scan = self._lexicon.scan(phrase.lower())
            for term in scan.terms:
                is_head = lacks_head and not is_unknown and any(concept.is_head for concept in term.concepts)
                if is_head or wanted & self._ontology.above(*term.concepts):
                    adjectives.add(self._parts(scan.text[_span(scan, term)]).words)
        return sorted(adjectives)

    def _sites(self, feature: str, context: tuple[str, ...]) -> Concepts:
        return self._parts(feature).sites.union(*(self._parts(phrase).sites for phrase in context))

    def _split(self, text: str) -> _Parts:
        """An organ's words are a site even inside a longer term, since they are put before any feature."""
        text = text.lower()
        keys = [(Kind.ANATOMY, _ORGAN_OF_WORDS[words]) for words in _ANY_ORGAN.findall(text)]
        sites = {self._ontology.concepts[key] for key in keys if key in self._ontology.concepts}
        scan = self._lexicon.scan(_ANY_ORGAN.sub("", text))
        rest = scan.text
        for term in reversed(scan.terms):
            if _sites_in(term):
                sites.update(_sites_in(term))
                span = _span(scan, term)
                rest = rest[: span.start] + rest[span.stop :]
        return _Parts(" ".join(rest.split()), frozenset(sites))


def without_organ(phrase: str) -> str:
    """
    >>> without_organ("old rib fracture")
    'old fracture'
    """
    return " ".join(_ANY_ORGAN.sub("", phrase).split()) or phrase


def _sites_in(term: Match) -> list[Concept]:
    """None if the term can name a finding too."""
    if any(concept.is_head for concept in term.concepts):
        return []
    return [concept for concept in term.concepts if concept.kind is Kind.ANATOMY]


def _span(scan: Scan, term: Match) -> slice:
    return slice(scan.edges[2 * term.first], scan.edges[2 * term.stop - 1])  # each word has two edges
