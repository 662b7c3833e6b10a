"""Open proposals, disagreements side by side, and the history with its undo."""

import streamlit as st

from hilum.curation import Proposal, Proposals
from hilum.curation.proposals import is_disputed
from hilum.errors import HilumError, counted
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.address import choose_tab
from hilum.labeling_ui.widgets.decision_history import draw_history
from hilum.labeling_ui.widgets.effects import draw_effect
from hilum.labeling_ui.widgets.notices import draw_error, run_with_notice
from hilum.labeling_ui.widgets.proposal_card import draw_proposal
from hilum.labeling_ui.widgets.proposing import Proposer
from hilum.labeling_ui.widgets.tables import draw_table
from hilum.workspace.accounts import Role
from hilum.workspace.log import MAX_COMMENT_CHARACTERS


def draw(context: PageContext) -> None:
    st.title("Consensus", anchor=False)
    proposer = Proposer(context)
    proposals = context.curation.proposals(viewer=context.reviewer)
    quorum = context.curation.consensus().quorum
    st.caption(f"Round {proposals.round} · a change needs the agreement of {counted(quorum, 'reviewer')}")
    match choose_tab("Open proposals", "History", "This round"):
        case "Open proposals":
            _draw_open_proposals(context, proposals)
        case "History":
            draw_history(proposer, proposals)
        case _:
            _draw_round(context, proposals)


def _draw_open_proposals(context: PageContext, proposals: Proposals) -> None:
    """One case at a time: first those that wait for this reviewer, then the disputed ones, then the rest."""
    waiting = proposals.waiting_for(context.reviewer)
    answered = [case for case in proposals.cases() if case not in waiting]
    cases = waiting + sorted(answered, key=is_disputed, reverse=True)
    if not cases:
        st.success("No proposal is open, and no disagreement is left.")
        return
    position = st.session_state.get("case", 0) % len(cases)
    case = cases[position]
    if is_disputed(case):
        state = "⚠ Disagreement"
    elif case in waiting:
        state = "Waiting for you"
    else:
        state = "Waiting for a colleague"
    st.progress((position + 1) / len(cases), f"{position + 1} of {len(cases)} · {state}")
    _draw_case(context, case, position, is_only_case=len(cases) == 1)


def _draw_case(context: PageContext, case: list[Proposal], position: int, *, is_only_case: bool) -> None:
    """A proposal and its rivals, side by side."""
    comment_key = f"comment {case[0].id} {case[0].last_entry.id}"
    st.text_input("Your comment (optional)", key=comment_key, max_chars=MAX_COMMENT_CHARACTERS)
    cards = [column.container(border=True) for column in st.columns(len(case))]
    for index, proposal in enumerate(case):
        with cards[index]:
            draw_proposal(context, proposal, index + 1, comment_key)
    with st.container(horizontal=True):
        st.button("Skip", shortcut="S", on_click=_go_to_case, args=[position + 1], disabled=is_only_case)
        st.button("Go back", shortcut="B", on_click=_go_to_case, args=[position - 1], disabled=is_only_case)
    # The effects come last, since they are the slowest.
    for card, proposal in zip(cards, case, strict=True):
        with card:
            try:
                draw_effect(context, proposal.change)
            except HilumError as error:
                draw_error(error)


def _go_to_case(position: int) -> None:
    st.session_state["case"] = position


def _draw_round(context: PageContext, proposals: Proposals) -> None:
    def close_round() -> str:
        context.curation.consensus().close_round(context.reviewer, proposals.round)
        return f"Round {proposals.round + 1} has begun."

    terms_left = len(context.curation.vocabulary.questions(context.label_set_name))
    in_force_column, open_column, left_column = st.columns(3)
    in_force_column.metric("Decisions in force", f"{len(proposals.decisions()):,}", border=True)
    open_column.metric("Open proposals", f"{len(proposals.open()):,}", border=True)
    left_column.metric("Questions left", f"{terms_left:,}", border=True)
    st.write("Closing the round brings back the terms that were skipped.")
    st.button(
        f"Close round {proposals.round}",
        on_click=run_with_notice,
        args=[Role.RADIOLOGIST, close_round],
        disabled=not proposals.skipped,
    )

    agreement = proposals.agreement()
    if not agreement.empty:
        st.subheader("Agreement at first sight", anchor=False)
        headings = ["Reviewer", "Colleague", "Shared cases", "Agreed"]
        draw_table(agreement.set_axis(headings, axis="columns"))
