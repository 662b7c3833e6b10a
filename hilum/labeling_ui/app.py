"""The script that Streamlit runs for every click. No page is drawn until the reviewer has signed in."""

from functools import partial
from importlib import import_module
from pathlib import Path

import streamlit as st

from hilum.errors import HilumError
from hilum.labeling_ui import signing_in
from hilum.labeling_ui.access import served_workspace
from hilum.labeling_ui.menu import MENU, Screen
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.address import choose_label_set
from hilum.labeling_ui.widgets.connection import WATCH_CONNECTION
from hilum.labeling_ui.widgets.links import FOLLOW_LINKS
from hilum.labeling_ui.widgets.notices import draw_error, draw_notice
from hilum.labeling_ui.widgets.style import RELEASE_FOCUS, STYLE
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.workspace import CURATED
from hilum.workspace.accounts import Role

_LOGO = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")
_SIDEBAR_PIXELS = 220
_SCREENS = [screen for screens in MENU.values() for screen in screens]


def _main() -> None:
    workspace = served_workspace()
    reviewer = signing_in.current_reviewer(workspace)
    role = workspace.reviewers.role_of(reviewer) if reviewer else Role.READER
    # A reader's cases bring their own labels.
    label_set_name = choose_label_set(workspace.storage) if role.covers(Role.RADIOLOGIST) else CURATED
    context = PageContext(
        workspace=workspace, reviewer=reviewer or "", role=role, label_set_name=label_set_name, pages={}
    )
    # The pages are declared even before signing in, so that the address still leads to its page afterwards.
    page = st.navigation(_declare_pages(context), position="sidebar" if reviewer else "hidden", expanded=True)
    if not reviewer:
        signing_in.draw_sign_in_form(workspace)
        return
    _draw_sidebar(context)
    draw_notice()
    page.run()


def _declare_pages(context: PageContext) -> dict[str, list[st.Page]]:
    """Put the pages into the context, and return them by the menu's headings."""
    sections = {}
    for heading, screens in MENU.items():
        for screen in screens:
            context.pages[screen.module] = st.Page(
                partial(_draw_screen, screen, context),
                title=screen.title,
                icon=f":material/{screen.icon}:",
                url_path=screen.url_path,
                visibility="visible" if context.may(screen.role) else "hidden",
            )
        sections[heading] = [context.pages[screen.module] for screen in screens]
    return sections


def _draw_screen(screen: Screen, context: PageContext) -> None:
    """A screen is imported when it is first opened, since some need heavy libraries."""
    if context.may(screen.role):
        import_module(f"hilum.labeling_ui.screens.{screen.module}").draw(context)
    elif screen == _SCREENS[0]:  # where the app's own address leads
        first_allowed = next(other for other in _SCREENS if context.may(other.role))
        st.switch_page(context.pages[first_allowed.module])
    else:
        st.info(f"This page needs the role {screen.role}, and yours is {context.role}. Ask whoever runs hilum for you.")


def _draw_sidebar(context: PageContext) -> None:
    st.sidebar.caption(f"Signed in as {escape_markdown(context.reviewer)} ({context.role})")
    st.sidebar.button("Sign out", on_click=signing_in.sign_out, args=[context.workspace])
    st.sidebar.html(RELEASE_FOCUS + WATCH_CONNECTION + FOLLOW_LINKS, unsafe_allow_javascript=True)


if __name__ == "__main__":
    st.set_page_config(page_title="hilum", page_icon=_LOGO, layout="wide", initial_sidebar_state=_SIDEBAR_PIXELS)
    st.logo(_LOGO, size="large")
    st.html(STYLE)
    try:
        _main()
    except HilumError as error:
        draw_error(error)
