"""The labels of one case, as a form. Its widgets are drawn anew from the draft after every change."""

from dataclasses import dataclass, field
from html import escape

import streamlit as st

from hilum.labeling_ui.widgets.text import CELL_WORDS, escape_markdown
from hilum.review import Case, Cells, Mode
from hilum.review.form import LabelForm
from hilum.review.session import Prefill

ANSWER_WORDS = {1: "present", -1: "uncertain", 0: "absent", None: "not said"}
_CELL_OF_WORD = {word: cell for cell, word in ANSWER_WORDS.items()}
_ROW_ORDER = {1: 0, -1: 0, 0: 1, None: 2}  # by the machine's cell: found, then denied, then not mentioned


@dataclass(slots=True)
class Draft:
    """An answer that is not yet saved."""

    key: str  # says whose answer it is, and to which case
    cells: Cells
    touched: set[str] = field(default_factory=set)  # these labels keep their rows, so that a slip can be undone
    revision: int = 0

    def change(self, form: LabelForm, changes: Cells) -> None:
        self.cells = form.changed(self.cells, changes)
        self.touched.update(changes)
        self.revision += 1

    def widget_key(self, name: str) -> str:
        """It is new after every change, so that Streamlit takes the widget's value from the draft."""
        return f"{self.key} {self.revision} {name}"


def open_draft(key: str, starting_cells: Cells) -> Draft:
    """The draft in hand if it has this key, or else a new one."""
    draft: Draft | None = st.session_state.get("draft")
    if draft is None or draft.key != key:
        draft = Draft(key, starting_cells)
        st.session_state["draft"] = draft
    return draft


def discard_draft() -> None:
    st.session_state.pop("draft", None)


def draw_cell_form(draft: Draft, form: LabelForm, case: Case, mode: Mode) -> None:
    """A row for each label that has an answer, and a way to add the others."""
    empty_cell = 0 if mode is Mode.IMAGE else None
    answered = {column for column, cell in draft.cells.items() if cell not in (None, empty_cell)}
    columns = [column for column in form.labels if column in answered or column in draft.touched]
    if case.prefill:
        _draw_prefilled_rows(draft, form, columns, case.prefill, mode)
        _draw_missed_label_choice(draft, form, columns)
    else:
        _draw_regions(draft, form, empty_cell)
        for column in columns:
            draw_cell(draft, form, column, mode)
    with st.popover("Definitions"):
        labels = form.labels.values()
        st.html("".join(f"<p><b>{escape(label.name)}</b>: {escape(label.definition)}</p>" for label in labels))


def draw_cell(draft: Draft, form: LabelForm, column: str, mode: Mode, note: str = "") -> None:
    """A label's row. One that the draft does not have yet has nothing chosen."""
    key = draft.widget_key(column)
    label = form.labels[column]

    def take_answer() -> None:
        word = st.session_state[key]
        draft.change(form, {column: _CELL_OF_WORD[word]} if word else {})

    words = list(ANSWER_WORDS.values())
    cell = draft.cells.get(column)
    if mode is Mode.IMAGE:  # on an image, what is not there is absent
        words = list(CELL_WORDS.values())
        cell = cell or 0
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"row {column}"):
        name = f'<abbr title="{escape(label.definition)}">{escape(label.name)}</abbr>'
        st.html(f'<div class="cell">{name}<small>{escape(note)}</small></div>')
        st.segmented_control(
            escape_markdown(label.name),
            words,
            default=ANSWER_WORDS[cell] if column in draft.cells else None,
            key=key,
            on_change=take_answer,
            label_visibility="collapsed",
        )


def _draw_prefilled_rows(draft: Draft, form: LabelForm, columns: list[str], prefill: Prefill, mode: Mode) -> None:
    """In the order of the machine's cells, so that no row moves when it is changed."""
    for column in sorted(columns, key=lambda column: _ROW_ORDER[prefill.cells[column]]):
        evidence = [] if form.labels[column].is_normal else prefill.evidence.get(column, [])
        quotes = [f"“{words}”" for words in dict.fromkeys(evidence)]
        draw_cell(draft, form, column, mode, note=" · ".join(quotes))


def _draw_missed_label_choice(draft: Draft, form: LabelForm, shown_columns: list[str]) -> None:
    key = draft.widget_key("add")

    def add_label() -> None:
        column = st.session_state[key]
        draft.change(form, {column: 1} if column else {})

    st.selectbox(
        "Add a label that was missed",
        [column for column in form.labels if column not in shown_columns],
        index=None,
        format_func=lambda column: form.labels[column].name,
        placeholder="Type to search",
        key=key,
        on_change=add_label,
    )


def _draw_regions(draft: Draft, form: LabelForm, empty_cell: int | None) -> None:
    if form.normal:
        _draw_region(draft, form, "Overall", [form.normal.column], empty_cell)
    for region, columns in form.regions.items():
        _draw_region(draft, form, region, columns, empty_cell)


def _draw_region(draft: Draft, form: LabelForm, region: str, columns: list[str], empty_cell: int | None) -> None:
    """The region's labels, as buttons that are switched on and off."""
    key = draft.widget_key(f"in {region}")
    marked = [column for column in columns if draft.cells.get(column)]

    def take_marks() -> None:
        now_marked = st.session_state[key]
        added: Cells = {column: 1 for column in now_marked if column not in marked}
        removed: Cells = {column: empty_cell for column in marked if column not in now_marked}
        draft.change(form, added | removed)
        draft.touched.difference_update(removed)

    st.pills(
        region,
        columns,
        selection_mode="multi",
        default=marked,
        format_func=lambda column: escape_markdown(form.labels[column].name),
        key=key,
        on_change=take_marks,
        wrap=True,
    )
