"""Sign-in. A cookie keeps the session across reloads and restarts, and is checked at every click."""

import streamlit as st

from hilum.files.digests import digest
from hilum.review.reviewers import SESSION_SECONDS
from hilum.workspace import Workspace


def _cookie(workspace: Workspace) -> str:
    return f"hilum_{digest(str(workspace.folder.path))}"  # cookies are shared between the ports of a host


def reviewer(workspace: Workspace) -> str | None:
    if key := st.query_params.pop("key", None):
        _sign_in(workspace, key)
    token = st.session_state.get("token") or st.context.cookies.get(_cookie(workspace), "")
    name = workspace.reviewers.signed_in(token)
    if name and "token" in st.session_state:  # then hilum made it, and it is safe in a script
        attributes = f"path=/; max-age={SESSION_SECONDS}; samesite=strict"
        secure = "(location.protocol === 'https:' ? '; secure' : '')"
        script = f"<script>document.cookie = '{_cookie(workspace)}={token}; {attributes}' + {secure}</script>"
        st.sidebar.html(script, unsafe_allow_javascript=True)
    return name


def _sign_in(workspace: Workspace, key: str) -> None:
    if token := workspace.reviewers.sign_in(key):
        st.session_state["token"] = token
    st.session_state["key_refused"] = not token


def sign_out(workspace: Workspace) -> None:
    workspace.reviewers.sign_out(st.session_state.get("token") or st.context.cookies.get(_cookie(workspace), ""))
    st.session_state.clear()


def draw_form(workspace: Workspace) -> None:
    with st.columns([1, 2, 1])[1], st.form("sign_in", clear_on_submit=True):
        st.title("Sign in to hilum")
        st.text_input("Your access key", type="password", key="typed_key", autocomplete="current-password")
        st.form_submit_button(
            "Sign in", type="primary", on_click=lambda: _sign_in(workspace, st.session_state["typed_key"])
        )
        if st.session_state.get("key_refused"):
            st.error("That key is not valid. It may have been replaced, or be a link that was already used.")
        st.caption("No key yet? Ask whoever runs hilum for you.")
