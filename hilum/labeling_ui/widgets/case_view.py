"""A case as its readers see it: the radiograph, or the report with whatever the task shows of its findings."""

from html import escape

import streamlit as st

from hilum.extraction import Certainty, Extraction
from hilum.labeling_ui.widgets.image_viewer import draw_images
from hilum.labeling_ui.widgets.report_text import ShownText
from hilum.reports.parsing import Status
from hilum.reports.parsing.statuses import CAUSES
from hilum.review import Case
from hilum.review.session import Prefill

_LEGEND = " ".join(f'<mark class="{certainty}">{certainty}</mark>' for certainty in Certainty)
_LEGEND += ' <u>site, side or adjective</u> <span class="aside">not about this film</span>'


def draw_case(case: Case, key: str) -> None:
    if case.text is None:
        draw_images(case.images, key)
        return
    if case.prefill and case.prefill.status is not Status.READ:
        st.warning(_why_not_read(case.prefill.status))
    shown = ShownText.of(case.text)
    st.html(shown.as_html(case.prefill))
    if case.prefill:
        _draw_relations(case.prefill)
    if shown.text != case.text:
        st.expander("The report as it is stored, with its markup").text(case.text)


def _why_not_read(status: Status) -> str:
    if status is Status.OTHER_EXAM:
        return f"{CAUSES[status]}. hilum gives this report no labels, and leaves it out of training."
    return f"hilum gave this report no labels. {CAUSES[status]}."


def _draw_relations(prefill: Prefill) -> None:
    lines = []
    for _, extraction in prefill.sentences:
        lines += _relation_lines(extraction)
    st.html(f'<div class="relations"><p>{_LEGEND}</p>{"".join(lines)}</div>')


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
