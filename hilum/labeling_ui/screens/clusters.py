"""A cluster's terms, and everything that can be done to them and to it."""

import streamlit as st

from hilum.errors import counted
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.change_controls import choose_other_cluster, draw_change_button
from hilum.labeling_ui.widgets.cluster_suggestions import draw_terms_to_add
from hilum.labeling_ui.widgets.cluster_terms import draw_cluster_terms
from hilum.labeling_ui.widgets.confirmation import draw_confirmation, has_change_to_confirm
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.ontology import Kind
from hilum.ontology.changes import UNCLASSIFIED, Action, Change
from hilum.workspace import CURATED


def draw(context: PageContext) -> None:
    st.title("Clusters", anchor=False)
    with st.spinner("Clustering the phrases…"):
        members = context.curation.members()
    cluster = _choose_cluster(context)
    terms = members[members["cluster"] == cluster].sort_values("mentions", ascending=False, kind="stable")
    _draw_summary(context, cluster, term_count=len(terms))
    with st.container():  # always there, so that the tabs keep their state
        if has_change_to_confirm():
            draw_confirmation(context)

    terms_tab, adding_tab, cluster_tab = st.tabs(["Terms", "Add terms", "The whole cluster"])
    with terms_tab:
        draw_cluster_terms(context, cluster, terms)
    with adding_tab:
        draw_terms_to_add(context, cluster)
    with cluster_tab:
        _draw_whole_cluster(context, cluster)


def _choose_cluster(context: PageContext) -> str:
    """The address holds the choice, so that a reload or a link comes back to it."""
    subjects = context.curation.subjects()
    clusters = [UNCLASSIFIED] + [cluster.id for cluster in context.curation.clusters()]
    clusters.sort(key=lambda cluster: len(subjects.get(cluster, ())), reverse=True)
    in_address = st.query_params.get("cluster")
    key = f"cluster {in_address}"

    def put_in_address() -> None:
        st.query_params["cluster"] = st.session_state[key]

    return st.selectbox(
        "Cluster",
        clusters,
        index=clusters.index(in_address) if in_address in clusters else 0,
        format_func=context.concept_names().__getitem__,
        key=key,
        on_change=put_in_address,
    )


def _draw_summary(context: PageContext, cluster: str, term_count: int) -> None:
    patient_count = len(context.curation.subjects().get(cluster, ()))
    parents = context.ontology.concepts[Kind.DISORDER, cluster].parents
    parent_names = " and ".join(parent.name for parent in parents)
    summary = f"{counted(term_count, 'term')} · {counted(patient_count, 'patient')} · a kind of {parent_names}"
    st.caption(escape_markdown(summary))


def _draw_whole_cluster(context: PageContext, cluster: str) -> None:
    if cluster == UNCLASSIFIED:
        st.info("Unknown phrases are not a cluster of their own. Move or split them under Terms.")
        return
    left, right = st.columns(2, gap="large")
    with left.container(border=True):
        name = st.text_input("Name", context.concept_names()[cluster], key=f"name {cluster}")
        draw_change_button("Rename", Change(action=Action.RENAME, cluster=cluster, name=name))
    with left.container(border=True):
        st.write("A label marks every report with this cluster, or with any below it. It joins the set *curated*.")
        is_label = cluster in context.storage.label_set(CURATED).columns
        make_label = Change(action=Action.LABEL, cluster=cluster)
        draw_change_button("It is a label" if is_label else "Make it a label", make_label, enabled=not is_label)
    with right.container(border=True):
        synonym = choose_other_cluster(context, "It means the same as", cluster)
        merge = Change(action=Action.MERGE, cluster=cluster, target=synonym)
        draw_change_button("Merge", merge, enabled=synonym is not None)
    with right.container(border=True):
        parent = choose_other_cluster(context, "It is a kind of", cluster)
        reparent = Change(action=Action.REPARENT, cluster=cluster, target=parent)
        draw_change_button("Change the parent", reparent, enabled=parent is not None)
