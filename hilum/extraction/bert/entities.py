"""A sentence's spans, and the network's decisions about them, as entities and relations."""

from hilum.extraction.bert.decisions import Decisions
from hilum.extraction.bert.spans import Span
from hilum.extraction.records import NEED_A_FEATURE, Certainty, Entity, EntityType, Extraction, Relation
from hilum.extraction.rules.cues import Cues
from hilum.ontology import Scan

_CERTAINTIES = list(Certainty)
# Looked up once, since a member of an enum is slow to reach.
_FEATURE = EntityType.FEATURE
_HYPOTHETICAL = Certainty.HYPOTHETICAL


def extraction_from(scan: Scan, spans: list[Span], decisions: Decisions) -> Extraction:
    """A span that describes no feature is left out, unless the network tagged it as a place or as advice."""
    sources = {source for source, _ in decisions.relations}
    entities: list[Entity] = []
    entity_of_span = {}
    for position, span in enumerate(spans):
        first, stop, entity_type, from_lexicon = span
        certainty = None
        if entity_type is _FEATURE:
            predicted = _CERTAINTIES[decisions.certainties[position]]
            certainty = _checked_certainty(scan, spans, span, predicted)
        elif position not in sources and (from_lexicon or entity_type in NEED_A_FEATURE):
            continue
        start = scan.edges[2 * first]  # each word has two edges
        end = scan.edges[2 * stop - 1]
        entity_of_span[position] = len(entities)
        entities.append(Entity(entity_type, start, end, certainty))
    relations = [Relation(entity_of_span[source], entity_of_span[feature]) for source, feature in decisions.relations]
    return Extraction(scan.text, tuple(entities), tuple(relations), decisions.margin)


def _checked_certainty(scan: Scan, spans: list[Span], feature: Span, predicted: Certainty) -> Certainty:
    """The cues settle whether a feature is hypothetical where the network is known to be weak."""
    if not feature.from_lexicon and predicted is not _HYPOTHETICAL:
        return predicted
    cues = Cues([word.lower() for word in scan.words])
    words = range(feature.first, feature.stop)
    all_features = [range(span.first, span.stop) for span in spans if span.type is _FEATURE]
    cued = cues.certainty(words, all_features, openers=set())
    if feature.from_lexicon and cued is _HYPOTHETICAL:  # it learnt certainty only for what it calls a feature
        return cued
    if predicted is _HYPOTHETICAL and cues.shown_on_this_film(words):  # it takes any past tense for an earlier film's
        return cued
    return predicted
