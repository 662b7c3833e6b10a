"""A sentence's spans, and the network's decisions about them, as entities and relations."""

from hilum.extraction.bert.decisions import Decisions
from hilum.extraction.bert.spans import Span
from hilum.extraction.records import NEED_A_FEATURE, Certainty, Entity, EntityType, Extraction, Relation
from hilum.ontology import Scan

_CERTAINTIES = list(Certainty)
# Looked up once, since a member of an enum is slow to reach.
_FEATURE = EntityType.FEATURE


def extraction_from(scan: Scan, spans: list[Span], decisions: Decisions) -> Extraction:
    """A span that describes no feature is left out, unless the network tagged it as a place or as advice."""
    sources = {source for source, _ in decisions.relations}
    entities: list[Entity] = []
    entity_of_span = {}
    for position, span in enumerate(spans):
        first, stop, entity_type, from_lexicon = span
        certainty = None
        if entity_type is _FEATURE:
            certainty = _CERTAINTIES[decisions.certainties[position]]
        elif position not in sources and (from_lexicon or entity_type in NEED_A_FEATURE):
            continue
        start = scan.edges[2 * first]  # each word has two edges
        end = scan.edges[2 * stop - 1]
        entity_of_span[position] = len(entities)
        entities.append(Entity(entity_type, start, end, certainty))
    relations = [Relation(entity_of_span[source], entity_of_span[feature]) for source, feature in decisions.relations]
    return Extraction(scan.text, tuple(entities), tuple(relations), decisions.margin)
