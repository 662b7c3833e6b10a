"""The one check before every action. Streamlit runs a callback before the page, and so before its sign-in."""

import os

import streamlit as st

from hilum.api.workspace import Workspace
from hilum.labeling_ui.signing_in import session_token
from hilum.workspace.accounts import Role

WORKSPACE_VARIABLE = "HILUM_SERVED_WORKSPACE"  # how the server tells Streamlit's script


@st.cache_resource(show_spinner=False)
def served_workspace() -> Workspace:
    """One for all reviewers, so that they share what it has cached."""
    return Workspace(os.environ[WORKSPACE_VARIABLE])


def authorise(needed: Role) -> str:
    """Returns who is signed in at this moment, if their role allows the action."""
    workspace = served_workspace()
    return workspace.reviewers.permit(session_token(workspace), needed)
