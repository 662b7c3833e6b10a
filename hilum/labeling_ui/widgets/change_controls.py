"""The lists and boxes with which a reviewer puts a change to a cluster together."""

from dataclasses import replace

import streamlit as st

from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.proposing import Proposer
from hilum.ontology import Kind
from hilum.ontology.changes import Change

_EVERYWHERE = ""


def cluster_names(context: PageContext, but: str = "") -> dict[str, str]:
    """By id, those that a phrase can go to."""
    return {cluster.id: cluster.name for cluster in context.curation.vocabulary.clusters() if cluster.id != but}


def choose_other_cluster(context: PageContext, label: str, cluster: str) -> str | None:
    """The id of any cluster but this one, or None until one is chosen."""
    names = cluster_names(context, but=cluster)
    key = f"{label} {cluster}"
    return st.selectbox(label, list(names), None, names.__getitem__, key=key, placeholder="Type to search")


def choose_site(context: PageContext, sites: list[str], key: str) -> str | None:
    """The id of one of these anatomical sites, or None for everywhere."""
    names = {site: f"Only at the {name}" for site, name in context.concept_names(Kind.ANATOMY).items()}
    names[_EVERYWHERE] = "Everywhere"
    chosen = st.selectbox("Where", [_EVERYWHERE, *sites], format_func=names.__getitem__, key=key)
    return chosen or None


def draw_naming_form(proposer: Proposer, change: Change, prompt: str, verb: str, key: str) -> None:
    """The change gets the name as it stands in the box at the click. A box outside a form sends it only later."""

    def ask() -> None:
        proposer.ask(replace(change, name=st.session_state[key]))

    with st.form(f"form of {key}", border=False):
        st.text_input(prompt, change.name or "", key=key)
        st.form_submit_button(verb, on_click=ask)
