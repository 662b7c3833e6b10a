"""A case as its readers see it: the radiograph, or the report with whatever the task shows of its findings."""

from html import escape

import streamlit as st

from hilum.extraction import Certainty, Entity, Extraction
from hilum.labeling_ui.widgets.image_viewer import draw_images
from hilum.review import Case
from hilum.review.session import Prefill

_LEGEND = " ".join(f'<mark class="{certainty}">{certainty}</mark>' for certainty in Certainty)


def draw_case(case: Case, key: str) -> None:
    if case.text is None:
        draw_images(case.images, key)
    elif case.prefill is None:
        st.html(f'<div class="report">{escape(case.text)}</div>')
    else:
        st.html(f'<div class="report">{_with_entities_marked(case.text, case.prefill)}</div>')
        _draw_relations(case.prefill)


def _with_entities_marked(text: str, prefill: Prefill) -> str:
    pieces = []
    position = 0
    for sentence, extraction in prefill.sentences:
        for entity in extraction.entities:
            start, end = sentence.place_of(entity.start, entity.end)
            pieces.append(escape(text[position:start]))
            pieces.append(_marked(text[start:end], entity))
            position = end
    pieces.append(escape(text[position:]))
    return "".join(pieces)


def _marked(words: str, entity: Entity) -> str:
    if entity.certainty:
        return f'<mark class="{entity.certainty}" title="{entity.certainty}">{escape(words)}</mark>'
    return f"<u>{escape(words)}</u>"


def _draw_relations(prefill: Prefill) -> None:
    lines = []
    for _, extraction in prefill.sentences:
        lines += _relation_lines(extraction)
    st.html(f'<div class="relations"><p>{_LEGEND} <u>site, side or adjective</u></p>{"".join(lines)}</div>')


def _relation_lines(extraction: Extraction) -> list[str]:
    """A line of HTML for each feature that other entities describe or suggest."""
    lines = []
    for position, entity in enumerate(extraction.entities):
        sources = [relation.source for relation in extraction.relations if relation.feature == position]
        if sources:
            feature = f'<mark class="{entity.certainty}">{escape(extraction.words_of(position))}</mark>'
            descriptions = ", ".join(_describe_source(extraction, source) for source in sources)
            lines.append(f"<div>{feature} ← {escape(descriptions)}</div>")
    return lines


def _describe_source(extraction: Extraction, position: int) -> str:
    words = extraction.words_of(position)
    is_feature = extraction.entities[position].certainty is not None
    return f"suggested by {words}" if is_feature else words
