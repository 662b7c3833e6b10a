"""How near two disorders or two sites are."""

from collections.abc import Iterable

from hilum.ontology import Concept, Kind, Ontology
from hilum.scoring.conventions import BROAD_SITES, OVERLAPPING_SITES

_LEAST_SHARED_LINEAGE = 0.5

Ids = frozenset[str]


def dice(first: frozenset[object], second: frozenset[object]) -> float:
    """The F1 of two sets. Two empty ones agree.

    >>> dice(frozenset("ab"), frozenset("bc"))
    0.5
    """
    total = len(first) + len(second)
    return 2 * len(first & second) / total if total else 1.0


def nearness(first: Ids, second: Ids) -> float:
    """From 0 to 1, for two disorders that are each given with those above it.

    >>> nearness(frozenset({"consolidation", "lung_opacity"}), frozenset({"infiltrate", "lung_opacity"}))
    0.25
    """
    shared = dice(first, second)
    return shared**2 if shared >= _LEAST_SHARED_LINEAGE else 0.0


def ids_above(ontology: Ontology, concepts: Iterable[Concept]) -> Ids:
    """Of these concepts and all their ancestors."""
    return frozenset(concept.id for concept in ontology.above(*concepts))


def informative_site(ontology: Ontology, site_id: str | None, disorders: Iterable[Concept]) -> Ids | None:
    """The site and all that it is part of, unless it goes without saying, as the heart does for cardiomegaly."""
    if site_id is None or site_id in BROAD_SITES:
        return None
    site = ontology.concepts[Kind.ANATOMY, site_id]
    for disorder in disorders:
        homes = ontology.homes(disorder)
        if homes and all(site in ontology.above(home) for home in homes):
            return None
    return ids_above(ontology, [site])


def sites_overlap(first: Ids, second: Ids) -> bool:
    """Whether two sites, each with all that it is part of, can be the same place."""
    if first <= second or second <= first:
        return True
    only_first = first - second
    only_second = second - first
    return any(
        (one in only_first and other in only_second) or (other in only_first and one in only_second)
        for one, other in OVERLAPPING_SITES
    )
