"""Sentences from the reports, with the words that matter highlighted."""

from html import escape

import pandas as pd
import streamlit as st


def draw_sentence(text: str, *, highlight: str = "", certainty: str = "present", note: str = "") -> None:
    """A sentence above a line of small print. The certainty sets the look of the highlighted words."""
    html = _highlighted(" ".join(text.split()), " ".join(highlight.split()), certainty)
    st.html(f'<div class="sentence">{html}<small>{escape(note)}</small></div>')


def draw_examples(examples: pd.DataFrame) -> None:
    """From a table with the columns sentence, text, certainty and report."""
    for sentence, words, certainty, report in examples[["sentence", "text", "certainty", "report"]].to_numpy():
        draw_sentence(sentence, highlight=words, certainty=certainty, note=f"{certainty} · report {report}")


def _highlighted(text: str, words: str, certainty: str) -> str:
    start = text.lower().find(words.lower())
    if not words or start < 0:
        return escape(text)
    end = start + len(words)
    mark = f'<mark class="{escape(certainty)}">{escape(text[start:end])}</mark>'
    return escape(text[:start]) + mark + escape(text[end:])
