"""Add terms to a cluster: one that the reviewer types, or those that the reports suggest."""

from functools import partial

import streamlit as st

from hilum.curation.report_search import Search
from hilum.curation.suggestions import Suggestion
from hilum.labeling_ui.widgets.change_controls import choose_site
from hilum.labeling_ui.widgets.example_sentences import draw_examples, draw_sentence
from hilum.labeling_ui.widgets.links import address_of
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.labeling_ui.widgets.proposing import Proposer, decisions_made
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.ontology import Kind
from hilum.ontology.changes import UNCLASSIFIED, Action, Change
from hilum.workspace.accounts import Role


def draw_terms_to_add(proposer: Proposer, cluster: str) -> None:
    if cluster == UNCLASSIFIED:
        st.info("Choose the cluster that you want to add to.")
        return
    _draw_typed_term(proposer, cluster)
    st.subheader("Suggested by your reports", anchor=False)
    search_text = st.toggle("Also search all the text for neighbours and abbreviations", key="search_text")
    with st.spinner("Looking for synonyms…"):
        suggestions = proposer.context.curation.vocabulary.suggestions(cluster, search_text=search_text)
    for suggestion in suggestions:
        _draw_suggestion(proposer, suggestion)
    if not suggestions:
        st.caption("Your reports have no other name for it that hilum can find.")


def _draw_typed_term(proposer: Proposer, cluster: str) -> None:
    context = proposer.context
    term_key = f"typed {cluster} {decisions_made()}"
    site_key = f"added at {cluster}"

    def ask() -> None:
        term, site = st.session_state[term_key], st.session_state[site_key]
        proposer.ask(Change(action=Action.ADD, target=cluster, phrases=(term,), site=site or None))

    with st.form("typed_term", border=False):
        term_column, site_column = st.columns(2)
        term_column.text_input("A term of your own", key=term_key)
        with site_column:
            choose_site(context, sorted(context.concept_names(Kind.ANATOMY)), site_key)
        st.form_submit_button("Add this term", on_click=ask)


def _draw_suggestion(proposer: Proposer, suggestion: Suggestion) -> None:
    context = proposer.context
    change = suggestion.change
    phrase = change.phrases[0]
    rejection = Change(action=Action.REJECT, target=change.target, phrases=change.phrases)
    text_column, buttons_column = st.container(border=True).columns([3, 1], vertical_alignment="center")
    with text_column:
        st.markdown(f"**{escape_markdown(f'“{phrase}”')}**: {escape_markdown(suggestion.reason)}")
        if change.cluster:
            draw_examples(context, change.cluster, change.phrases, most=1)
        else:
            _draw_use_of(proposer, phrase)
    with buttons_column, st.container(horizontal=True):
        proposer.button("Add", change, key=f"add {phrase}")
        reject = partial(proposer.save, rejection)
        st.button("Reject", key=f"reject {phrase}", on_click=run_with_notice, args=[Role.RADIOLOGIST, reject])


def _draw_use_of(proposer: Proposer, words: str) -> None:
    context = proposer.context
    index = context.reports()
    search = Search(words=f'"{words}"')
    for use in index.excerpts(index.find(search)[:1], search):
        address = address_of(context, search, report=use.report)
        draw_sentence(use.sentence, highlight=use.highlight, note=f"report {use.report}", address=address)
