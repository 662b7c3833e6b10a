"""Hierarchies and terms in SKOS Turtle, and linking spans of text to them."""

from hilum.ontology.concepts import Concept, Kind, Ontology, Pattern
from hilum.ontology.lexicon import Lexicon, Match, Scan
from hilum.ontology.linking import Link, Linker
from hilum.ontology.sizes import size_in_mm, sizes_in
from hilum.ontology.turtle import HL, SHIPPED, as_turtle, iri, load_ontology
from hilum.ontology.words import WORD

__all__ = [
    "HL",
    "SHIPPED",
    "WORD",
    "Concept",
    "Kind",
    "Lexicon",
    "Link",
    "Linker",
    "Match",
    "Ontology",
    "Pattern",
    "Scan",
    "as_turtle",
    "iri",
    "load_ontology",
    "size_in_mm",
    "sizes_in",
]
