"""Tell the reviewer what came of a click."""

from collections.abc import Callable

import streamlit as st

from hilum.errors import HilumError
from hilum.labeling_ui.access import authorise
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.workspace.accounts import Role


def run_with_notice(needed: Role, action: Callable[[], str | None]) -> None:
    """Do an action if the reviewer may, and keep what it returns, or its error, for the top of the next page."""
    try:
        authorise(needed)
        st.session_state["notice"] = (st.success, action())
    except HilumError as error:
        st.session_state["notice"] = (st.error, str(error))


def draw_notice() -> None:
    draw_box, text = st.session_state.pop("notice", (None, None))
    with st.container():  # always there, so that the page below keeps its place
        if text:
            draw_box(escape_markdown(text))


def draw_error(error: HilumError) -> None:
    st.error(escape_markdown(str(error)))
