"""One feature can stand for several findings: "effusions, large on the right and small on the left"."""

from collections.abc import Callable
from typing import NamedTuple

from hilum.findings.grouping import Phrases
from hilum.ontology import Concept, Kind, Linker, size_in_mm

Concepts = frozenset[Concept]


class Part(NamedTuple):
    phrases: Phrases  # those that are said of this part, or of all
    context: Concepts


class _Group(NamedTuple):
    """The phrases between two commas, or words such as "and", and what they name."""

    phrases: Phrases
    sides: Concepts
    sites: Concepts
    qualities: Concepts  # grades and changes


class Divider:
    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._ontology = linker.ontology
        concepts = self._ontology.concepts
        self._thorax = concepts[Kind.ANATOMY, "thorax"]
        self._change = concepts[Kind.MODIFIER, "change"]
        self._paired = concepts[Kind.MODIFIER, "paired"]
        self._both_sides = frozenset([self._paired, concepts[Kind.MODIFIER, "bilateral"]])

    def parts(self, phrase_groups: tuple[Phrases, ...], context: Concepts) -> list[Part]:
        """A part for each place that the groups name, or none if they name only one or say the same of each side."""
        groups = [self._read(phrases) for phrases in self._with_nouns_restored(phrase_groups)]
        placed = [group for group in groups if group.sides or group.sites]
        places = [group for group in placed if not self._sums_up(group, placed)]
        if len(places) < 2:
            return []
        parts = [self._part(place, places, groups, context) for place in places]
        apart_from_sides = {(part.context - self._linker.sides - self._both_sides, _size(part)) for part in parts}
        return parts if len(apart_from_sides) > 1 else []

    def _read(self, phrases: Phrases) -> _Group:
        _, concepts = self._linker.read("", phrases)
        sides = concepts & self._linker.sides or concepts & self._both_sides
        sites = frozenset(concept for concept in concepts if concept.kind is Kind.ANATOMY)
        qualities = frozenset(concept for concept in concepts if concept.grade or self._change in concept.parents)
        return _Group(phrases, sides, sites, qualities)

    def _with_nouns_restored(self, groups: tuple[Phrases, ...]) -> list[Phrases]:
        """ "Upper and lower lobe" names the upper lobe too."""
        restored = list(groups)
        for number in reversed(range(len(groups) - 1)):
            nouns = [phrase.split()[-1] for phrase in restored[number + 1] if self._read((phrase,)).sites]
            if nouns and not self._read(groups[number]).sites:
                restored[number] = tuple(self._completed(phrase, nouns[0]) for phrase in groups[number])
        return restored

    def _completed(self, phrase: str, noun: str) -> str:
        """The phrase with the noun, if together they name a site."""
        longer = f"{phrase} {noun}"
        return longer if self._read((longer,)).sites - self._read((noun,)).sites else phrase

    def _sums_up(self, group: _Group, placed: list[_Group]) -> bool:
        """As "bilateral" does before "right" and "left", and "lung" before "upper lobe" and "lower lobe"."""
        others = [other for other in placed if other is not group]
        other_sides = frozenset().union(*(other.sides for other in others))
        other_sites = self._ontology.above(*(site for other in others for site in other.sites))
        is_on_both_sides = group.sides <= self._both_sides
        covers_sides = is_on_both_sides or other_sides <= group.sides
        if not others or not covers_sides:
            return False
        if group.sites and group.sites <= other_sites:
            return not any(other.sites == group.sites for other in others) or self._names_each_side(other_sides)
        no_other_site = not any(self._are_rivals(site, other) for site in group.sites for other in other_sites)
        return is_on_both_sides and no_other_site and (self._names_each_side(other_sides) or not group.sides)

    def _names_each_side(self, sides: Concepts) -> bool:
        return len(sides - self._both_sides) > 1

    def _part(self, place: _Group, places: list[_Group], groups: list[_Group], context: Concepts) -> Part:
        """A part borrows the side and the site that it lacks from the nearest place, and all else from the first."""
        sides = _nearest(place, places, lambda group: group.sides - {self._paired})
        sides = sides or _nearest(place, groups, lambda group: group.sides)
        sites = _nearest(place, places, lambda group: group.sites)
        other_sites = {site for other in places for site in other.sites} - sites
        rivals = {other for other in other_sites if any(self._is_elsewhere(other, site) for site in sites)}

        shared = [group for group in groups if group not in places[1:] and group is not place]
        if self._names_both_sides(place):  # "right upper and both lower lobes"
            sides = place.sides
        qualities = set(place.qualities)
        for group in shared:
            qualities |= {quality for quality in group.qualities if not self._has_one_like(quality, place.qualities)}
        has_size = any(map(size_in_mm, place.phrases))
        borrowed = [phrase for group in shared for phrase in group.phrases if not (has_size and size_in_mm(phrase))]

        all_qualities = {quality for group in groups for quality in group.qualities}
        common = context - self._linker.sides - self._both_sides - rivals - all_qualities
        return Part((*place.phrases, *borrowed), common | sides | sites | qualities)

    def _names_both_sides(self, group: _Group) -> bool:
        return bool(group.sides & self._both_sides - {self._paired})

    def _has_one_like(self, quality: Concept, qualities: Concepts) -> bool:
        return any(bool(other.grade) == bool(quality.grade) for other in qualities)

    def _is_elsewhere(self, other: Concept, site: Concept) -> bool:
        """Another place's site is no part of this one, even if it is narrower: "right lung and left base"."""
        return self._are_rivals(site, other) or self._ontology.is_below(other, site)

    def _are_rivals(self, site: Concept, other: Concept) -> bool:
        """Two lobes are, and so are two bones. The pleura and the apex are not: a finding can lie in both."""
        in_common = self._ontology.above(site) & self._ontology.above(other)
        return bool(in_common - {self._thorax}) and site not in in_common and other not in in_common


def priors_of_parts(priors: Phrases, parts: list[Part]) -> list[Phrases]:
    """One each, in order, if there are as many. Otherwise the parts share them, but no size if their own differ."""
    if len(priors) == len(parts):
        return [(prior,) for prior in priors]
    if len({_size(part) for part in parts} - {None}) > 1:
        priors = tuple(prior for prior in priors if not size_in_mm(prior))
    return [priors] * len(parts)


def _nearest(group: _Group, among: list[_Group], value_of: Callable[[_Group], Concepts]) -> Concepts:
    """The group's own value, else that of the nearest group before it, else that of the nearest after it."""
    position = among.index(group)
    for candidate in [*among[position::-1], *among[position:]]:
        if value_of(candidate):
            return value_of(candidate)
    return frozenset()


def _size(part: Part) -> float | None:
    return next(filter(None, map(size_in_mm, part.phrases)), None)
