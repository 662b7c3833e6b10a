"""A report as HTML: without the markup that it was stored in, and with its entities marked."""

from html import escape
from typing import NamedTuple

from hilum.extraction import Entity
from hilum.reports.parsing.plain_text import PARAGRAPH, plain_text
from hilum.reports.parsing.records import Anchor, given_span
from hilum.review.session import Prefill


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

    def as_html(self, prefill: Prefill | None) -> str:
        pieces = []
        position = 0
        for stored_start, stored_end, opening, closing in sorted(_marks(prefill)) if prefill else ():
            start, end = given_span(self.anchors, stored_start, stored_end)
            start = max(start, position)
            pieces += [escape(self.text[position:start]), opening, escape(self.text[start:end]), closing]
            position = max(start, end)
        pieces.append(escape(self.text[position:]))
        html = "".join(pieces).replace(PARAGRAPH, "\n\n")
        return f'<div class="report">{html}</div>'


def _marks(prefill: Prefill) -> list[tuple[int, int, str, str]]:
    """Where each starts and ends in the stored text, and the tags that go around it."""
    marks = []
    for sentence, extraction in prefill.sentences:
        for entity in extraction.entities:
            marks.append((*sentence.place_of(entity.start, entity.end), *_tags_of(entity)))
    for sentence in prefill.set_aside:
        opening = f'<span class="aside" title="Not labelled: {sentence.role}">'
        marks.append((sentence.start, sentence.end, opening, "</span>"))
    return marks


def _tags_of(entity: Entity) -> tuple[str, str]:
    if entity.certainty:
        return f'<mark class="{entity.certainty}" title="{entity.certainty}">', "</mark>"
    return "<u>", "</u>"
