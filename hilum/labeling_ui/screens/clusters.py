"""A cluster's terms, and everything that can be done to them and to it."""

import streamlit as st

from hilum.errors import counted
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.address import choose_in_address, choose_tab
from hilum.labeling_ui.widgets.blinding import draw_hidden_note
from hilum.labeling_ui.widgets.change_controls import choose_other_cluster, cluster_names, draw_naming_form
from hilum.labeling_ui.widgets.cluster_suggestions import draw_terms_to_add
from hilum.labeling_ui.widgets.cluster_terms import draw_cluster_terms
from hilum.labeling_ui.widgets.links import link_to
from hilum.labeling_ui.widgets.proposing import Proposer, decisions_made
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.ontology import Kind
from hilum.ontology.changes import UNCLASSIFIED, Action, Change
from hilum.workspace import CURATED


def draw(context: PageContext) -> None:
    st.title("Clusters", anchor=False)
    proposer = Proposer(context)
    with st.spinner("Collecting the phrases…"):
        subjects = context.curation.subjects()
    names = cluster_names(context) | {UNCLASSIFIED: context.concept_names()[UNCLASSIFIED]}
    commonest_first = sorted(names, key=lambda cluster: len(subjects.get(cluster, ())), reverse=True)
    cluster = choose_in_address("Cluster", "cluster", {cluster: names[cluster] for cluster in commonest_first})
    _draw_summary(context, cluster)
    draw_hidden_note(context)
    match choose_tab("Terms", "Add terms", "The whole cluster"):
        case "Terms":
            draw_cluster_terms(proposer, cluster)
        case "Add terms":
            draw_terms_to_add(proposer, cluster)
        case _:
            _draw_whole_cluster(proposer, cluster)


def _draw_summary(context: PageContext, cluster: str) -> None:
    concept = context.ontology.concepts[Kind.DISORDER, cluster]
    patients = counted(context.curation.patient_counts(context.label_set_name, context.reviewer)[concept], "patient")
    link = link_to(context, patients, context.curation.search_for(cluster, context.label_set_name))
    merged = context.curation.vocabulary.merged()
    parent_names = " and ".join(parent.name for parent in concept.parents if parent.id not in merged)
    st.caption(f"{link.markdown()}, with the narrower clusters · a kind of {escape_markdown(parent_names)}")


def _draw_whole_cluster(proposer: Proposer, cluster: str) -> None:
    context = proposer.context
    if cluster == UNCLASSIFIED:
        st.info("Unknown phrases are not a cluster of their own. Move or split them under Terms.")
        return
    left, right = st.columns(2, gap="large")
    with left.container(border=True):
        rename = Change(action=Action.RENAME, cluster=cluster, name=context.concept_names()[cluster])
        draw_naming_form(proposer, rename, "Name", "Rename", f"name {cluster} {decisions_made()}")
    with left.container(border=True):
        st.write("A label marks every report with this cluster, or with any below it. It joins the set *curated*.")
        is_label = cluster in context.storage.label_set(CURATED).columns
        make_label = Change(action=Action.LABEL, cluster=cluster)
        proposer.button("It is a label" if is_label else "Make it a label", make_label, enabled=not is_label)
    with right.container(border=True):
        synonym = choose_other_cluster(context, "It means the same as", cluster)
        merge = Change(action=Action.MERGE, cluster=cluster, target=synonym)
        proposer.button("Merge", merge, enabled=synonym is not None)
    with right.container(border=True):
        parent = choose_other_cluster(context, "It is a kind of", cluster)
        reparent = Change(action=Action.REPARENT, cluster=cluster, target=parent)
        proposer.button("Change the parent", reparent, enabled=parent is not None)
