"""Add terms to a cluster: one that the reviewer types, or those that the reports suggest."""

import streamlit as st

from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.change_controls import choose_site, draw_change_button
from hilum.labeling_ui.widgets.confirmation import changes_confirmed, describe_outcome
from hilum.labeling_ui.widgets.example_sentences import draw_sentence
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.ontology import Kind
from hilum.ontology.changes import UNCLASSIFIED, Action, Change
from hilum.workspace.accounts import Role

_MOST_UNKNOWN_PHRASES = 8


def draw_terms_to_add(context: PageContext, cluster: str) -> None:
    if cluster == UNCLASSIFIED:
        st.info("Choose the cluster that you want to add to.")
        return
    _draw_typed_term(context, cluster)
    st.subheader("Suggested by your reports", anchor=False)
    _draw_unknown_phrases(context, cluster)
    if st.toggle("Also search all the text for neighbours and abbreviations", key="search_text"):
        _draw_text_search(context, cluster)


def _draw_typed_term(context: PageContext, cluster: str) -> None:
    term_column, site_column = st.columns(2)
    term = term_column.text_input("A term of your own", key=f"typed {cluster} {changes_confirmed()}")
    with site_column:
        site = choose_site(context, sorted(context.concept_names(Kind.ANATOMY)), f"added at {cluster}")
    addition = Change(action=Action.ADD, target=cluster, phrases=(term,), site=site)
    draw_change_button("Add this term", addition, enabled=bool(term))


def _draw_unknown_phrases(context: PageContext, cluster: str) -> None:
    snapshot = context.curation.snapshot()
    for phrase in context.curation.unknown_phrases_near(cluster)[:_MOST_UNKNOWN_PHRASES]:
        example = snapshot.examples(UNCLASSIFIED, phrase, most=1)["sentence"].iloc[0]
        move = Change(action=Action.MOVE, cluster=UNCLASSIFIED, target=cluster, phrases=(phrase,))
        _draw_suggestion(context, move, "near in meaning", example)


def _draw_text_search(context: PageContext, cluster: str) -> None:
    with st.spinner("Learning how words are used here…"):
        suggestions = context.curation.suggestions(cluster)
    for phrase, reason, example in suggestions[["phrase", "reason", "example"]].to_numpy():
        addition = Change(action=Action.ADD, target=cluster, phrases=(phrase,))
        _draw_suggestion(context, addition, reason, example)
    if suggestions.empty:
        st.caption("Nothing more was found.")


def _draw_suggestion(context: PageContext, suggested: Change, reason: str, example: str) -> None:
    def reject() -> str:
        rejection = Change(action=Action.REJECT, target=suggested.target, phrases=suggested.phrases)
        proposal = context.curation.propose(context.reviewer, rejection)
        return describe_outcome(context, proposal)

    phrase = suggested.phrases[0]
    key = f"{suggested.action} {phrase}"
    example_column, buttons_column = st.columns([3, 1], vertical_alignment="center")
    with example_column:
        draw_sentence(example, highlight=phrase, note=f"“{phrase}”: {reason}")
    with buttons_column, st.container(horizontal=True):
        draw_change_button("Add", suggested, key=key)
        st.button("Reject", key=f"not {key}", on_click=run_with_notice, args=[Role.RADIOLOGIST, reject])
