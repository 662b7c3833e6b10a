"""Open proposals, disagreements side by side, and the history with its undo."""

from functools import partial

import streamlit as st

from hilum.curation import Change
from hilum.errors import HilumError
from hilum.labeling_ui import confirming, drawing
from hilum.labeling_ui.visit import Visit
from hilum.review import Ledger, Proposal, Standing
from hilum.review.consensus import MAX_COMMENT_CHARACTERS

_HISTORY_A_PAGE = 20


def draw(visit: Visit) -> None:
    st.title("Consensus", anchor=False)
    ledger, quorum = visit.curation.ledger(), visit.curation.consensus().quorum
    st.caption(f"Round {ledger.round} · a change needs the agreement of {drawing.count(quorum, 'reviewer')}")
    proposals, history, round_ = st.tabs(["Open proposals", "History", "This round"])
    with history:
        _draw_history(visit, ledger)
    with round_:
        _draw_round(visit, ledger)
    with proposals:
        _draw_open(visit, ledger)


def _describe(visit: Visit, proposal: Proposal) -> str:
    return drawing.plain(Change.from_content(proposal.content).describe(visit.workspace.ontology))


def _when(at: str) -> str:
    return f"{at[:10]} {at[11:16]} UTC"


def _draw_open(visit: Visit, ledger: Ledger) -> None:
    waiting = ledger.waiting_for(visit.reviewer)
    answered = [case for case in ledger.cases() if case not in waiting]
    cases = waiting + sorted(answered, key=lambda case: not _is_disputed(case))
    if not cases:
        st.success("No proposal is open, and no disagreement is left.")
        return
    position = st.session_state.get("case", 0) % len(cases)
    case = cases[position]
    state = (
        "⚠ Disagreement" if _is_disputed(case) else "Waiting for you" if case in waiting else "Waiting for a colleague"
    )
    st.progress((position + 1) / len(cases), f"{position + 1} of {len(cases)} · {state}")
    key = f"comment {case[0].id} {case[0].last_entry.id}"
    st.text_input("Your comment (optional)", key=key, max_chars=MAX_COMMENT_CHARACTERS)
    cards = [column.container(border=True) for column in st.columns(len(case))]
    for number, (card, proposal) in enumerate(zip(cards, case, strict=True), 1):
        with card:
            _draw_proposal(visit, proposal, number, key)
    with st.container(horizontal=True):
        for label, shortcut, step in (("Skip", "S", 1), ("Go back", "B", -1)):
            moved = {"case": position + step}
            st.button(
                label, shortcut=shortcut, on_click=st.session_state.update, kwargs=moved, disabled=len(cases) == 1
            )
    # Last, since they are the slowest.
    for card, proposal in zip(cards, case, strict=True):
        with card:
            try:
                confirming.draw_effect(visit, Change.from_content(proposal.content))
            except HilumError as error:
                st.error(drawing.plain(str(error)))


def _is_disputed(case: list[Proposal]) -> bool:
    return len(case) > 1 or bool(case[0].voters(agreeing=False))


def _draw_proposal(visit: Visit, proposal: Proposal, number: int, comment_key: str) -> None:
    def vote(agree: bool) -> str:
        why = st.session_state.get(comment_key, "")
        after = visit.curation.consensus().vote(visit.reviewer, proposal.id, agree=agree, why=why)
        return (
            confirming.outcome(visit, after)
            if agree or after.standing is not Standing.OPEN
            else "Your objection is saved."
        )

    st.markdown(f"**{_describe(visit, proposal)}**")
    with st.container(horizontal=True):
        for label, agree, shortcut in (("Agree", True, str(number)), ("Disagree", False, "D" if number == 1 else None)):
            st.button(
                label,
                type="primary" if agree else "secondary",
                shortcut=shortcut if number < 10 else None,
                key=f"{label} {proposal.id}",
                on_click=drawing.act,
                args=[partial(vote, agree)],
            )
    for column, agreeing in zip(st.columns(2), (True, False), strict=True):
        with column:
            for who in proposal.voters(agreeing=agreeing):
                entry = proposal.votes[who]
                heading = f"{'✓' if agreeing else '✗'} {who} {'agrees' if agreeing else 'disagrees'}"
                drawing.sentence(f"{heading}: {entry.why}" if entry.why else heading, "", note=_when(entry.at))
    change = Change.from_content(proposal.content)
    if change.cluster and change.phrases:
        with st.expander("The term in the reports"):
            drawing.examples(visit.curation.examples(change.cluster, change.phrases[0], 3))


def _draw_history(visit: Visit, ledger: Ledger) -> None:
    closed = [proposal for proposal in ledger.proposals.values() if proposal.standing is not Standing.OPEN]
    closed.sort(key=lambda proposal: -proposal.last_entry.id)
    if not closed:
        st.info("Nothing has been decided yet.")
    pages = -(-len(closed) // _HISTORY_A_PAGE)
    first = (st.number_input("Page", 1, pages) - 1) * _HISTORY_A_PAGE if pages > 1 else 0
    for proposal in closed[first : first + _HISTORY_A_PAGE]:
        text, button = st.container(border=True).columns([6, 1], vertical_alignment="center")
        text.markdown(f"**{proposal.standing.capitalize()}:** {_describe(visit, proposal)}")
        said = [entry for entry in proposal.history if entry.action not in ("settle", "drop")]
        lines = (f"{own.who}, {_when(own.at)}: {own.action}" + (f" – {own.why}" if own.why else "") for own in said)
        text.caption(drawing.plain("\n".join(lines)))
        if proposal.standing is Standing.IN_FORCE:
            button.button(
                "Undo", key=f"undo {proposal.id}", on_click=drawing.act, args=[partial(_undo, visit, proposal)]
            )


def _undo(visit: Visit, proposal: Proposal) -> str:
    visit.curation.consensus().undo(visit.reviewer, proposal.id)
    return f"Undone: {Change.from_content(proposal.content).describe(visit.workspace.ontology)}."


def _draw_round(visit: Visit, ledger: Ledger) -> None:
    members = visit.curation.members()
    left = int((members["needs_review"] & ~members["agreed"]).sum())
    for column, (name, number) in zip(
        st.columns(3),
        {"Decisions in force": len(ledger.in_force), "Open proposals": len(ledger.open()), "Terms left": left}.items(),
        strict=True,
    ):
        column.metric(name, f"{number:,}", border=True)
    st.write("Closing the round brings back the terms that were skipped, clustered around all that has been agreed.")

    def close() -> str:
        visit.curation.consensus().close_round(visit.reviewer, ledger.round)
        return f"Round {ledger.round + 1} has begun."

    st.button(f"Close round {ledger.round}", on_click=drawing.act, args=[close], disabled=not left)
    if len(pairs := ledger.agreement()):
        st.subheader("Agreement at first sight", anchor=False)
        st.dataframe(
            pairs.set_axis(["Reviewer", "Colleague", "Shared cases", "Agreed"], axis="columns"), hide_index=True
        )
