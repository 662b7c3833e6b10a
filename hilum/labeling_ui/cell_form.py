"""The labels of one case, as a form. Its widgets are drawn anew from the draft after every change."""

from dataclasses import dataclass
from html import escape

import streamlit as st

from hilum.labeling.form import Form
from hilum.labeling_ui import drawing
from hilum.review import Cells, Mode
from hilum.workspace.desk import Case

_WORDS: dict[str, int | None] = {"present": 1, "uncertain": -1, "absent": 0, "not said": None}


@dataclass(slots=True)
class Draft:
    key: str
    cells: Cells
    touched: set[str]  # these keep their rows, so that a slip can be undone
    changes: int = 0

    def change(self, form: Form, changes: Cells) -> None:
        self.cells, self.changes = form.changed(self.cells, changes), self.changes + 1
        self.touched |= changes.keys()


def draft_for(key: str, start: Cells) -> Draft:
    if getattr(st.session_state.get("draft"), "key", None) != key:
        st.session_state["draft"] = Draft(key, start, set())
    draft: Draft = st.session_state["draft"]
    return draft


def word_for(cell: int | None) -> str:
    return next(word for word, value in _WORDS.items() if value == cell)


def draw_cell(draft: Draft, form: Form, label: str, mode: Mode, note: str = "") -> None:
    """A label's row. One that the draft does not have yet has nothing chosen."""
    key, described = f"{draft.key} {draft.changes} {label}", form.labels[label]

    def change() -> None:
        draft.change(form, {label: _WORDS[st.session_state[key]]} if st.session_state[key] else {})

    words, cell = list(_WORDS), draft.cells.get(label)
    if mode is Mode.IMAGE:  # on which what is not there is absent
        words, cell = words[:3], cell or 0
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"row {label}"):
        name = f'<abbr title="{escape(described.definition)}">{escape(described.name)}</abbr>'
        st.html(f'<div class="cell">{name}<small>{escape(note)}</small></div>')
        st.segmented_control(
            drawing.plain(described.name),
            words,
            default=word_for(cell) if label in draft.cells else None,
            key=key,
            on_change=change,
            label_visibility="collapsed",
        )


def draw_form(draft: Draft, form: Form, case: Case, mode: Mode) -> None:
    unset = 0 if mode is Mode.IMAGE else None
    chosen = [own for own in form.labels if draft.cells.get(own) not in (None, unset) or own in draft.touched]
    if case.prefill:  # what the machine found stands above what it denied, and no row moves when it is changed
        chosen.sort(key=lambda own, cells=case.prefill.cells: (cells[own] is None, not cells[own]))  # type: ignore[misc]
    if not case.prefill:
        _draw_regions(draft, form, unset)
    for label in chosen:
        words = case.prefill.evidence.get(label, []) if case.prefill and not form.labels[label].is_normal else []
        draw_cell(draft, form, label, mode, " · ".join(f"“{own}”" for own in dict.fromkeys(words)))
    if case.prefill:
        key = f"{draft.key} {draft.changes} add"
        st.selectbox(
            "Add a label that was missed",
            [own for own in form.labels if own not in chosen],
            index=None,
            format_func=lambda own: form.labels[own].name,
            placeholder="Type to search",
            key=key,
            on_change=lambda: draft.change(form, {st.session_state[key]: 1} if st.session_state[key] else {}),
        )
    with st.popover("Definitions"):
        entries = (f"<p><b>{escape(own.name)}</b>: {escape(own.definition)}</p>" for own in form.labels.values())
        st.html("".join(entries))


def _draw_regions(draft: Draft, form: Form, unset: int | None) -> None:
    def change(key: str, labels: list[str], before: list[str]) -> None:
        now = st.session_state[key]
        draft.change(form, {own: 1 if own in now else unset for own in labels if (own in now) != (own in before)})
        draft.touched -= set(before) - set(now)

    overall = {"Overall": [form.normal.column]} if form.normal else {}
    for region, labels in (overall | form.regions).items():
        key, before = f"{draft.key} {draft.changes} in {region}", [own for own in labels if draft.cells.get(own)]
        st.pills(
            region,
            labels,
            selection_mode="multi",
            default=before,
            format_func=lambda own: drawing.plain(form.labels[own].name),
            key=key,
            on_change=change,
            args=[key, labels, before],
            wrap=True,
        )
