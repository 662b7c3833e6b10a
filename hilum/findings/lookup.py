"""The concepts that phrases name, in the order in which they are written."""

from collections.abc import Iterable

from hilum.ontology import Concept, Kind, Linker


def concepts_in(phrases: Iterable[str], linker: Linker) -> list[Concept]:
    """All that the phrases' terms can mean."""
    terms = [term for phrase in phrases for term in linker.lexicon.concepts_in(phrase)]
    return [concept for term in terms for concept in term]


def sites_in(phrases: Iterable[str], linker: Linker) -> list[Concept]:
    return [concept for concept in concepts_in(phrases, linker) if concept.kind is Kind.ANATOMY]
