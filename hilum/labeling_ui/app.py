"""The script that Streamlit runs for every click. No page is drawn until the reviewer has signed in."""

import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from hilum.api.workspace import Workspace
from hilum.errors import HilumError
from hilum.labeling_ui import signing_in
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.notices import draw_error, draw_notice
from hilum.labeling_ui.widgets.style import RELEASE_FOCUS, STYLE
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.workspace import CURATED


class _Screen(NamedTuple):
    module: str  # in screens/
    url_path: str
    title: str
    icon: str  # one of Material Symbols


_LOGO = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")
_LABEL_SET_KEY = "label_set"
_MENU = {
    "": [
        _Screen("overview", "overview", "Overview", "dashboard"),
        _Screen("labels", "labels", "Labels", "label"),
    ],
    "Vocabulary": [
        _Screen("terms", "terms", "Terms to review", "rate_review"),
        _Screen("clusters", "clusters", "Clusters", "bubble_chart"),
        _Screen("consensus", "consensus", "Consensus", "handshake"),
        _Screen("hierarchy", "hierarchy", "Hierarchy", "account_tree"),
    ],
    "Gold labels": [
        _Screen("tasks", "tasks", "Review tasks", "checklist"),
        _Screen("read_cases", "reading", "Read cases", "radiology"),
        _Screen("adjudication", "adjudication", "Adjudicate", "gavel"),
        _Screen("agreement", "agreement", "Agreement", "analytics"),
    ],
    "Use": [
        _Screen("export", "export", "Export", "download"),
        _Screen("study", "study", "Reader study", "timer"),
    ],
}


def _main() -> None:
    workspace = _open_workspace(sys.argv[1])
    reviewer = signing_in.current_reviewer(workspace)
    label_set_name = st.session_state.get(_LABEL_SET_KEY, CURATED)
    context = PageContext(workspace=workspace, reviewer=reviewer or "", label_set_name=label_set_name, pages={})
    # The pages are declared even before signing in, so that the address still leads to its page afterwards.
    page = st.navigation(_declare_pages(context), position="sidebar" if reviewer else "hidden", expanded=True)
    if not reviewer:
        signing_in.draw_sign_in_form(workspace)
        return
    _draw_sidebar(context)
    draw_notice()
    page.run()


@st.cache_resource(show_spinner=False)
def _open_workspace(path: str) -> Workspace:
    """One for all reviewers, so that they share what it has cached."""
    return Workspace(path)


def _declare_pages(context: PageContext) -> dict[str, list[st.Page]]:
    """Put the pages into the context, and return them by the menu's headings."""
    sections = {}
    for heading, screens in _MENU.items():
        for screen in screens:
            context.pages[screen.module] = st.Page(
                partial(_draw_screen, screen.module, context),
                title=screen.title,
                icon=f":material/{screen.icon}:",
                url_path=screen.url_path,
            )
        sections[heading] = [context.pages[screen.module] for screen in screens]
    return sections


def _draw_screen(module: str, context: PageContext) -> None:
    """A screen is imported when it is first opened, since some need heavy libraries."""
    import_module(f"hilum.labeling_ui.screens.{module}").draw(context)


def _draw_sidebar(context: PageContext) -> None:
    curated_first = sorted(context.storage.label_set_names(), key=lambda name: name != CURATED)
    st.sidebar.selectbox("Label set", curated_first, key=_LABEL_SET_KEY)
    st.sidebar.caption(f"Signed in as {escape_markdown(context.reviewer)}")
    st.sidebar.button("Sign out", on_click=signing_in.sign_out, args=[context.workspace])
    st.sidebar.html(RELEASE_FOCUS, unsafe_allow_javascript=True)


if __name__ == "__main__":
    st.set_page_config(page_title="hilum", page_icon=_LOGO, layout="wide")
    st.logo(_LOGO, size="large")
    st.html(STYLE)
    try:
        _main()
    except HilumError as error:
        draw_error(error)
