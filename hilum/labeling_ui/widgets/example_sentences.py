"""Sentences from the reports, with the words that matter highlighted. A click on one opens its report."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from hilum.curation.report_search import Search
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.links import address_of


def draw_sentence(
    text: str, *, highlight: str = "", certainty: str = "present", note: str = "", address: str = ""
) -> None:
    """A sentence above a line of small print. The certainty sets the look of the highlighted words."""
    html = _highlighted(" ".join(text.split()), " ".join(highlight.split()), certainty)
    html += f"<small>{escape(note)}</small>"
    st.html(
        f'<a class="sentence" href="{escape(address)}">{html}</a>' if address else f'<p class="sentence">{html}</p>'
    )


def draw_examples(context: PageContext, cluster: str, phrases: Sequence[str], most: int) -> None:
    """Of some phrases of a cluster."""
    hidden = context.curation.hidden_from(context.reviewer)
    examples = context.curation.snapshot().examples(cluster, phrases, most, hidden)
    for sentence, words, certainty, report in examples[["sentence", "text", "certainty", "report"]].to_numpy():
        address = address_of(context, Search(cluster=cluster, phrases=tuple(phrases)), report=report)
        note = f"{certainty} · report {report}"
        draw_sentence(sentence, highlight=words, certainty=certainty, note=note, address=address)


def _highlighted(text: str, words: str, certainty: str) -> str:
    start = text.lower().find(words.lower())
    if not words or start < 0:
        return escape(text)
    end = start + len(words)
    mark = f'<mark class="{escape(certainty)}">{escape(text[start:end])}</mark>'
    return escape(text[:start]) + mark + escape(text[end:])
