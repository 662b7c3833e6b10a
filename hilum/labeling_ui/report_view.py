"""A case as its readers see it: the radiograph, or the report with whatever the task shows of its findings."""

from html import escape

import streamlit as st

from hilum.extraction import Extraction
from hilum.labeling_ui.viewer import draw_images
from hilum.workspace.desk import Case

_LEGEND = " ".join(f'<mark class="{own}">{own}</mark>' for own in ("present", "uncertain", "absent", "hypothetical"))


def draw_case(case: Case, key: str) -> None:
    if case.text is None:
        draw_images(case.images, key)
        return
    html, done = "", 0
    for sentence, found in case.prefill.sentences if case.prefill else ():
        for entity in found.entities:
            start, end = sentence.start + entity.start, sentence.start + entity.end
            words, kind = escape(case.text[start:end]), entity.certainty or entity.type
            marked = f'<mark class="{kind}" title="{kind}">{words}</mark>' if entity.certainty else f"<u>{words}</u>"
            html, done = html + escape(case.text[done:start]) + marked, end
    st.html(f'<div class="report">{html}{escape(case.text[done:])}</div>')
    if case.prefill:
        related = "".join(line for _, found in case.prefill.sentences for line in _relations(found))
        st.html(f'<div class="relations"><p>{_LEGEND} <u>site, side or adjective</u></p>{related}</div>')


def _relations(sentence: Extraction) -> list[str]:
    lines = []
    for n, entity in enumerate(sentence.entities):
        sources = [source for source, feature in sentence.relations if feature == n]
        said = ["suggested by " * bool(sentence.entities[own].certainty) + sentence.words_of(own) for own in sources]
        if said:
            feature = f'<mark class="{entity.certainty}">{escape(sentence.words_of(n))}</mark>'
            lines.append(f"<div>{feature} ← {escape(', '.join(said))}</div>")
    return lines
