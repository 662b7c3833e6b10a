"""Sign-in. A cookie keeps the session across reloads and restarts, and is checked at every click."""

import streamlit as st

from hilum.api.workspace import Workspace
from hilum.files.digests import digest
from hilum.workspace.accounts import SESSION_SECONDS


def current_reviewer(workspace: Workspace) -> str | None:
    """Who is signed in. A key in the address signs its holder in first."""
    key = st.query_params.pop("key", None)
    if key:
        _sign_in(workspace, key)
    reviewer = workspace.reviewers.signed_in(session_token(workspace))
    if reviewer and "token" in st.session_state:  # then hilum made the token, so it is safe in a script
        _set_cookie(workspace, st.session_state["token"])
    return reviewer


def sign_out(workspace: Workspace) -> None:
    workspace.reviewers.sign_out(session_token(workspace))
    st.session_state.clear()


def draw_sign_in_form(workspace: Workspace) -> None:
    def submit() -> None:
        _sign_in(workspace, st.session_state["typed_key"])

    _, middle, _ = st.columns([1, 2, 1])
    with middle, st.form("sign_in", clear_on_submit=True):
        st.title("Sign in to hilum")
        st.text_input("Your access key", type="password", key="typed_key", autocomplete="current-password")
        st.form_submit_button("Sign in", type="primary", on_click=submit)
        if st.session_state.get("key_refused"):
            st.error("That key is not valid. It may have been replaced, or be a link that was already used.")
        st.caption("No key yet? Ask whoever runs hilum for you.")


def _sign_in(workspace: Workspace, key: str) -> None:
    token = workspace.reviewers.sign_in(key)
    if token:
        st.session_state["token"] = token
    st.session_state["key_refused"] = not token


def session_token(workspace: Workspace) -> str:
    token: str = st.session_state.get("token") or st.context.cookies.get(_cookie_name(workspace), "")
    return token


def _cookie_name(workspace: Workspace) -> str:
    """It differs by workspace, since the ports of a host share their cookies."""
    return f"hilum_{digest(str(workspace.path))}"


def _set_cookie(workspace: Workspace, token: str) -> None:
    cookie = f"{_cookie_name(workspace)}={token}; path=/; max-age={SESSION_SECONDS}; samesite=strict"
    secure_if_https = "(location.protocol === 'https:' ? '; secure' : '')"
    st.sidebar.html(f"<script>document.cookie = '{cookie}' + {secure_if_https}</script>", unsafe_allow_javascript=True)
