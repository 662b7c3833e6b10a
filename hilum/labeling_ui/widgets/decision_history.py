"""The proposals that are closed, with who said what, and a way to undo those in force."""

import math

import streamlit as st

from hilum.curation import Proposal, Proposals, Standing
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.labeling_ui.widgets.text import escape_markdown, short_time
from hilum.workspace.accounts import Role

_DECISIONS_A_PAGE = 20
_AUTOMATIC_ACTIONS = ("settle", "drop")  # which follow from the votes


def draw_history(context: PageContext, proposals: Proposals) -> None:
    closed = proposals.closed()
    if not closed:
        st.info("Nothing has been decided yet.")
    pages = math.ceil(len(closed) / _DECISIONS_A_PAGE)
    page = st.number_input("Page", min_value=1, max_value=pages) if pages > 1 else 1
    first = (page - 1) * _DECISIONS_A_PAGE
    for proposal in closed[first : first + _DECISIONS_A_PAGE]:
        _draw_decision(context, proposal)


def _draw_decision(context: PageContext, proposal: Proposal) -> None:
    def undo() -> str:
        context.curation.consensus().undo(context.reviewer, proposal.id)
        return f"Undone: {proposal.change.describe(context.ontology)}."

    description = escape_markdown(proposal.change.describe(context.ontology))
    text_column, button_column = st.container(border=True).columns([6, 1], vertical_alignment="center")
    text_column.markdown(f"**{proposal.standing.capitalize()}:** {description}")
    text_column.caption(escape_markdown(_describe_steps(proposal)))
    if proposal.standing is Standing.IN_FORCE:
        button_column.button("Undo", key=f"undo {proposal.id}", on_click=run_with_notice, args=[Role.RADIOLOGIST, undo])


def _describe_steps(proposal: Proposal) -> str:
    lines = []
    for entry in proposal.history:
        if entry.action in _AUTOMATIC_ACTIONS:
            continue
        line = f"{entry.who}, {short_time(entry.at)}: {entry.action}"
        if entry.why:
            line += f" – {entry.why}"
        lines.append(line)
    return "\n".join(lines)
