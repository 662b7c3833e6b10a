"""Which sentences of a report its annotators looked at. RadGraph keeps the whole text, but annotates only a part."""

from collections.abc import Collection, Iterator

from hilum.reports.parsing.records import FILM_SECTIONS
from hilum.reports.parsing.segments import Segment, find_segments
from hilum.reports.parsing.sentence_ends import Span


def annotated_sentences(text: str, entities: Collection[Span]) -> list[Span]:
    """Those with an entity, and the others where having none can be believed.

    That is in a report with no headings, and in findings, an impression or an addendum that has an entity somewhere.
    """
    segments = find_segments(text, wraps=())
    has_headings = any(segment.headings for segment in segments)
    sentences = []
    for section, members in _sections(segments):
        spans = [(segment.start, segment.end) for segment in members]
        with_entities = [span for span in spans if any(_overlap(span, entity) for entity in entities)]
        is_wholly_annotated = not has_headings or (section in FILM_SECTIONS and bool(with_entities))
        sentences += spans if is_wholly_annotated else with_entities
    return [sentence for sentence in sentences if not any(_cuts(sentence, entity) for entity in entities)]


def _sections(segments: list[Segment]) -> Iterator[tuple[str, list[Segment]]]:
    section = ""
    members: list[Segment] = []
    for segment in segments:
        if segment.headings:
            yield section, members
            section = segment.headings[-1]
            members = []
        members.append(segment)
    yield section, members


def _overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def _cuts(sentence: Span, entity: Span) -> bool:
    """Whether only a part of the entity is in the sentence, where it would be learnt as no entity."""
    return _overlap(sentence, entity) and not (sentence[0] <= entity[0] and entity[1] <= sentence[1])
