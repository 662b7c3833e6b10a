"""One phrase at a time, the most pressing first, blind to what colleagues answered."""

from typing import NamedTuple

import pandas as pd
import streamlit as st

from hilum.errors import counted
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.confirmation import (
    ask_to_confirm,
    changes_confirmed,
    draw_confirmation,
    has_change_to_confirm,
)
from hilum.labeling_ui.widgets.example_sentences import draw_examples
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.ontology.changes import UNCLASSIFIED, Action, Change
from hilum.workspace.accounts import Role

_PHRASES_IN_A_TOOLTIP = 5


class _Term(NamedTuple):
    """A row of `Curation.members`."""

    topic: str
    cluster: str
    phrase: str
    mentions: int
    subjects: int
    offers: tuple[str, ...]  # the nearest other clusters
    group: str  # shared by unknown phrases that are alike, and otherwise empty

    def change(self, action: Action, target: str | None = None) -> Change:
        return Change(action=action, cluster=self.cluster, phrases=(self.phrase,), target=target)


def draw(context: PageContext) -> None:
    st.title("Terms to review", anchor=False)
    with st.spinner("Clustering the phrases…"):
        queue = context.curation.queue(context.reviewer)
        members = context.curation.members()
    _draw_progress(context, waiting=len(queue))
    term = _term_in_view(queue, members)
    if term is None:
        st.success("Nothing is left for you in this round.")
        st.page_link(context.pages["consensus"], label="Go to Consensus")
        return
    term_column, answers_column = st.columns([5, 4], gap="large")
    with term_column:
        _draw_term(context, term)
    with answers_column:
        if has_change_to_confirm():
            draw_confirmation(context)
        else:
            _draw_answers(context, term, members)


def _draw_progress(context: PageContext, waiting: int) -> None:
    total = max(1, waiting, context.curation.count_reviewable())
    round_number = context.curation.proposals().round
    st.progress(1 - waiting / total, f"Round {round_number}: {waiting:,} of {total:,} terms wait for you")


def _term_in_view(queue: pd.DataFrame, members: pd.DataFrame) -> _Term | None:
    """The first of the queue. But a term that the reviewer went back to stays until another change is confirmed."""
    topic, confirmed_by_then = st.session_state.get("back_to", (None, None))
    rows = members[members["topic"] == topic]
    if rows.empty or confirmed_by_then != changes_confirmed():
        rows = queue
    if rows.empty:
        return None
    return _Term._make(rows.iloc[0][list(_Term._fields)])


def _draw_term(context: PageContext, term: _Term) -> None:
    st.header(escape_markdown(f"“{term.phrase}”"), anchor=False)
    is_unknown = term.cluster == UNCLASSIFIED
    place = "hilum does not know it" if is_unknown else f"now in {context.concept_names()[term.cluster]}"
    st.caption(escape_markdown(f"{counted(term.mentions, 'mention')}, {counted(term.subjects, 'patient')} · {place}"))
    draw_examples(context.curation.snapshot().examples(term.cluster, term.phrase))


def _draw_answers(context: PageContext, term: _Term, members: pd.DataFrame) -> None:
    names = context.concept_names()
    st.subheader("What does it mean?", anchor=False)
    if term.cluster != UNCLASSIFIED:
        _draw_answer(f"It is right in {names[term.cluster]}", "A", term.change(Action.ACCEPT))
    for number, offer in enumerate(term.offers, 1):
        _draw_answer(names[offer], str(number), term.change(Action.MOVE, offer), tooltip=_tooltip_for(offer, members))
    if term.cluster == UNCLASSIFIED:
        _draw_answer("An abnormality that needs no cluster", "A", term.change(Action.ACCEPT))
    _draw_answer("It is not a finding", "X", term.change(Action.EXCLUDE))

    cluster_names = {cluster.id: cluster.name for cluster in context.curation.clusters()}
    key = f"other {term.topic} {changes_confirmed()}"
    _draw_other_cluster(term, cluster_names, key)
    _draw_new_cluster(term, members, cluster_names, key)
    _draw_skip_and_back(context, term, members)


def _tooltip_for(cluster: str, members: pd.DataFrame) -> str | None:
    commonest = members[members["cluster"] == cluster].nlargest(_PHRASES_IN_A_TOOLTIP, "mentions")
    if commonest.empty:
        return None
    return escape_markdown(f"Such as: {', '.join(commonest['phrase'])}")


def _draw_answer(label: str, shortcut: str, change: Change, tooltip: str | None = None) -> None:
    st.button(escape_markdown(label), shortcut=shortcut, width="stretch", help=tooltip, on_click=_answer, args=[change])


def _answer(change: Change) -> None:
    st.session_state["last_case"] = change.topics()[0]
    ask_to_confirm(change)


def _draw_other_cluster(term: _Term, cluster_names: dict[str, str], key: str) -> None:
    def move_to_chosen() -> None:
        target = st.session_state[key]
        if target:
            _answer(term.change(Action.MOVE, target))

    st.selectbox(
        "Another cluster",
        list(cluster_names),
        index=None,
        format_func=cluster_names.__getitem__,
        placeholder="Type to search",
        key=key,
        on_change=move_to_chosen,
    )


def _draw_new_cluster(term: _Term, members: pd.DataFrame, cluster_names: dict[str, str], key: str) -> None:
    clusters = list(cluster_names)
    with st.expander("A new cluster", expanded=bool(term.group)):
        name = st.text_input("Its name", term.phrase.capitalize(), key=f"name {key}")
        parent = st.selectbox(
            "A kind of",
            clusters,
            index=clusters.index("abnormality"),
            format_func=cluster_names.__getitem__,
            key=f"parent {key}",
        )
        phrases = [term.phrase]
        similar = _similar_phrases(term, members)
        if similar:
            phrases += st.multiselect("With these similar phrases", similar, key=f"with {key}")
        split = Change(action=Action.SPLIT, cluster=term.cluster, phrases=tuple(phrases), target=parent, name=name)
        _draw_answer(f"Make the cluster “{name}”", "N", split)


def _similar_phrases(term: _Term, members: pd.DataFrame) -> list[str]:
    if not term.group:
        return []
    in_group = members.loc[members["group"] == term.group, "phrase"]
    return [phrase for phrase in in_group if phrase != term.phrase]


def _draw_skip_and_back(context: PageContext, term: _Term, members: pd.DataFrame) -> None:
    last_topic = st.session_state.get("last_case")

    def skip() -> None:
        st.session_state["last_case"] = term.topic
        st.session_state.pop("back_to", None)
        context.curation.consensus().skip(context.reviewer, term.topic)

    def go_back() -> None:
        st.session_state["back_to"] = (last_topic, changes_confirmed())

    can_go_back = last_topic != term.topic and last_topic in set(members["topic"])
    with st.container(horizontal=True):
        st.button(
            "Skip",
            shortcut="S",
            on_click=run_with_notice,
            args=[Role.RADIOLOGIST, skip],
            help="It comes back next round.",
        )
        st.button("Go back", shortcut="B", on_click=go_back, disabled=not can_go_back)
