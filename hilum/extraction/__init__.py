"""Sentences in, entities and relations out, by the BERT or by the lexicon."""

from pathlib import Path

from hilum.errors import InputError, did_you_mean
from hilum.extraction.lexicon import LexiconExtractor
from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Extractor, Relation
from hilum.extraction.sentences import split_sentences
from hilum.ontology import Linker

__all__ = [
    "Certainty",
    "Entity",
    "EntityType",
    "Extraction",
    "Extractor",
    "Relation",
    "make_extractor",
    "split_sentences",
]


def make_extractor(name: str, linker: Linker, model: Path | None = None) -> Extractor:
    if name == "bert":
        from hilum.extraction.bert import SHIPPED_MODEL, BertExtractor

        return BertExtractor(linker, model or SHIPPED_MODEL)
    if name != "lexicon":
        raise InputError(f"'{name}' is no extractor. Choose bert or lexicon.{did_you_mean(name, ['bert', 'lexicon'])}")
    if model:
        raise InputError("The lexicon extractor uses no model. Leave out --model, or choose --extractor bert.")
    return LexiconExtractor(linker)
