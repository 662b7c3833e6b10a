"""An open proposal: what it is, the buttons to vote on it, and the votes so far."""

from functools import partial

import streamlit as st

from hilum.curation import Proposal, Standing
from hilum.curation.proposals import reports_of
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.example_sentences import draw_examples, draw_sentence
from hilum.labeling_ui.widgets.links import report_links
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.labeling_ui.widgets.proposing import describe_outcome
from hilum.labeling_ui.widgets.shortcuts import digit_shortcut
from hilum.labeling_ui.widgets.text import escape_markdown, short_time
from hilum.ontology.changes import Change
from hilum.workspace.accounts import Role

_MOST_EXAMPLES = 3


def draw_proposal(context: PageContext, proposal: Proposal, number: int, comment_key: str) -> None:
    """`number` is its place among its rivals, from 1. A vote takes its comment from the input `comment_key`."""
    change = proposal.change
    st.markdown(f"**{escape_markdown(change.describe(context.ontology))}**")
    _draw_vote_buttons(context, proposal, number, comment_key)
    for_column, against_column = st.columns(2)
    with for_column:
        _draw_votes(proposal, agreeing=True)
    with against_column:
        _draw_votes(proposal, agreeing=False)
    if reports_of(change):
        st.caption(f"Open {report_links(context, reports_of(change))}")
    if isinstance(change, Change) and change.cluster and change.phrases:
        with st.expander("The term in the reports"):
            draw_examples(context, change.cluster, change.phrases, _MOST_EXAMPLES)


def _draw_vote_buttons(context: PageContext, proposal: Proposal, number: int, comment_key: str) -> None:
    def vote(*, agree: bool) -> str:
        why = st.session_state.get(comment_key, "")
        voted_on = context.curation.consensus().vote(context.reviewer, proposal.id, agree=agree, why=why)
        if not agree and voted_on.standing is Standing.OPEN:
            return "Your objection is saved."
        return describe_outcome(context, voted_on)

    with st.container(horizontal=True):
        st.button(
            "Agree",
            type="primary",
            shortcut=digit_shortcut(number),
            key=f"Agree {proposal.id}",
            on_click=run_with_notice,
            args=[Role.RADIOLOGIST, partial(vote, agree=True)],
        )
        st.button(
            "Disagree",
            shortcut="D" if number == 1 else None,
            key=f"Disagree {proposal.id}",
            on_click=run_with_notice,
            args=[Role.RADIOLOGIST, partial(vote, agree=False)],
        )


def _draw_votes(proposal: Proposal, *, agreeing: bool) -> None:
    for voter in proposal.voters(agreeing=agreeing):
        vote = proposal.votes[voter]
        text = f"✓ {voter} agrees" if agreeing else f"✗ {voter} disagrees"
        if vote.why:
            text += f": {vote.why}"
        draw_sentence(text, note=short_time(vote.at))
