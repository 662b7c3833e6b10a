"""Sentences in, entities and relations out, by the BERT or by the lexicon."""

from collections.abc import Iterable
from pathlib import Path

from hilum.errors import InputError, did_you_mean
from hilum.extraction.bert.model_files import SHIPPED_MODEL, check_model
from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Extractor, Relation
from hilum.extraction.rules.extractor import LexiconExtractor
from hilum.extraction.sentences import split_sentences
from hilum.ontology import Linker

__all__ = [
    "SHIPPED_MODEL",
    "Certainty",
    "Entity",
    "EntityType",
    "Extraction",
    "Extractor",
    "Relation",
    "check_extractor",
    "extract_in_steps",
    "make_extractor",
    "split_sentences",
]
_EXTRACTORS = ("bert", "lexicon")
_SENTENCES_A_STEP = 10_000


def check_extractor(name: str, model: Path | None = None) -> None:
    if name not in _EXTRACTORS:
        raise InputError(f"'{name}' is no extractor. Choose bert or lexicon.{did_you_mean(name, _EXTRACTORS)}")
    if model and name != "bert":
        raise InputError("The lexicon extractor uses no model. Leave out --model, or choose --extractor bert.")
    if model:
        check_model(model)


def make_extractor(name: str, linker: Linker, model: Path | None = None, threads: int = 0) -> Extractor:
    check_extractor(name, model)
    if name == "bert":
        from hilum.extraction.bert.extractor import BertExtractor

        return BertExtractor(linker, model or SHIPPED_MODEL, threads=threads)
    return LexiconExtractor(linker)


def extract_in_steps(extractor: Extractor, sentences: Iterable[str]) -> dict[str, Extraction]:
    """Extract each different sentence once, those of like length together."""
    unique = sorted(set(sentences), key=len)
    steps = (unique[first : first + _SENTENCES_A_STEP] for first in range(0, len(unique), _SENTENCES_A_STEP))
    return {found.text: found for step in steps for found in extractor.extract(step)}
