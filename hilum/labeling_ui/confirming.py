"""Before a change is proposed, show what it would do."""

import streamlit as st

from hilum.curation import Change
from hilum.errors import HilumError
from hilum.labeling_ui import drawing
from hilum.labeling_ui.visit import Visit
from hilum.review import Proposal, Standing
from hilum.review.consensus import MAX_COMMENT_CHARACTERS

_EXAMPLES = 4


def outcome(visit: Visit, proposal: Proposal) -> str:
    what = Change.from_content(proposal.content).describe(visit.workspace.ontology)
    if proposal.standing is Standing.OPEN:
        return f"Saved, and waiting for a colleague to agree: {what}."
    return f"{'Agreed, and now in force' if proposal.standing is Standing.IN_FORCE else 'Dropped'}: {what}."


def draw_effect(visit: Visit, change: Change) -> None:
    with st.spinner("Working out the effect on the labels…"):
        preview = visit.curation.preview(change, visit.labels)
    if not preview.reports:
        st.info("No report would change label in this label set.")
        return
    about = "About " if preview.is_estimate else ""
    st.warning(f"{about}{drawing.count(preview.reports, 'report')} would change label.")
    names = visit.label_names()
    gained, lost = (
        preview.cells[side].eq(1).fillna(False).astype(int).groupby(preview.cells["label"]).sum()
        for side in ("after", "before")
    )
    moved = [f"{names.get(str(label), label)} {net:+,}" for label, net in (gained - lost).items() if net]
    if moved and not preview.is_estimate:
        st.caption(drawing.plain(f"Reports in which it is present: {', '.join(moved)}"))
    shown = preview.cells.drop_duplicates("sentence").fillna({"sentence": "", "text": ""})
    shown = shown.iloc[shown.groupby("label").cumcount().argsort(kind="stable")].head(_EXAMPLES)
    for row in shown.to_dict("records"):
        moves = f"{drawing.cell_word(row['before'])} → {drawing.cell_word(row['after'])}"
        note = f"{names.get(row['label'], row['label'])}: {moves} · report {row['report_id']}"
        drawing.sentence(row["sentence"], row["text"], note=note)


def ask(change: Change) -> None:
    """A button's callback: the page then shows `draw_pending` in place of its buttons."""
    st.session_state["pending"] = change


def draw_pending(visit: Visit) -> bool:
    """Draw the change that waits to be confirmed, if there is one."""
    change: Change | None = st.session_state.get("pending")
    if not change:
        return False

    def confirm() -> str:
        proposal = visit.curation.propose(visit.reviewer, change, st.session_state.get("why", ""))
        st.session_state.pop("pending", None)
        st.session_state["decided"] = st.session_state.get("decided", 0) + 1
        return outcome(visit, proposal)

    with st.form("confirming"):  # a form, so that Enter in the reason confirms
        try:
            st.subheader(
                drawing.plain(visit.curation.prepared(change).describe(visit.workspace.ontology)), anchor=False
            )
            draw_effect(visit, change)
            st.text_input("Why? (optional)", key="why", max_chars=MAX_COMMENT_CHARACTERS)
            is_sound = True
        except HilumError as error:
            st.error(drawing.plain(str(error)))
            is_sound = False
        with st.container(horizontal=True):
            st.form_submit_button(
                "Confirm", type="primary", shortcut="Y", on_click=drawing.act, args=[confirm], disabled=not is_sound
            )
            st.form_submit_button("Go back", shortcut="B", on_click=st.session_state.pop, args=["pending", None])
    return True
