"""The script that Streamlit runs for every click. No page is drawn until the reviewer has signed in."""

import sys
from functools import partial
from importlib import import_module
from pathlib import Path

import streamlit as st

from hilum.errors import HilumError
from hilum.labeling_ui import drawing, signing_in
from hilum.labeling_ui.visit import Visit
from hilum.workspace import CURATED, Curation, Workspace

_ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")
_PAGES = {
    "": {"overview": ("Overview", "dashboard"), "labels": ("Labels", "label")},
    "Vocabulary": {
        "terms": ("Terms to review", "rate_review"),
        "clusters": ("Clusters", "bubble_chart"),
        "consensus": ("Consensus", "handshake"),
        "hierarchy": ("Hierarchy", "account_tree"),
    },
    "Gold labels": {
        "tasks": ("Review tasks", "checklist"),
        "reading": ("Read cases", "radiology"),
        "adjudication": ("Adjudicate", "gavel"),
        "agreement": ("Agreement", "analytics"),
    },
    "Use": {"export": ("Export", "download"), "study": ("Reader study", "timer")},
}


def _draw(screen: str, visit: Visit) -> None:
    import_module(f"hilum.labeling_ui.screens.{screen}").draw(visit)


@st.cache_resource(show_spinner=False)
def _curation(path: str) -> Curation:
    return Curation(Workspace(path))


def _main() -> None:
    curation = _curation(sys.argv[1])
    reviewer = signing_in.reviewer(curation.workspace)
    visit = Visit(
        curation=curation, reviewer=reviewer or "", labels=st.session_state.get("label_set", CURATED), pages={}
    )
    for name, (title, icon) in (page for section in _PAGES.values() for page in section.items()):
        visit.pages[name] = st.Page(partial(_draw, name, visit), title=title, icon=f":material/{icon}:", url_path=name)
    sections = {heading: [visit.pages[name] for name in names] for heading, names in _PAGES.items()}
    page = st.navigation(sections, position="sidebar" if reviewer else "hidden", expanded=True)
    if not reviewer:
        signing_in.draw_form(curation.workspace)
        return
    names = curation.workspace.label_set_names()
    st.sidebar.selectbox("Label set", sorted(names, key=lambda name: name != CURATED), key="label_set")
    st.sidebar.caption(f"Signed in as {drawing.plain(reviewer)}")
    st.sidebar.button("Sign out", on_click=signing_in.sign_out, args=[curation.workspace])
    st.sidebar.html(drawing.RELEASE_FOCUS, unsafe_allow_javascript=True)
    drawing.show_notice()
    page.run()


if __name__ == "__main__":
    st.set_page_config(page_title="hilum", page_icon=_ICON, layout="wide")
    st.logo(_ICON, size="large")
    st.html(drawing.STYLE)
    try:
        _main()
    except HilumError as error:
        st.error(drawing.plain(str(error)))
