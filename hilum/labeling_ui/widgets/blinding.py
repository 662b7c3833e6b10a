"""Say that a page leaves out the cases that its reviewer still reads blind."""

import streamlit as st

from hilum.errors import counted
from hilum.labeling_ui.page_context import PageContext


def draw_hidden_note(context: PageContext) -> None:
    hidden = context.curation.hidden_from(context.reviewer)
    if hidden:
        cases = counted(len(hidden), "case")
        st.caption(f"Until you finish your task, lists and label counts leave out the {cases} that you read blind.")
