"""Read RadGraph JSON as annotated sentences."""

import json
import re
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx

from hilum.errors import InputError
from hilum.extraction.formats.radgraph.entity_labels import ANATOMY_LABEL, CERTAINTY_OF_LABEL, means_normal
from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Relation
from hilum.files import read_text
from hilum.ontology import Linker
from hilum.reports.parsing.sentence_ends import split_sentences


class _Annotation(NamedTuple):
    """One of RadGraph's entities."""

    start: int  # characters into the report
    end: int  # exclusive
    label: str


class _Link(NamedTuple):
    """One of RadGraph's relations."""

    source: _Annotation
    name: str
    target: _Annotation


_Pairs = set[tuple[_Annotation, _Annotation]]  # an annotation, and one that it says something about


def read_radgraph(path: Path, linker: Linker) -> list[list[Extraction]]:
    """The annotated sentences of each report."""
    content = read_text(path)
    where = str(path)
    reports = []
    try:
        for report_id, report in json.loads(content).items():
            where = f"{path}, report {report_id}," if report_id else str(path)
            annotated = report.get("labeler_1", report)  # where several people annotated it, the first
            reports.append(_report_sentences(report["text"], annotated["entities"], linker))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        labels = ", ".join([ANATOMY_LABEL, *CERTAINTY_OF_LABEL])
        raise InputError(
            f"{where} is not RadGraph JSON. Each report needs its 'text', and "
            f"'entities' with a label ({labels}), word offsets and relations."
        ) from error
    return reports


def _report_sentences(text: str, records: dict[str, Any], linker: Linker) -> list[Extraction]:
    annotations, links = _parse_records(text, records)
    modifying: nx.DiGraph[_Annotation] = nx.DiGraph()
    modifying.add_nodes_from(annotations)
    modifying.add_edges_from((link.source, link.target) for link in links if link.name == "modify")
    entities = {}
    for annotation in sorted(annotations):
        modifies_observation = any(other.label != ANATOMY_LABEL for other in modifying.successors(annotation))
        entities[annotation] = _as_entity(text, annotation, modifies_observation, linker)
    pairs = _unchained_pairs(links, modifying)
    return [_sentence_at(text, start, end, entities, pairs) for start, end in split_sentences(text, 0, len(text))]


def _parse_records(text: str, records: dict[str, Any]) -> tuple[list[_Annotation], list[_Link]]:
    words = dict(enumerate(re.finditer(r"\S+", text)))  # not a list, which would accept a negative offset
    annotations = {}
    for key, record in records.items():
        start = words[record["start_ix"]].start()
        end = words[record["end_ix"]].end()
        annotations[key] = _Annotation(start, end, record["label"])
    links = []
    for key, record in records.items():
        for name, target in record.get("relations", ()):
            links.append(_Link(annotations[key], name, annotations[target]))
    return list(annotations.values()), links


def _as_entity(text: str, annotation: _Annotation, modifies_observation: bool, linker: Linker) -> Entity:
    start, end, label = annotation
    phrase = text[start:end]
    if label == ANATOMY_LABEL:
        terms = linker.lexicon.concepts_in(phrase)
        is_side = any(not linker.sides.isdisjoint(concepts) for concepts in terms)
        return Entity(EntityType.LOCATION if is_side else EntityType.ANATOMY, start, end)
    certainty = CERTAINTY_OF_LABEL[label]  # which refuses an unknown label, an adjective's too
    if modifies_observation:
        return Entity(EntityType.ADJECTIVE, start, end)
    if certainty is Certainty.PRESENT and means_normal(phrase, linker):
        certainty = Certainty.ABSENT
    return Entity(EntityType.FEATURE, start, end, certainty)


def _unchained_pairs(links: list[_Link], modifying: "nx.DiGraph[_Annotation]") -> _Pairs:
    """Follow RadGraph's chains, so that in "left pleural effusion" the side is tied to the effusion itself."""
    pairs = set()
    for source, name, target in links:
        if name == "suggestive_of":
            pairs.add((source, target))
        elif name == "located_at":
            places = {target} | nx.ancestors(modifying, target) | nx.descendants(modifying, target)
            observations = {source} | nx.descendants(modifying, source)
            pairs.update(product(places, observations))
    for annotation in modifying:
        for modifier in nx.ancestors(modifying, annotation):
            pairs.add((modifier, annotation))
    return pairs


def _sentence_at(text: str, start: int, end: int, entities: dict[_Annotation, Entity], pairs: _Pairs) -> Extraction:
    """One sentence of the report, with what lies wholly inside it, and offsets from its own start."""
    shifted: list[Entity] = []
    position_of = {}
    for annotation, entity in entities.items():
        if start <= entity.start < entity.end <= end:
            position_of[annotation] = len(shifted)
            shifted.append(entity._replace(start=entity.start - start, end=entity.end - start))
    relations = []
    for source, target in pairs:
        both_inside = source in position_of and target in position_of
        if both_inside and source != target and entities[target].certainty:
            relations.append(Relation(position_of[source], position_of[target]))
    return Extraction(text[start:end], tuple(shifted), tuple(sorted(relations)))
