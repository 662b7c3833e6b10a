"""The one way from a click to a decision: a dialog shows its effect, and a toast says what came of it."""

from collections.abc import Callable
from copy import copy

import streamlit as st

from hilum.curation import Motion, Proposal, Standing
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.confirm_dialog import confirm_with_reason
from hilum.labeling_ui.widgets.effects import draw_effect
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.ontology.changes import Change
from hilum.workspace.accounts import Role


class Proposer:
    """A page makes one before it reads anything else. What colleagues settle after that is a conflict."""

    def __init__(self, context: PageContext) -> None:
        self.context = context
        self.on_saved: Callable[[Proposal], None] = lambda _: None
        self._seen = context.curation.proposals().last_entry

    def telling(self, on_saved: Callable[[Proposal], None]) -> "Proposer":
        """The same, but it also calls this with each proposal that it saves."""
        other = copy(self)
        other.on_saved = on_saved
        return other

    def ask(self, motion: Motion | Callable[[], Motion]) -> None:
        """A widget's callback. A function is called inside the dialog, which then shows its error."""
        context = self.context
        shown: list[Motion] = []

        def draw() -> None:
            asked = motion() if callable(motion) else motion
            shown[:] = [context.curation.prepared(asked) if isinstance(asked, Change) else asked]
            st.markdown(f"**{escape_markdown(shown[0].describe(context.ontology))}**")
            draw_effect(context, shown[0])
            if context.curation.consensus().quorum > 1:
                st.caption("It takes effect when a colleague agrees.")

        confirm_with_reason("Your decision", draw, Role.RADIOLOGIST, lambda why: self.save(shown[0], why))

    def button(self, label: str, motion: Motion, *, enabled: bool = True, key: str | None = None) -> None:
        st.button(label, on_click=self.ask, args=[motion], disabled=not enabled, key=key)

    def save(self, motion: Motion, why: str = "") -> str:
        proposal = self.context.curation.propose(self.context.reviewer, motion, why, seen=self._seen)
        st.session_state["decided"] = decisions_made() + 1
        self.on_saved(proposal)
        return describe_outcome(self.context, proposal)


def decisions_made() -> int:
    """How many, since the app was loaded. A widget with this in its key starts afresh after each."""
    return int(st.session_state.get("decided", 0))


def describe_outcome(context: PageContext, proposal: Proposal) -> str:
    """Where a proposal stands, for the reviewer who has just made it or voted on it."""
    description = proposal.change.describe(context.ontology)
    if proposal.standing is Standing.OPEN:
        return f"Saved, and waiting for a colleague to agree: {description}."
    if proposal.standing is Standing.IN_FORCE:
        return f"Agreed, and now in force: {description}."
    return f"{proposal.standing.capitalize()}: {description}."
