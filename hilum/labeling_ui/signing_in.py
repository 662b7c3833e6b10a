"""Sign-in. A cookie keeps the session across reloads and restarts, and is checked at every click.

A tab serves one person. Streamlit keeps the callbacks of all that a tab has drawn, so the next person reloads it.
"""

import streamlit as st

from hilum.api.workspace import Workspace
from hilum.errors import InputError
from hilum.labeling_ui.access import TOKEN_KEY, cookie_name, session_token
from hilum.labeling_ui.hospital_sign_in import CLAIM_SETTING, session_for
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.workspace.accounts import SESSION_SECONDS

# Keys of the tab's state.
_NEW_TOKEN = "new token"  # one that was made in this tab, and so must be put in the cookie
_HAS_SERVED = "has served someone"
_REFUSAL = "sign-in refused"


def current_reviewer(workspace: Workspace) -> str | None:
    """Who is signed in. A key in the address, or the answer of the hospital's sign-in, signs its holder in first."""
    key = st.query_params.pop("key", None)
    if key:
        _sign_in_with_key(workspace, key)
    elif _has_hospital_sign_in() and TOKEN_KEY not in st.session_state:  # the provider's answer opens a new tab's state
        _sign_in_through_hospital(workspace)
    token = session_token(workspace)
    new_token = st.session_state.get(_NEW_TOKEN)
    if new_token and new_token != token:
        st.html(
            f"<script>{_setting_cookie(workspace, new_token)}; location.reload()</script>", unsafe_allow_javascript=True
        )
        st.stop()
    reviewer = workspace.reviewers.signed_in(token)
    if reviewer:
        st.session_state[_HAS_SERVED] = True
    if reviewer and new_token:
        st.sidebar.html(f"<script>{_setting_cookie(workspace, new_token)}</script>", unsafe_allow_javascript=True)
    return reviewer


def sign_out(workspace: Workspace) -> None:
    workspace.reviewers.sign_out(session_token(workspace))


def draw_sign_in_form(workspace: Workspace) -> None:
    def submit() -> None:
        _sign_in_with_key(workspace, st.session_state["typed_key"])

    _, middle, _ = st.columns([1, 2, 1])
    with middle:
        st.title("Sign in to hilum", anchor=False)
        if _REFUSAL in st.session_state:
            st.error(escape_markdown(st.session_state[_REFUSAL]))
        if _has_hospital_sign_in():
            st.button("Use your hospital account", type="primary", width="stretch", on_click=st.login)
        with st.form("sign_in", clear_on_submit=True):
            st.text_input("Your access key", type="password", key="typed_key", autocomplete="current-password")
            st.form_submit_button(
                "Sign in", type="secondary" if _has_hospital_sign_in() else "primary", on_click=submit
            )
            st.caption("No key yet? Ask whoever runs hilum for you.")


def _has_hospital_sign_in() -> bool:
    return "is_logged_in" in st.user  # which Streamlit sets, to either value, once it has a provider


def _sign_in_with_key(workspace: Workspace, key: str) -> None:
    try:
        token = workspace.reviewers.sign_in(key)
        if not token:
            raise InputError("That key is not valid. It may have been replaced, or be a link that was already used.")
        _begin_session(workspace, token)
    except InputError as error:
        st.session_state[_REFUSAL] = str(error)


def _sign_in_through_hospital(workspace: Workspace) -> None:
    try:
        token = session_for(workspace.reviewers, st.user.to_dict(), st.secrets["auth"][CLAIM_SETTING])
        if token:
            _begin_session(workspace, token)
    except InputError as error:
        st.session_state[_REFUSAL] = str(error)


def _begin_session(workspace: Workspace, token: str) -> None:
    """This ends the browser's last session, which its other tabs would otherwise go on with."""
    sign_out(workspace)
    st.session_state.pop(_REFUSAL, None)
    st.session_state[_NEW_TOKEN] = token
    if _HAS_SERVED not in st.session_state:
        st.session_state[TOKEN_KEY] = token


def _setting_cookie(workspace: Workspace, token: str) -> str:
    """A statement of JavaScript. hilum made the token, so it is safe there."""
    cookie = f"{cookie_name(workspace.path)}={token}; path=/; max-age={SESSION_SECONDS}; samesite=strict"
    return f"document.cookie = '{cookie}' + (location.protocol === 'https:' ? '; secure' : '')"
