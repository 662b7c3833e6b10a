"""A cluster's terms, to look at, move, accept, exclude or split off."""

from functools import partial

import pandas as pd
import streamlit as st

from hilum.curation.report_search import Search
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.change_controls import choose_other_cluster, choose_site, draw_naming_form
from hilum.labeling_ui.widgets.example_sentences import draw_examples
from hilum.labeling_ui.widgets.links import draw_linked_table, link_to
from hilum.labeling_ui.widgets.proposing import Proposer, decisions_made
from hilum.ontology.changes import UNCLASSIFIED, Action, Change

_MOST_ROWS = 300
_ROWS_WITHOUT_SCROLLING = 9
_TABLE_PIXELS = 340
_MOST_EXAMPLES = 6


def draw_cluster_terms(proposer: Proposer, cluster: str) -> None:
    context = proposer.context
    terms = context.curation.vocabulary.members(cluster)
    if terms.empty:
        st.info("No report here uses a term of this cluster.")
        return
    table_column, controls_column = st.columns([6, 4], gap="large")
    all_phrases = terms["phrase"].tolist()
    with controls_column:
        key = f"{cluster} {decisions_made()}"
        chosen = st.multiselect(
            "Terms to look at or change", all_phrases, placeholder="Choose terms", key=f"terms {key}"
        )
        _draw_controls(proposer, cluster, chosen, key)
    with table_column:
        _draw_table(context, cluster, terms)
        st.caption("Patients are those in whom the term is not denied. Narrower clusters have terms of their own.")
        draw_examples(context, cluster, chosen or all_phrases[:_MOST_EXAMPLES], _MOST_EXAMPLES)


def _draw_table(context: PageContext, cluster: str, terms: pd.DataFrame) -> None:
    rows = []
    for phrase, mentions, subjects, agreed in terms[["phrase", "mentions", "subjects", "agreed"]].to_numpy()[
        :_MOST_ROWS
    ]:
        search = Search(cluster=cluster, phrases=(phrase,))
        rows.append((phrase, link_to(context, f"{mentions:,}", search), f"{subjects:,}", "✓ Agreed" if agreed else ""))
    with st.container(border=False, height=_TABLE_PIXELS if len(rows) > _ROWS_WITHOUT_SCROLLING else "content"):
        draw_linked_table(["Term", "Mentions", "Patients", ""], rows)
    if len(terms) > _MOST_ROWS:
        st.caption(f"These are the commonest of {len(terms):,}. The list on the right has them all.")


def _draw_controls(proposer: Proposer, cluster: str, phrases: list[str], key: str) -> None:
    context = proposer.context
    has_phrases = bool(phrases)
    change_to_phrases = partial(Change, cluster=cluster, phrases=tuple(phrases))
    site = choose_site(context, context.curation.snapshot().sites_of(cluster, phrases), f"site {key}")
    target = choose_other_cluster(context, "Move to", cluster)
    with st.container(horizontal=True):
        move = change_to_phrases(action=Action.MOVE, site=site, target=target)
        proposer.button("Move", move, enabled=has_phrases and target is not None)
        proposer.button("Accept", change_to_phrases(action=Action.ACCEPT), enabled=has_phrases)
        proposer.button("Exclude", change_to_phrases(action=Action.EXCLUDE, site=site), enabled=has_phrases)
    parent = "abnormality" if cluster == UNCLASSIFIED else cluster
    split = change_to_phrases(action=Action.SPLIT, site=site, target=parent)
    draw_naming_form(proposer, split, "Or split them off, as a narrower cluster called", "Split", f"split {key}")
