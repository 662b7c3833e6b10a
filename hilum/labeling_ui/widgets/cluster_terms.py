"""A cluster's terms, to look at, move, accept, exclude or split off."""

from functools import partial

import pandas as pd
import streamlit as st

from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.change_controls import choose_other_cluster, choose_site, draw_change_button
from hilum.labeling_ui.widgets.confirmation import changes_confirmed
from hilum.labeling_ui.widgets.example_sentences import draw_examples
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.ontology.changes import UNCLASSIFIED, Action, Change

_TERM_COLUMN_PIXELS = 230
_MOST_TERMS_WITH_EXAMPLES = 3
_EXAMPLES_OF_A_CHOSEN_TERM = 4
_EXAMPLES_OF_A_COMMON_TERM = 2


def draw_cluster_terms(context: PageContext, cluster: str, terms: pd.DataFrame) -> None:
    """`terms` are the cluster's rows of `Curation.members`, the commonest first."""
    if terms.empty:
        st.info("No report here uses a term of this cluster.")
        return
    table_column, controls_column = st.columns([6, 4], gap="large")
    with table_column:
        _draw_table(context, terms)
    all_phrases = terms["phrase"].tolist()
    with controls_column:
        key = f"{cluster} {changes_confirmed()}"
        chosen = st.multiselect(
            "Terms to look at or change", all_phrases, placeholder="Choose terms", key=f"terms {key}"
        )
        _draw_controls(context, cluster, chosen, key)
    with table_column:
        st.caption("Patients are those in whom the term is not denied. Narrower clusters are counted by themselves.")
        if chosen:
            _draw_examples_of(context, cluster, chosen, _EXAMPLES_OF_A_CHOSEN_TERM)
        else:
            _draw_examples_of(context, cluster, all_phrases, _EXAMPLES_OF_A_COMMON_TERM)


def _draw_table(context: PageContext, terms: pd.DataFrame) -> None:
    names = context.concept_names()
    nearest_cluster = terms["offers"].map(lambda offers: names[offers[0]]).astype(str)
    # Of the notes that apply to a term, the last one wins.
    notes = ("Nearer to " + nearest_cluster).where(terms["needs_review"], "")
    notes = notes.mask(terms["group"] != "", "New group: " + terms["group"])
    notes = notes.mask(terms["agreed"], "✓ Agreed")
    table = pd.DataFrame(
        {"Term": terms["phrase"], "Mentions": terms["mentions"], "Patients": terms["subjects"], "Note": notes}
    )
    st.dataframe(table, hide_index=True, column_config={"Term": st.column_config.TextColumn(width=_TERM_COLUMN_PIXELS)})


def _draw_controls(context: PageContext, cluster: str, phrases: list[str], key: str) -> None:
    has_phrases = bool(phrases)
    change_to_phrases = partial(Change, cluster=cluster, phrases=tuple(phrases))
    site = choose_site(context, context.curation.snapshot().sites_of(cluster, phrases), f"site {key}")
    target = choose_other_cluster(context, "Move to", cluster)
    with st.container(horizontal=True):
        move = change_to_phrases(action=Action.MOVE, site=site, target=target)
        draw_change_button("Move", move, enabled=has_phrases and target is not None)
        draw_change_button("Accept", change_to_phrases(action=Action.ACCEPT), enabled=has_phrases)
        draw_change_button("Exclude", change_to_phrases(action=Action.EXCLUDE, site=site), enabled=has_phrases)

    name = st.text_input("Or split them off, as a narrower cluster called", key=f"split {key}")
    parent = "abnormality" if cluster == UNCLASSIFIED else cluster
    split = change_to_phrases(action=Action.SPLIT, site=site, target=parent, name=name)
    draw_change_button("Split", split, enabled=has_phrases)


def _draw_examples_of(context: PageContext, cluster: str, phrases: list[str], examples_a_phrase: int) -> None:
    snapshot = context.curation.snapshot()
    for phrase in phrases[:_MOST_TERMS_WITH_EXAMPLES]:
        st.caption(escape_markdown(f"“{phrase}” in the reports"))
        draw_examples(snapshot.examples(cluster, phrase, examples_a_phrase))
