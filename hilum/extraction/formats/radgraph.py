"""RadGraph's JSON (Jain et al., NeurIPS 2021 Datasets and Benchmarks), in and out.

RadGraph has two entity types where hilum has four, chains its relations where hilum ties each to a feature, and
calls "normal" a present observation where hilum calls it an absent abnormality.
"""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx

from hilum.errors import InputError
from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Relation
from hilum.extraction.sentences import split_sentences
from hilum.files import read_text, replacing
from hilum.ontology import WORD, Linker

_ANATOMY = "ANAT-DP"
_CERTAINTY = {"OBS-DP": Certainty.PRESENT, "OBS-U": Certainty.UNCERTAIN, "OBS-DA": Certainty.ABSENT}
_LABEL = {certainty: label for label, certainty in _CERTAINTY.items()}
_PLACES = (EntityType.ANATOMY, EntityType.LOCATION)


class _Annotated(NamedTuple):
    start: int
    end: int
    label: str


def write_radgraph(reports: Mapping[str, Sequence[Extraction]], path: Path, linker: Linker) -> None:
    content = {report_id: _to_radgraph(sentences, linker) for report_id, sentences in reports.items()}
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def _means_normal(words: str, linker: Linker) -> bool:
    return any(linker.ontology.has_flag(head, "denies") for head in linker.read(words, ())[0])


def _to_radgraph(sentences: Sequence[Extraction], linker: Linker) -> dict[str, object]:
    words: list[str] = []
    entities: dict[str, dict[str, Any]] = {}
    for sentence in sentences:
        keys: dict[int, str] = {}
        real = {n for n, entity in enumerate(sentence.entities) if entity.certainty in _LABEL}
        relations = [(source, feature) for source, feature in sentence.relations if feature in real]
        for n, entity in enumerate(sentence.entities):
            describes = entity.type is EntityType.ADJECTIVE and any(source == n for source, _ in relations)
            if n in real or describes or entity.type in _PLACES:
                own, first = (
                    WORD.findall(sentence.words_of(n)),
                    len(words) + len(WORD.findall(sentence.text[: entity.start])),
                )
                certainty = entity.certainty or Certainty.PRESENT
                if certainty is Certainty.ABSENT and _means_normal(sentence.words_of(n), linker):
                    certainty = Certainty.PRESENT
                keys[n] = str(len(entities) + 1)
                entities[keys[n]] = {
                    "tokens": " ".join(own),
                    "label": _ANATOMY if entity.type in _PLACES else _LABEL[certainty],
                    "start_ix": first,
                    "end_ix": first + len(own) - 1,
                    "relations": [],
                }
        for source, feature in (pair for pair in relations if pair[0] in keys):
            type_ = sentence.entities[source].type
            if type_ in _PLACES:
                entities[keys[feature]]["relations"].append(["located_at", keys[source]])
            else:
                name = "modify" if type_ is EntityType.ADJECTIVE else "suggestive_of"
                entities[keys[source]]["relations"].append([name, keys[feature]])
        words += WORD.findall(sentence.text)
    return {"text": " ".join(words), "entities": entities}


def read_radgraph(path: Path, linker: Linker) -> list[list[Extraction]]:
    """The annotated sentences of each report."""
    text, key, reports = read_text(path), None, []
    try:
        for key, report in json.loads(text).items():  # noqa: B007 (the error names the key)
            reports.append(_from_radgraph(report["text"], report.get("labeler_1", report)["entities"], linker))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path}{f', report {key},' if key else ''} is not RadGraph JSON. Each report needs its 'text', and "
            f"'entities' with a label ({_ANATOMY}, {', '.join(_CERTAINTY)}), word offsets and relations."
        ) from error
    return reports


def _from_radgraph(text: str, annotations: dict[str, Any], linker: Linker) -> list[Extraction]:
    words = dict(enumerate(word.span() for word in re.finditer(r"\S+", text)))
    found = {
        key: _Annotated(words[own["start_ix"]][0], words[own["end_ix"]][1], own["label"])
        for key, own in annotations.items()
    }
    links = [(found[key], name, found[to]) for key, own in annotations.items() for name, to in own.get("relations", ())]
    modifying: nx.DiGraph[_Annotated] = nx.DiGraph([(one, other) for one, name, other in links if name == "modify"])
    modifying.add_nodes_from(found.values())

    def entity(own: _Annotated) -> Entity:
        phrase = text[own.start : own.end]
        if own.label == _ANATOMY:
            terms = linker.lexicon.concepts_in(phrase)
            is_side = any(concept in linker.sides for term in terms for concept in term)
            return Entity(EntityType.LOCATION if is_side else EntityType.ANATOMY, own.start, own.end)
        certainty = _CERTAINTY[own.label]
        if any(other.label != _ANATOMY for other in modifying.successors(own)):
            return Entity(EntityType.ADJECTIVE, own.start, own.end)
        denies = certainty is Certainty.PRESENT and _means_normal(phrase, linker)
        return Entity(EntityType.FEATURE, own.start, own.end, Certainty.ABSENT if denies else certainty)

    entities = {own: entity(own) for own in sorted(found.values())}
    pairs = {(one, other) for one, name, other in links if name == "suggestive_of"}
    for one, name, other in links:
        if name == "located_at":
            place = {other, *nx.ancestors(modifying, other), *nx.descendants(modifying, other)}
            pairs |= {(part, feature) for part in place for feature in {one, *nx.descendants(modifying, one)}}
    pairs |= {(part, own) for own in entities for part in nx.ancestors(modifying, own)}

    sentences = []
    for start, end in split_sentences(text):
        inside = [own for own in entities if start <= own.start < own.end <= end]
        relations = sorted(
            Relation(inside.index(source), inside.index(feature))
            for source, feature in pairs
            if source != feature and source in inside and feature in inside and entities[feature].certainty
        )
        shifted = tuple(entities[own]._replace(start=own.start - start, end=own.end - start) for own in inside)
        sentences.append(Extraction(text[start:end], shifted, tuple(relations)))
    return sentences
