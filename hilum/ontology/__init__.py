"""Hierarchies and terms in SKOS Turtle, the changes that reviewers make to them, and linking spans of text to them."""

from hilum.ontology.changes import Action, Change, apply_changes
from hilum.ontology.composition import Link
from hilum.ontology.concepts import UNCLASSIFIED, Concept, Kind, Ontology, Pattern
from hilum.ontology.lexicon import Lexicon, Match, Scan
from hilum.ontology.linking import Linker
from hilum.ontology.namespaces import HL, iri
from hilum.ontology.sizes import is_bound, size_in_mm, sizes_in
from hilum.ontology.turtle import SHIPPED, as_turtle, load_ontology

__all__ = [
    "HL",
    "SHIPPED",
    "UNCLASSIFIED",
    "Action",
    "Change",
    "Concept",
    "Kind",
    "Lexicon",
    "Link",
    "Linker",
    "Match",
    "Ontology",
    "Pattern",
    "Scan",
    "apply_changes",
    "as_turtle",
    "iri",
    "is_bound",
    "load_ontology",
    "size_in_mm",
    "sizes_in",
]
