"""Sentences in, entities and relations out, by the BERT or by the lexicon."""

from collections.abc import Iterable
from pathlib import Path

from hilum.errors import InputError, did_you_mean
from hilum.extraction.bert.model_files import SHIPPED_MODEL, check_model
from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Extractor, Relation
from hilum.extraction.rules.extractor import LexiconExtractor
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
]
_EXTRACTORS = ("bert", "lexicon")
_SENTENCES_PER_STEP = 10_000


def check_extractor(name: str, model: Path | None = None) -> None:
    """Raise an InputError unless `make_extractor` can take this name and model folder. Loads no network."""
    if name not in _EXTRACTORS:
        raise InputError(f"Unknown extractor '{name}'. Choose bert or lexicon.{did_you_mean(name, _EXTRACTORS)}")
    if model and name != "bert":
        raise InputError("The lexicon extractor uses no model. Leave out --model, or choose --extractor bert.")
    if model:
        check_model(model)


def make_extractor(name: str, linker: Linker, model: Path | None = None, threads: int = 0) -> Extractor:
    """The extractor of this name, "bert" or "lexicon".

    Args:
        model: The BERT's folder, by default the shipped one.
        threads: How many threads the BERT uses. 0 chooses by the machine's cores.
    """
    check_extractor(name, model)
    if name == "bert":
        from hilum.extraction.bert.extractor import BertExtractor

        return BertExtractor(linker, model or SHIPPED_MODEL, threads=threads)
    return LexiconExtractor(linker)


def extract_in_steps(extractor: Extractor, sentences: Iterable[str]) -> dict[str, Extraction]:
    """Extract each different sentence once, those of like length together. The result is keyed by sentence."""
    unique = sorted(set(sentences), key=len)
    extractions = {}
    for first in range(0, len(unique), _SENTENCES_PER_STEP):
        for extraction in extractor.extract(unique[first : first + _SENTENCES_PER_STEP]):
            extractions[extraction.text] = extraction
    return extractions
