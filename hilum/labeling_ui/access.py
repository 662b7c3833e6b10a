"""The one check before every action. Streamlit runs a callback before the page, and so before its sign-in."""

import sys

import streamlit as st

from hilum.api.workspace import Workspace
from hilum.errors import InputError
from hilum.labeling_ui.signing_in import session_token
from hilum.workspace.accounts import Role


@st.cache_resource(show_spinner=False)
def served_workspace() -> Workspace:
    """One for all reviewers, so that they share what it has cached."""
    return Workspace(sys.argv[1])


def authorise(needed: Role) -> str:
    """Returns who is signed in at this moment, if their role allows the action."""
    workspace = served_workspace()
    reviewer = workspace.reviewers.signed_in(session_token(workspace))
    if not reviewer:
        raise InputError("You are no longer signed in, so nothing was done. Sign in again.")
    if not workspace.reviewers.role_of(reviewer).covers(needed):
        raise InputError(f"This needs the role {needed}, so nothing was done. Ask whoever runs hilum for you.")
    return reviewer
