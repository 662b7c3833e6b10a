"""Sentences in, entities and relations out, by the BERT or by the lexicon."""

from collections.abc import Callable, Iterable
from pathlib import Path

from hilum.errors import InputError, did_you_mean
from hilum.extraction.lexicon import LexiconExtractor
from hilum.extraction.model_files import SHIPPED_MODEL
from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Extractor, Relation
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
_SENTENCES_A_STEP = 1_000


def check_extractor(name: str) -> None:
    if name not in _EXTRACTORS:
        raise InputError(f"'{name}' is no extractor. Choose bert or lexicon.{did_you_mean(name, _EXTRACTORS)}")


def make_extractor(name: str, linker: Linker, model: Path | None = None) -> Extractor:
    check_extractor(name)
    if name == "bert":
        from hilum.extraction.bert import BertExtractor

        return BertExtractor(linker, model or SHIPPED_MODEL)
    if model:
        raise InputError("The lexicon extractor uses no model. Leave out --model, or choose --extractor bert.")
    return LexiconExtractor(linker)


def extract_in_steps(
    extractor: Extractor, sentences: Iterable[str], on_progress: Callable[[float], None]
) -> dict[str, Extraction]:
    """Extract each different sentence once, telling `on_progress` the share that is done."""
    unique = sorted(set(sentences), key=lambda sentence: (len(sentence), sentence))
    found: dict[str, Extraction] = {}
    for first in range(0, len(unique), _SENTENCES_A_STEP):
        step = unique[first : first + _SENTENCES_A_STEP]
        found.update(zip(step, extractor.extract(step), strict=True))
        on_progress(sum(map(len, found)) / sum(map(len, unique)))
    return found
