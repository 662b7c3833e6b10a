"""Small pieces that the pages share. Whatever a user or a report wrote goes through `plain` or `escape`."""

import re
from collections.abc import Callable
from html import escape

import pandas as pd
import streamlit as st

from hilum.errors import HilumError

STYLE = """<style>
.block-container { padding: 3rem 2.5rem 5rem; max-width: 100rem; }
[class*="st-key-row-"] > :last-child { flex-shrink: 0; }
.sentence { border-left: 3px solid #c9d6db; padding: .1rem 0 .1rem .7rem; margin: 0 0 .55rem; }
.sentence small { color: #5b6b73; display: block; }
mark { border-radius: 3px; padding: 0 .15em; background: #ffe2a8; font-weight: 600; }
mark.absent { background: #dde6ea; font-weight: 400; }
mark.uncertain { background: #e6dcf7; font-style: italic; }
mark.hypothetical { background: none; font-weight: 400; outline: 1px dashed #8a9aa1; }
u { text-decoration: underline dotted #5b6b73; text-underline-offset: 3px; }
.report { white-space: pre-wrap; line-height: 1.75; padding: .8rem; border: 1px solid #c9d6db; border-radius: 8px; }
.relations { font-size: .85rem; line-height: 1.7; color: #5b6b73; }
.cell { line-height: 1.25; } .cell abbr { text-decoration: none; font-weight: 600; }
.cell small { display: block; color: #5b6b73; }
.table { overflow-x: auto; } .table table { border-collapse: collapse; font-size: .9rem; }
.table :is(th, td) { padding: .3rem .8rem; border-bottom: 1px solid #e3e9ec; text-align: left; }
.table th { background: #f1f5f7; }
</style>"""
# Streamlit ignores a shortcut while an input has the focus, which a slider or a list keeps after it has been used.
RELEASE_FOCUS = """<script>document.onpointerup = event => {
    const used = event.target.closest('.stSlider, .stCheckbox, [role=option]')
    if (used) setTimeout(() => document.activeElement.matches('input') && document.activeElement.blur(), 100)
}</script>"""
CELL_WORDS = {1: "present", 0: "absent", -1: "uncertain"}


def plain(text: str) -> str:
    """Text for the places where Streamlit reads Markdown. The word joiner keeps addresses from becoming links."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"\\{mark[0]}" + "\u2060" * (mark[0] in ".:@"), text).replace(
        "\n", "  \n"
    )


def cell_word(cell: object) -> str:
    return "not mentioned" if pd.isna(cell) else CELL_WORDS[cell]  # type: ignore[index]


def sentence(text: str, marked: str, *, certainty: str = "present", note: str = "") -> None:
    """A sentence with some of its words highlighted, above a line of small print."""
    text, marked = (" ".join(own.split()) for own in (text, marked))
    at = text.lower().find(marked.lower()) if marked else -1
    before, words, after = (
        (text[:at], text[at : at + len(marked)], text[at + len(marked) :]) if at >= 0 else (text, "", "")
    )
    mark = f'<mark class="{escape(certainty)}">{escape(words)}</mark>' if words else ""
    st.html(f'<div class="sentence">{escape(before)}{mark}{escape(after)}<small>{escape(note)}</small></div>')


def examples(rows: pd.DataFrame) -> None:
    for text, marked, certainty, report in rows[["sentence", "text", "certainty", "report"]].to_numpy():
        sentence(text, marked, certainty=certainty, note=f"{certainty} · report {report}")


def table(rows: pd.DataFrame) -> None:
    st.html(f'<div class="table">{rows.rename_axis(columns=None).to_html(index=False, border=0, na_rep="n/a")}</div>')


def act(action: Callable[[], str | None]) -> None:
    """Run a button's work, and keep what it says, or its error, for the top of the next page."""
    try:
        st.session_state["notice"] = (st.success, action())
    except HilumError as error:
        st.session_state["notice"] = (st.error, str(error))


def show_notice() -> None:
    show, text = st.session_state.pop("notice", (None, None))
    with st.container():  # always there, so that the page below keeps its place
        if text:
            show(plain(text))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
