"""The lists and buttons with which a reviewer puts a change to a cluster together."""

import streamlit as st

from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.confirmation import ask_to_confirm
from hilum.ontology import Kind
from hilum.ontology.changes import Change

_EVERYWHERE = ""


def draw_change_button(label: str, change: Change, *, enabled: bool = True, key: str | None = None) -> None:
    """A click does not make the change, but asks to confirm it."""
    st.button(label, on_click=ask_to_confirm, args=[change], disabled=not enabled, key=key)


def choose_other_cluster(context: PageContext, label: str, cluster: str) -> str | None:
    """The id of any cluster but this one, or None until one is chosen."""
    names = {other.id: other.name for other in context.curation.clusters() if other.id != cluster}
    return st.selectbox(
        label,
        list(names),
        index=None,
        format_func=names.__getitem__,
        placeholder="Type to search",
        key=f"{label} {cluster}",
    )


def choose_site(context: PageContext, sites: list[str], key: str) -> str | None:
    """The id of one of these anatomical sites, or None for everywhere."""
    names = {site: f"Only at the {name}" for site, name in context.concept_names(Kind.ANATOMY).items()}
    names[_EVERYWHERE] = "Everywhere"
    chosen = st.selectbox("Where", [_EVERYWHERE, *sites], format_func=names.__getitem__, key=key)
    return chosen or None
