"""Write extractions as RadGraph JSON."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hilum.extraction.formats.radgraph.entity_labels import ANATOMY_LABEL, LABEL_OF_CERTAINTY, means_normal
from hilum.extraction.records import Certainty, EntityType, Extraction
from hilum.files import replacing
from hilum.ontology import Linker
from hilum.words import WORD

_PLACES = (EntityType.ANATOMY, EntityType.LOCATION)


def write_radgraph(reports: Mapping[str, Sequence[Extraction]], path: Path, linker: Linker) -> None:
    """Write each report's sentences under its id. Hypothetical features have no label there, and are left out."""
    content = {report_id: _report_json(sentences, linker) for report_id, sentences in reports.items()}
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def _report_json(sentences: Sequence[Extraction], linker: Linker) -> dict[str, object]:
    words: list[str] = []
    entities: dict[str, dict[str, Any]] = {}
    for sentence in sentences:
        key_of_position = {}
        for position in _written_positions(sentence):
            key = str(len(entities) + 1)
            key_of_position[position] = key
            entities[key] = _entity_json(sentence, position, len(words), linker)
        for source, feature in sentence.relations:
            if source in key_of_position and feature in key_of_position:
                source_type = sentence.entities[source].type
                _add_relation(entities, source_type, key_of_position[source], key_of_position[feature])
        words += WORD.findall(sentence.text)
    return {"text": " ".join(words), "entities": entities}


def _written_positions(sentence: Extraction) -> list[int]:
    """Those of every place, of the features that have a label, and of the adjectives of those features."""
    features = {position for position, entity in enumerate(sentence.entities) if entity.certainty in LABEL_OF_CERTAINTY}
    sources = {source for source, feature in sentence.relations if feature in features}
    positions = []
    for position, entity in enumerate(sentence.entities):
        describes_a_feature = entity.type is EntityType.ADJECTIVE and position in sources
        if position in features or describes_a_feature or entity.type in _PLACES:
            positions.append(position)
    return positions


def _entity_json(sentence: Extraction, position: int, words_before_sentence: int, linker: Linker) -> dict[str, Any]:
    entity = sentence.entities[position]
    phrase = sentence.words_of(position)
    tokens = WORD.findall(phrase)
    first = words_before_sentence + len(WORD.findall(sentence.text[: entity.start]))
    certainty = entity.certainty or Certainty.PRESENT
    if certainty is Certainty.ABSENT and means_normal(phrase, linker):
        certainty = Certainty.PRESENT
    return {
        "tokens": " ".join(tokens),
        "label": ANATOMY_LABEL if entity.type in _PLACES else LABEL_OF_CERTAINTY[certainty],
        "start_ix": first,
        "end_ix": first + len(tokens) - 1,
        "relations": [],
    }


def _add_relation(entities: dict[str, dict[str, Any]], source_type: EntityType, source: str, feature: str) -> None:
    if source_type in _PLACES:
        entities[feature]["relations"].append(["located_at", source])
    elif source_type is EntityType.ADJECTIVE:
        entities[source]["relations"].append(["modify", feature])
    else:
        entities[source]["relations"].append(["suggestive_of", feature])
