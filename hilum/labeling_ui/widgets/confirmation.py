"""Before a change is proposed, show what it would do."""

from functools import partial

import pandas as pd
import streamlit as st

from hilum.curation import Proposal, Standing
from hilum.errors import HilumError, counted
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.example_sentences import draw_sentence
from hilum.labeling_ui.widgets.notices import draw_error, run_with_notice
from hilum.labeling_ui.widgets.text import CELL_WORDS, escape_markdown
from hilum.ontology.changes import Change
from hilum.workspace.accounts import Role
from hilum.workspace.log import MAX_COMMENT_CHARACTERS

_MOST_EXAMPLES = 4


def ask_to_confirm(change: Change) -> None:
    """A button's callback, after which `draw_confirmation` shows the change."""
    st.session_state["pending"] = change


def has_change_to_confirm() -> bool:
    return "pending" in st.session_state


def changes_confirmed() -> int:
    """How many, since the app was loaded. A widget with this in its key starts afresh after each."""
    return int(st.session_state.get("decided", 0))


def draw_confirmation(context: PageContext) -> None:
    """The change that waits to be confirmed, with its effect."""
    change: Change = st.session_state["pending"]
    with st.form("confirming"):  # a form, so that Enter in the reason confirms
        try:
            description = context.curation.prepared(change).describe(context.ontology)
            st.subheader(escape_markdown(description), anchor=False)
            draw_effect(context, change)
            st.text_input("Why? (optional)", key="why", max_chars=MAX_COMMENT_CHARACTERS)
            is_valid = True
        except HilumError as error:
            draw_error(error)
            is_valid = False
        with st.container(horizontal=True):
            st.form_submit_button(
                "Confirm",
                type="primary",
                shortcut="Y",
                on_click=run_with_notice,
                args=[Role.RADIOLOGIST, partial(_confirm, context, change)],
                disabled=not is_valid,
            )
            st.form_submit_button("Go back", shortcut="B", on_click=_forget_change)


def _confirm(context: PageContext, change: Change) -> str:
    proposal = context.curation.propose(context.reviewer, change, st.session_state.get("why", ""))
    _forget_change()
    st.session_state["decided"] = changes_confirmed() + 1
    return describe_outcome(context, proposal)


def _forget_change() -> None:
    st.session_state.pop("pending", None)


def describe_outcome(context: PageContext, proposal: Proposal) -> str:
    """Where a proposal stands, for the reviewer who has just made it or voted on it."""
    description = proposal.change.describe(context.ontology)
    if proposal.standing is Standing.OPEN:
        return f"Saved, and waiting for a colleague to agree: {description}."
    if proposal.standing is Standing.IN_FORCE:
        return f"Agreed, and now in force: {description}."
    return f"Dropped: {description}."


def draw_effect(context: PageContext, change: Change) -> None:
    """How many reports would change label, with some examples."""
    with st.spinner("Working out the effect on the labels…"):
        preview = context.curation.preview(change, context.label_set_name)
    if not preview.reports:
        st.info("No report would change label in this label set.")
        return
    about = "About " if preview.is_estimate else ""
    st.warning(f"{about}{counted(preview.reports, 'report')} would change label.")

    names = context.label_names()
    gains = [f"{names.get(label, label)} {gain:+,}" for label, gain in preview.net_gains().items()]
    if gains and not preview.is_estimate:
        st.caption(escape_markdown(f"Reports in which it is present: {', '.join(gains)}"))
    for example in preview.examples(_MOST_EXAMPLES).to_dict("records"):
        name = names.get(example["label"], example["label"])
        is_numeric = example["label"] in preview.numeric_labels
        before = _cell_word(example["before"], is_numeric=is_numeric)
        after = _cell_word(example["after"], is_numeric=is_numeric)
        note = f"{name}: {before} → {after} · report {example['report_id']}"
        draw_sentence(example["sentence"], highlight=example["text"], note=note)


def _cell_word(cell: float | None, *, is_numeric: bool) -> str:
    if pd.isna(cell):
        return "not mentioned"
    return f"{cell:g}" if is_numeric else CELL_WORDS[int(cell)]
