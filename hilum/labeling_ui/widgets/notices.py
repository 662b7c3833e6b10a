"""Tell the reviewer what came of a click, in a toast, which is in view however far the page is scrolled."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from hilum.errors import HilumError
from hilum.labeling_ui.access import authorise
from hilum.labeling_ui.widgets.flags import without_flags
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.workspace.accounts import Role

_SECONDS_OF_A_SUCCESS = 6
_SECONDS_OF_A_FAILURE = 20
# Streamlit's own toast is narrow, covers the top of the page, and cuts its text at three lines.
_TOAST_STYLE = """<style>
.stToastContainer { top: 0; }
.stToast { width: 34rem; max-width: 90vw; border: 1px solid var(--rule); }
[data-testid=stToastText] { display: block; }
[data-testid=stToastViewButton] { display: none; }
</style>"""


class _Notice(NamedTuple):
    text: str
    icon: str
    seconds: int


def run_with_notice(needed: Role, action: Callable[[], str | None]) -> None:
    """Do an action if the reviewer may, and keep what it returns, or its error, for `draw_notice`."""
    try:
        authorise(needed)
        text = action()
        st.session_state["notice"] = _Notice(text, "check_circle", _SECONDS_OF_A_SUCCESS) if text else None
    except HilumError as error:
        st.session_state["notice"] = _Notice(without_flags(str(error)), "error", _SECONDS_OF_A_FAILURE)


def draw_notice() -> None:
    """The app calls this before every page. A fragment that saves something calls it too."""
    st.html(_TOAST_STYLE)
    notice: _Notice | None = st.session_state.pop("notice", None)
    if notice:
        st.toast(escape_markdown(notice.text), icon=f":material/{notice.icon}:", duration=notice.seconds)


def draw_error(error: HilumError) -> None:
    """In the place of what could not be drawn."""
    st.error(escape_markdown(without_flags(str(error))))
