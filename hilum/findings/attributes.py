"""A finding's details, from the concepts and the words that describe it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import cast, get_args

from hilum.findings.grouping import Phrases
from hilum.findings.lookup import concepts_in, sites_in
from hilum.findings.measurements import Tip, measured_tip
from hilum.findings.phrases import Description
from hilum.ontology import Concept, Kind, Link, Linker, size_in_mm
from hilum.ontology.details import Details, Grade, Side, Trend

_KEPT = 100_000
_WAS_NOT_THERE = re.compile(r"(?i)not\b|n['’]t\b|\b(?:no|none|never|absent|unseen|clear|normal)\b")
_GRADES: tuple[Grade, ...] = get_args(Grade)

Concepts = frozenset[Concept]


class Attributes:
    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._ontology = linker.ontology
        self._change = self._ontology.concepts[Kind.MODIFIER, "change"]
        self.paired = self._ontology.concepts[Kind.MODIFIER, "paired"]  # "both", or a plural such as "bases"
        self.of = lru_cache(maxsize=_KEPT)(self._of)
        self.have_flag = lru_cache(maxsize=_KEPT)(self._have_flag)

    def _of(
        self,
        link: Link,
        feature: str,
        description: Description,
        context: Concepts,
        *,
        is_denied: bool,
        tip: Tip,
        cue: str | None,
    ) -> Details:
        phrases = description.phrases
        has_size = not self.have_flag(link.disorders, "hasNoSize")
        details = Details(
            side=self._side_of(link, description, context),
            size_mm=_largest_size(phrases) if has_size else None,
            change=self._change_in((feature, *phrases), context, is_denied=is_denied),
            site=self._site(link, (feature, *phrases)),
            grade=None if is_denied or not has_size else _highest_grade(context),
            previous_size_mm=_largest_size(description.priors[:1]) if has_size else None,
            tip_site=tip.site.id if tip.site else None,
            tip_distance_mm=tip.distance_mm,
            cue=cue,
        )
        if description.priors and not details.change and not is_denied:
            return details._replace(change=self._change_since(description.priors, details))
        return details

    def _have_flag(self, concepts: tuple[Concept, ...], flag: str) -> bool:
        return any(self._ontology.has_flag(concept, flag) for concept in concepts)

    def side(self, context: Concepts) -> Side | None:
        sides = {concept.id for concept in context & self._linker.sides}
        if len(sides) == 1:
            return cast(Side, sides.pop())
        return "bilateral" if sides or self.paired in context else None

    def _side_of(self, link: Link, description: Description, context: Concepts) -> Side | None:
        """A line's side is where it enters, even if it ends on the other."""
        if self.have_flag(link.disorders, "hasNoSide"):
            return None
        if self.have_flag(link.disorders, "hasTip"):
            preceding = tuple(phrase for phrase in description.phrases if phrase not in description.following)
            return self.side(frozenset(concepts_in(preceding, self._linker))) or self.side(context)
        return self.side(context)

    def is_word_of_change(self, feature: str) -> bool:
        """Whether the extractor took such a word for the finding, as in "the heart is unchanged"."""
        terms = self._linker.lexicon.concepts_in(feature)
        if len(terms) != 1 or len(feature.split()) != 1:
            return False
        return any(self._change in concept.parents for concept in terms[0])

    def lobes_and_zones(self, link: Link) -> Concepts:
        return frozenset(site for site in link.stated_sites if self._ontology.has_flag(site, "isLungRegion"))

    def _site(self, link: Link, phrases: Phrases) -> str | None:
        """Of several sites, one in the disorder's own organ wins, then a lobe, then a zone, then the first named."""
        if len(link.sites) <= 1:
            return link.sites[0].id if link.sites else None
        ontology = self._ontology
        homes = [home for disorder in link.disorders for home in ontology.homes(disorder)]
        named = [site for site in sites_in(phrases, self._linker) if site in link.sites]

        def fit(site: Concept) -> tuple[bool, ...]:
            is_within_home = any(ontology.is_below(site, home) for home in homes)
            is_lobe = ontology.has_flag(site, "isLobe")
            return is_within_home, is_lobe, ontology.has_flag(site, "isLungRegion"), site in homes

        return max([*named, *link.sites], key=fit).id

    def tip(self, disorders: tuple[Concept, ...], description: Description) -> Tip:
        """A site that stands before a device is where it enters, and the last one after it is where it ends."""
        if not self.have_flag(disorders, "hasTip"):
            return Tip()
        if description.distance:
            return measured_tip(description.distance, disorders, self._ontology)
        sites = sites_in(description.following, self._linker)
        return Tip(sites[-1] if sites else None)

    def _change_in(self, phrases: Phrases, context: Concepts, *, is_denied: bool) -> Trend | None:
        named = [concept for concept in concepts_in(phrases, self._linker) if concept in context]
        changes = [cast(Trend, concept.id) for concept in named if self._change in concept.parents]
        if not changes:
            return None
        if is_denied:  # "no new effusion" is not new
            return "resolved" if "resolved" in changes else None
        # "Persistent but smaller" is better, and so is what has only nearly resolved.
        moves = [change for change in changes if change != "unchanged"]
        if not moves:
            return "unchanged"
        return "better" if moves[-1] == "resolved" else moves[-1]

    def _change_since(self, priors: Phrases, now: Details) -> Trend | None:
        """A prior state is a size, a grade, or words that say that the feature was not there."""
        previous_grade = _highest_grade(concepts_in(priors, self._linker))
        if now.previous_size_mm and now.size_mm:
            return _trend(now.previous_size_mm, now.size_mm)
        if previous_grade and now.grade:
            return _trend(_GRADES.index(previous_grade), _GRADES.index(now.grade))
        return "new" if any(map(_WAS_NOT_THERE.search, priors)) else None


def _largest_size(phrases: Phrases) -> float | None:
    return max(filter(None, map(size_in_mm, phrases)), default=None)


def _highest_grade(concepts: Iterable[Concept]) -> Grade | None:
    return max((concept.grade for concept in concepts if concept.grade), key=_GRADES.index, default=None)


def _trend(before: float, now: float) -> Trend:
    if now == before:
        return "unchanged"
    return "worse" if now > before else "better"
