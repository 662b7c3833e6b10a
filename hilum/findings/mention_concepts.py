"""What the words of a mention name, before it borrows anything from the findings around it."""

from typing import NamedTuple

from hilum.findings.attributes import Attributes
from hilum.findings.grouping import Phrases
from hilum.ontology import Kind, Linker
from hilum.ontology.concepts import Concepts


class MentionConcepts(NamedTuple):
    heads: Concepts
    context: Concepts
    refers_to: Concepts  # the kinds of finding that a word such as "it" or "tip" can stand for
    has_side: bool
    has_site: bool


def read_concepts(linker: Linker, attributes: Attributes, feature: str, phrases: Phrases) -> MentionConcepts:
    heads, stated = linker.read(feature, phrases)
    context = stated | {implied for head in heads for implied in head.implies}
    return MentionConcepts(
        heads=heads,
        context=context,
        refers_to=frozenset(target for head in heads for target in head.refers_to),
        has_side=attributes.side(stated) is not None,
        has_site=any(concept.kind is Kind.ANATOMY for concept in context),
    )
