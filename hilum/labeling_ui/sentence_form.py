"""Correct one sentence: its spans, their certainty and their relations."""

from collections.abc import Callable, Sequence

import streamlit as st

from hilum.extraction import Certainty, EntityType, Extraction
from hilum.extraction.formats.corrections import Marked, corrected, marks_of
from hilum.labeling_ui import drawing

_KINDS: dict[str, Certainty | EntityType | None] = {
    **{f"finding, {own}": own for own in Certainty},
    "site": EntityType.ANATOMY,
    "side or position": EntityType.LOCATION,
    "adjective": EntityType.ADJECTIVE,
    "nothing": None,
}
_SPARE_ROWS = 2


def draw_correction(sentences: Sequence[Extraction], key: str, save: Callable[[Extraction], str]) -> None:
    by_text = {sentence.text: sentence for sentence in sentences}
    text = st.selectbox("Correct a sentence", list(by_text), None, placeholder="Choose one", key=f"sentence {key}")
    if not text:
        return
    marks = marks_of(by_text[text])
    rows = [*marks, *[Marked("", Certainty.PRESENT)] * _SPARE_ROWS]
    keys = [f"{key} {hash(by_text[text])} {n}" for n in range(len(rows))]
    names = [f"{row.words} ({n})" if row.words else f"spare row {n}" for n, row in enumerate(rows, 1)]

    def submit() -> str:
        given = ([st.session_state[f"{part} {own}"] for part in ("words", "kind", "about")] for own in keys)
        edited = [
            Marked(words, _KINDS[kind], list(map(names.index, about)), row.near)
            for (words, kind, about), row in zip(given, rows, strict=True)
        ]
        return save(corrected(text, edited))

    with st.form(f"correction {key}"):
        st.caption("Change a row, or type words that were missed into a spare one. The model will learn from it.")
        for column, heading in zip(st.columns(3), ("Words", "Kind", "Describes or suggests"), strict=True):
            column.markdown(f"**{heading}**")
        for n, (row, own) in enumerate(zip(rows, keys, strict=True)):
            words, kind, about = st.columns(3)
            words.text_input(
                f"Words {n + 1}", row.words, key=f"words {own}", placeholder=names[n], label_visibility="collapsed"
            )
            kind.selectbox(
                f"Kind {n + 1}",
                list(_KINDS),
                list(_KINDS.values()).index(row.kind),
                key=f"kind {own}",
                label_visibility="collapsed",
            )
            about.multiselect(
                f"Row {n + 1} describes or suggests",
                [name for name in names if name != names[n]],
                [names[to] for to in row.about],
                placeholder="No finding",
                key=f"about {own}",
                label_visibility="collapsed",
            )
        st.form_submit_button("Save the correction", on_click=drawing.act, args=[submit])
