"""A report as HTML: without the markup that it was stored in, and with its entities marked."""

from html import escape
from typing import NamedTuple

from hilum.extraction import Entity, Extraction
from hilum.reports.parsing import Status
from hilum.reports.parsing.plain_text import PARAGRAPH, plain_text
from hilum.reports.parsing.records import Anchor, given_span
from hilum.reports.parsing.statuses import CAUSES
from hilum.review.session import Prefill
from hilum.words import WORD


class ShownText(NamedTuple):
    text: str
    anchors: list[Anchor]  # from the text as it is stored to this one

    @classmethod
    def of(cls, stored: str) -> "ShownText":
        """A report that has no markup keeps its own spacing."""
        plain = plain_text(stored)
        if plain.text.split() == stored.split():
            return cls(stored, [(0, 0)])
        return cls(plain.text, [(given, position) for position, given in plain.anchors])

    def as_html(self, prefill: Prefill | None, *, with_places: bool = False) -> str:
        """`with_places` gives each entity, and each other word, its sentence and its place there."""
        pieces = []
        position = 0
        for stored_start, stored_end, opening, closing in sorted(_marks(prefill, with_places)) if prefill else ():
            start, end = given_span(self.anchors, stored_start, stored_end)
            start = max(start, position)
            pieces += [escape(self.text[position:start]), opening, escape(self.text[start:end]), closing]
            position = max(start, end)
        pieces.append(escape(self.text[position:]))
        html = "".join(pieces).replace(PARAGRAPH, "\n\n")
        return f'<div class="report">{html}</div>'


def why_not_read(status: Status) -> str | None:
    if status is Status.READ:
        return None
    if status is Status.OTHER_EXAM:
        return f"{CAUSES[status]}. hilum gives this report no labels, and leaves it out of training."
    return f"hilum gave this report no labels. {CAUSES[status]}."


def relations_of(prefill: Prefill) -> list[tuple[str, str]]:
    """Each feature that other entities describe or suggest, and their words."""
    relations = []
    for _, extraction in prefill.sentences:
        for position in range(len(extraction.entities)):
            sources = [relation.source for relation in extraction.relations if relation.feature == position]
            if sources:
                descriptions = ", ".join(_describe_source(extraction, source) for source in sources)
                relations.append((extraction.words_of(position), descriptions))
    return relations


def _describe_source(extraction: Extraction, position: int) -> str:
    words = extraction.words_of(position)
    is_feature = extraction.entities[position].certainty is not None
    return f"suggested by {words}" if is_feature else words


def _marks(prefill: Prefill, with_places: bool) -> list[tuple[int, int, str, str]]:
    """Where each starts and ends in the stored text, and the tags that go around it."""
    marks = []
    for number, (sentence, extraction) in enumerate(prefill.sentences):
        for position, entity in enumerate(extraction.entities):
            attributes = _place(number, entity.start, entity.end) + _kind(extraction, position) if with_places else ""
            marks.append((*sentence.place_of(entity.start, entity.end), *_tags_of(entity, attributes)))
        for start, end in _unmarked_words(extraction) if with_places else ():
            marks.append((*sentence.place_of(start, end), f"<span{_place(number, start, end)}>", "</span>"))
    for sentence in prefill.set_aside:
        opening = f'<span class="aside" title="Not labelled: {sentence.role}">'
        marks.append((sentence.start, sentence.end, opening, "</span>"))
    return marks


def _unmarked_words(extraction: Extraction) -> list[tuple[int, int]]:
    marked = {character for entity in extraction.entities for character in range(entity.start, entity.end)}
    words = [word for word in WORD.finditer(extraction.text) if word[0][0].isalnum()]
    return [word.span() for word in words if word.start() not in marked]


def _place(sentence_number: int, start: int, end: int) -> str:
    return f' data-sentence="{sentence_number}" data-start="{start}" data-end="{end}"'


def _kind(extraction: Extraction, position: int) -> str:
    """With the start of each feature that the entity describes or suggests."""
    entity = extraction.entities[position]
    features = [extraction.entities[each.feature] for each in extraction.relations if each.source == position]
    about = " ".join(str(feature.start) for feature in features)
    return f' data-kind="{entity.certainty or entity.type}" data-about="{about}"'


def _tags_of(entity: Entity, attributes: str) -> tuple[str, str]:
    if entity.certainty:
        return f'<mark class="{entity.certainty}" title="{entity.certainty}"{attributes}>', "</mark>"
    return f"<u{attributes}>", "</u>"
