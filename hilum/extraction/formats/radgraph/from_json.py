"""Read RadGraph JSON as annotated sentences."""

from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx

from hilum.errors import InputError
from hilum.extraction.formats.radgraph.annotated_sentences import annotated_sentences
from hilum.extraction.formats.radgraph.entity_labels import Category, Label, means_normal, parse_label
from hilum.extraction.formats.radgraph.report_records import report_records, text_and_entities
from hilum.extraction.formats.radgraph.tokens import rejoined
from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Relation
from hilum.ontology import Linker
from hilum.reports.parsing.sentence_ends import Span


class _Annotation(NamedTuple):
    """One of RadGraph's entities."""

    start: int  # characters into the report
    end: int  # exclusive
    label: Label


class _Link(NamedTuple):
    """One of RadGraph's relations."""

    source: _Annotation
    name: str
    target: _Annotation


_Pairs = set[tuple[_Annotation, _Annotation]]  # an annotation, and one that it says something about


def read_radgraph(path: Path, linker: Linker) -> list[list[Extraction]]:
    """The annotated sentences of each report."""
    reports = []
    for name, record in report_records(path):
        try:
            spaced_text, records = text_and_entities(record)
            text, token_spans = rejoined(spaced_text)
            annotations, links = _parse_records(records, token_spans)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(
                f"{path}, {name}, is not RadGraph JSON. Each report needs its 'text', and 'entities' with a label "
                "(such as OBS-DP or Observation::definitely present), word offsets and relations."
            ) from error
        reports.append(_report_sentences(text, annotations, links, linker))
    return reports


def _parse_records(records: dict[str, Any], token_spans: list[Span]) -> tuple[list[_Annotation], list[_Link]]:
    spans = dict(enumerate(token_spans))  # not a list, which would accept a negative offset
    annotations = {}
    for key, record in records.items():
        start, _ = spans[record["start_ix"]]
        _, end = spans[record["end_ix"]]
        if end <= start:
            raise ValueError("An entity ends before it starts.")
        annotations[key] = _Annotation(start, end, parse_label(record["label"]))
    links = []
    for key, record in records.items():
        for name, target in record.get("relations", ()):
            links.append(_Link(annotations[key], name, annotations[str(target)]))
    return list(annotations.values()), links


def _report_sentences(
    text: str, annotations: list[_Annotation], links: list[_Link], linker: Linker
) -> list[Extraction]:
    modifying: nx.DiGraph[_Annotation] = nx.DiGraph()
    modifying.add_nodes_from(annotations)
    modifying.add_edges_from((link.source, link.target) for link in links if link.name == "modify")
    pairs = _unchained_pairs(links, modifying)
    describing = {source for source, target in pairs if target.label.category is Category.OBSERVATION}
    entities = {}
    for annotation in _without_overlaps(annotations):
        if annotation.label.category is Category.MEASUREMENT and annotation not in describing:
            continue  # hilum has a size only as the adjective of a feature
        modified = modifying.successors(annotation)
        modifies_observation = any(other.label.category is not Category.ANATOMY for other in modified)
        entities[annotation] = _as_entity(text, annotation, modifies_observation, linker)
    sentences = annotated_sentences(text, [(annotation.start, annotation.end) for annotation in annotations])
    return [_sentence_at(text, start, end, entities, pairs) for start, end in sentences]


def _without_overlaps(annotations: list[_Annotation]) -> list[_Annotation]:
    """From left to right. Of two that overlap, the one that starts first is kept, or else the longer."""
    kept: list[_Annotation] = []
    for annotation in sorted(annotations, key=lambda annotation: (annotation.start, -annotation.end)):
        if not kept or kept[-1].end <= annotation.start:
            kept.append(annotation)
    return kept


def _as_entity(text: str, annotation: _Annotation, modifies_observation: bool, linker: Linker) -> Entity:
    start, end, (category, certainty) = annotation
    phrase = text[start:end]
    if category is Category.ANATOMY:
        terms = linker.lexicon.concepts_in(phrase)
        is_side = any(not linker.sides.isdisjoint(concepts) for concepts in terms)
        return Entity(EntityType.LOCATION if is_side else EntityType.ANATOMY, start, end)
    if modifies_observation or category is Category.MEASUREMENT:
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
