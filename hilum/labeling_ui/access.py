"""The one check before every action. Streamlit runs a callback before the page, and so before its sign-in."""

import os
from pathlib import Path

import streamlit as st

from hilum.api.workspace import Workspace
from hilum.files.digests import digest
from hilum.workspace.accounts import Role

WORKSPACE_VARIABLE = "HILUM_SERVED_WORKSPACE"  # how the server tells Streamlit's script
TOKEN_KEY = "token"  # in the tab's state: the session that its actions are done in


@st.cache_resource(show_spinner=False)
def served_workspace() -> Workspace:
    """One for all reviewers, so that they share what it has cached."""
    return Workspace(os.environ[WORKSPACE_VARIABLE])


def authorise(needed: Role) -> str:
    """Returns who is signed in at this moment, if their role allows the action."""
    workspace = served_workspace()
    return workspace.reviewers.permit(session_token(workspace), needed)


def session_token(workspace: Workspace) -> str:
    """The cookie is read once, since another tab may later put someone else's session in it."""
    token: str = st.session_state.setdefault(TOKEN_KEY, st.context.cookies.get(cookie_name(workspace.path), ""))
    return token


def cookie_name(workspace: Path) -> str:
    """It differs by workspace, since the ports of a host share their cookies."""
    return f"hilum_{digest(str(workspace))}"
