"""Correct one sentence: its spans, their certainty and their relations."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st

from hilum.extraction import Certainty, EntityType, Extraction
from hilum.extraction.formats.corrections import Marked, corrected, marks_of
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.workspace.accounts import Role

_KINDS: dict[str, Certainty | EntityType | None] = {
    "finding, present": Certainty.PRESENT,
    "finding, uncertain": Certainty.UNCERTAIN,
    "finding, absent": Certainty.ABSENT,
    "finding, hypothetical": Certainty.HYPOTHETICAL,
    "site": EntityType.ANATOMY,
    "side or position": EntityType.LOCATION,
    "adjective": EntityType.ADJECTIVE,
    "earlier size, grade or absence": EntityType.PRIOR,
    "distance of a tip": EntityType.DISTANCE,
    "advised examination or interval": EntityType.ADVICE,
    "nothing": None,
}
_HEADINGS = ("Words", "Kind", "Describes or suggests")
_SPARE_ROWS = 2


class _Row(NamedTuple):
    mark: Marked  # as it was before any edit
    number: int  # from 1
    key: str

    @property
    def name(self) -> str:
        """By which the other rows refer to it."""
        return f"{self.mark.words} ({self.number})" if self.mark.words else f"spare row {self.number}"


def draw_correction_form(sentences: Sequence[Extraction], key: str, save: Callable[[Extraction], str]) -> None:
    """`save` is given the corrected sentence, and returns the notice to show."""
    by_text = {sentence.text: sentence for sentence in sentences}
    text = st.selectbox(
        "Correct a sentence", list(by_text), index=None, placeholder="Choose one", key=f"sentence {key}"
    )
    if not text:
        return
    rows = _rows_of(by_text[text], key)
    row_names = [row.name for row in rows]

    def submit() -> str:
        marks = [_edited_mark(row, row_names) for row in rows]
        return save(corrected(text, marks))

    with st.form(f"correction {key}"):
        st.caption("Change a row, or type words that were missed into a spare one. The model will learn from it.")
        for column, heading in zip(st.columns(len(_HEADINGS)), _HEADINGS, strict=True):
            column.markdown(f"**{heading}**")
        for row in rows:
            _draw_row(row, row_names)
        st.form_submit_button("Save the correction", on_click=run_with_notice, args=[Role.READER, submit])


def _rows_of(sentence: Extraction, key: str) -> list[_Row]:
    marks = marks_of(sentence) + [Marked("", Certainty.PRESENT)] * _SPARE_ROWS
    # With the hash in their keys, the widgets start afresh once a correction has changed the sentence.
    return [_Row(mark, number, f"{key} {hash(sentence)} {number}") for number, mark in enumerate(marks, 1)]


def _draw_row(row: _Row, row_names: list[str]) -> None:
    words_column, kind_column, about_column = st.columns(len(_HEADINGS))
    words_column.text_input(
        f"Words {row.number}",
        row.mark.words,
        key=f"words {row.key}",
        placeholder=row.name,
        label_visibility="collapsed",
    )
    kind_column.selectbox(
        f"Kind {row.number}",
        list(_KINDS),
        index=list(_KINDS.values()).index(row.mark.kind),
        key=f"kind {row.key}",
        label_visibility="collapsed",
    )
    about_column.multiselect(
        f"Row {row.number} describes or suggests",
        [name for name in row_names if name != row.name],
        default=[row_names[position] for position in row.mark.about],
        placeholder="No finding",
        key=f"about {row.key}",
        label_visibility="collapsed",
    )


def _edited_mark(row: _Row, row_names: list[str]) -> Marked:
    return Marked(
        words=st.session_state[f"words {row.key}"],
        kind=_KINDS[st.session_state[f"kind {row.key}"]],
        about=[row_names.index(name) for name in st.session_state[f"about {row.key}"]],
        near=row.mark.near,
    )
