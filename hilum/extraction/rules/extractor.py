"""The lexicon extractor, after Wu et al. (2020): terms, cues before and after, and anatomy as context."""

from collections.abc import Sequence

from hilum.extraction.records import NEED_A_FEATURE, Entity, EntityType, Extraction, Relation
from hilum.extraction.rules.attachment import Attachments, attach, suggestions
from hilum.extraction.rules.certainties import certainties_of
from hilum.extraction.rules.features import candidate_features, forms_disorder
from hilum.extraction.rules.terms import ParsedSentence, Term, parse_sentence
from hilum.ontology import Linker

# Looked up once, since a member of an enum is slow to reach.
_FEATURE = EntityType.FEATURE


class LexiconExtractor:
    """Reads sentences by rules alone, with no model."""

    def __init__(self, linker: Linker) -> None:
        self._linker = linker

    def extract(self, sentences: Sequence[str]) -> list[Extraction]:
        """One extraction a sentence, which depends on that sentence alone."""
        return [self._extract_sentence(text) for text in sentences]

    def fingerprint(self, sentence: str) -> None:
        """None, since any change to the ontology may change what the rules find."""
        return

    def _extract_sentence(self, text: str) -> Extraction:
        sentence = parse_sentence(text, self._linker)
        candidates = candidate_features(sentence)
        attachments = attach(sentence, candidates)
        # A word such as "enlarged" is a feature only where it forms a disorder; the rest then attach anew.
        features = [term for term in candidates if forms_disorder(sentence, term, attachments, self._linker)]
        if len(features) < len(candidates):
            attachments = attach(sentence, features)
        return _as_extraction(sentence, features, attachments)


def _as_extraction(sentence: ParsedSentence, features: list[Term], attachments: Attachments) -> Extraction:
    """Anatomy, locations and advice are always entities, but anything else only if it describes a feature."""
    certainties = certainties_of(sentence, features)
    entities: list[Entity] = []
    position_of = {}
    for term in sentence.terms:
        if term in certainties:
            entity_type = _FEATURE
        elif term in attachments and (attachments[term] or term.traits.as_context not in NEED_A_FEATURE):
            entity_type = term.traits.as_context
        else:
            continue
        start = sentence.edges[2 * term.first]  # each word has two edges
        end = sentence.edges[2 * term.stop - 1]
        position_of[term] = len(entities)
        entities.append(Entity(entity_type, start, end, certainties.get(term)))

    relations = []
    for term, described in attachments.items():
        for feature in described:
            relations.append(Relation(position_of[term], position_of[feature]))
    for source, feature in suggestions(sentence, features):
        relations.append(Relation(position_of[source], position_of[feature]))
    return Extraction(sentence.text, tuple(entities), tuple(sorted(relations)))
