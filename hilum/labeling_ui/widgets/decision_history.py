"""What was decided, by whom and why, what each decision covers, and a way to undo it."""

import math

import streamlit as st

from hilum.curation import Proposal, Proposals, Standing, Undo
from hilum.curation.proposals import REMOVE_LABEL, reports_of
from hilum.labeling_ui.widgets.effects import draw_coverage
from hilum.labeling_ui.widgets.links import report_links
from hilum.labeling_ui.widgets.proposing import Proposer
from hilum.labeling_ui.widgets.text import escape_markdown, short_time
from hilum.ontology.changes import Action, Change
from hilum.workspace.log import Entry

_DECISIONS_A_PAGE = 20
_AUTOMATIC_ACTIONS = ("settle", "drop")  # which follow from the votes


def draw_history(proposer: Proposer, proposals: Proposals) -> None:
    history = proposals.history()
    if not history:
        st.info("Nothing has been decided yet.")
    pages = math.ceil(len(history) / _DECISIONS_A_PAGE)
    first = (st.pagination(pages) - 1) * _DECISIONS_A_PAGE if pages > 1 else 0
    for item in history[first : first + _DECISIONS_A_PAGE]:
        with st.container(border=True):
            if isinstance(item, Proposal):
                _draw_decision(proposer, item)
            else:
                _draw_label_file(item)


def _draw_decision(proposer: Proposer, proposal: Proposal) -> None:
    context = proposer.context
    decision = proposal.change
    text_column, button_column = st.columns([6, 1], vertical_alignment="center")
    is_in_force = proposal.standing is Standing.IN_FORCE
    standing = "Agreed" if is_in_force and isinstance(decision, Undo) else proposal.standing.capitalize()
    text_column.markdown(f"**{standing}:** {escape_markdown(decision.describe(context.ontology))}")
    steps = [_describe_step(entry) for entry in proposal.history if entry.action not in _AUTOMATIC_ACTIONS]
    text_column.caption(escape_markdown("\n".join(steps)))
    if reports_of(decision):
        text_column.caption(f"Open {report_links(context, reports_of(decision))}")
    if not is_in_force or isinstance(decision, Undo):
        return
    with button_column:
        proposer.button("Undo", Undo(proposal.id, decision), key=f"undo {proposal.id}")
    if isinstance(decision, Change) and decision.phrases and decision.action is not Action.REJECT:
        expander = st.expander("What it covers", key=f"covers {proposal.id}", on_change="rerun")
        if expander.open:
            with expander:
                draw_coverage(context.curation.coverage_in_force(proposal.id))


def _draw_label_file(entry: Entry) -> None:
    done = "Removed" if entry.action == REMOVE_LABEL else "Saved"
    label = f"the label {entry.body['name']}, of the set {entry.body['labels']}"
    st.markdown(f"**{done}:** {escape_markdown(label)}")
    st.caption(escape_markdown(_describe_step(entry)))
    st.expander("Its Cypher").code(entry.body["cypher"], "cypher")


def _describe_step(entry: Entry) -> str:
    step = f"{entry.who}, {short_time(entry.at)}: {entry.action}"
    return f"{step} – {entry.why}" if entry.why else step
