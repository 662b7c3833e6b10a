"""The one way to ask before an action: a dialog that says what will happen. Y confirms, and Esc cancels.

Call `confirm` as a button's `on_click`, or under `if st.button(…)`. No page has Y as a key of its own.
"""

from collections.abc import Callable

import streamlit as st

from hilum.errors import HilumError
from hilum.labeling_ui.access import authorise
from hilum.labeling_ui.widgets.notices import draw_error, run_with_notice
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.workspace.accounts import Role
from hilum.workspace.log import MAX_COMMENT_CHARACTERS

Effect = str | Callable[[], None]  # what will happen, as plain text or as a function that draws it

_REASON_KEY = "reason for confirming"
# Streamlit listens for every button's key on the document, so those of the page would act behind the dialog.
_KEEP_KEYS_FROM_THE_PAGE = """<script>document.documentElement.onkeydown = event => {
    const isForTheDialog = ['y', 'Y', 'Tab'].includes(event.key)
    if (document.querySelector('.stDialog') && !isForTheDialog) event.stopPropagation()
}</script>"""


def confirm(title: str, effect: Effect, role: Role, action: Callable[[], str | None]) -> None:
    """Open the dialog. Once it is confirmed, `action` runs as in `run_with_notice`, and the page is drawn again."""
    _open(title, effect, role, action, asks_why=False)


def confirm_with_reason(title: str, effect: Effect, role: Role, action: Callable[[str], str | None]) -> None:
    """The same, with a box for a reason, which `action` is given."""
    _open(title, effect, role, lambda: action(st.session_state[_REASON_KEY]), asks_why=True)


def _open(title: str, effect: Effect, role: Role, action: Callable[[], str | None], *, asks_why: bool) -> None:
    st.session_state.pop(_REASON_KEY, None)
    in_dialog = st.dialog(escape_markdown(title), width="medium", on_dismiss="rerun")
    in_dialog(_draw_form)(effect, role, action, asks_why=asks_why)


def _draw_form(effect: Effect, role: Role, action: Callable[[], str | None], *, asks_why: bool) -> None:
    def do_and_close() -> None:
        run_with_notice(role, action)
        st.rerun()

    with st.form("confirming", border=False):  # a form, so that Enter in the reason confirms
        can_confirm = _draw_effect(effect, role)
        if asks_why and can_confirm:
            st.text_input("Why? (optional)", key=_REASON_KEY, max_chars=MAX_COMMENT_CHARACTERS)
        with st.container(horizontal=True):
            st.form_submit_button(
                "Confirm", type="primary", shortcut="Y", on_click=do_and_close, disabled=not can_confirm
            )
            st.form_submit_button("Cancel", shortcut="Esc", on_click=st.rerun)
            st.html(_KEEP_KEYS_FROM_THE_PAGE, unsafe_allow_javascript=True)


def _draw_effect(effect: Effect, role: Role) -> bool:
    """Returns whether it could be drawn. A dialog runs without the app's script, and so without its sign-in."""
    try:
        authorise(role)
        if callable(effect):
            effect()
        else:
            st.markdown(escape_markdown(effect))
    except HilumError as error:
        draw_error(error)
        return False
    return True
