"""One question at a time, the one that would change most first, blind to what colleagues answered."""

from dataclasses import replace
from functools import partial

import streamlit as st

from hilum.curation import Proposal, Standing, Undo
from hilum.curation.questions import Question
from hilum.curation.report_search import Search
from hilum.errors import counted, some
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.change_controls import cluster_names
from hilum.labeling_ui.widgets.example_sentences import draw_examples
from hilum.labeling_ui.widgets.links import link_to
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.labeling_ui.widgets.proposing import Proposer
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.ontology.changes import UNCLASSIFIED, Action, Change
from hilum.workspace.accounts import Role

_MOST_EXAMPLES = 6
_PHRASES_IN_A_TOOLTIP = 5
_LAST = "last question"  # in the session's state: with the proposal that answered it, if any
_GONE_BACK = "question gone back to"


def draw(context: PageContext) -> None:
    st.title("Terms to review", anchor=False)
    proposer = Proposer(context)
    with st.spinner("Ranking the questions…"):
        queue = context.curation.vocabulary.queue(context.reviewer, context.label_set_name)
    _draw_progress(context, queue)
    question: Question | None = st.session_state.get(_GONE_BACK) or next(iter(queue), None)
    if question is None:
        st.page_link(context.pages["consensus"], label="Go to Consensus")
        _draw_go_back(proposer)
        return
    question_column, answers_column = st.columns([5, 4], gap="large")
    with question_column:
        _draw_question(context, question)
    with answers_column:
        _draw_answers(proposer.telling(partial(_leave, question)), question)
        with st.container(horizontal=True):
            _draw_skip(context, question)
            _draw_go_back(proposer)


def _draw_progress(context: PageContext, queue: list[Question]) -> None:
    worthwhile = sum(question.is_worth_the_time for question in queue)
    if worthwhile:
        rest = f", and {len(queue) - worthwhile:,} more would change little" if worthwhile < len(queue) else ""
        round_number = context.curation.proposals().round
        st.caption(f"Round {round_number} · worth your time: {counted(worthwhile, 'question')}{rest}")
    elif queue:
        st.info(
            f"What is left is hardly worth your time: {counted(len(queue), 'rare phrase')}, and no answer would "
            "change the labels of more than one report. You can stop here."
        )
    else:
        st.success("Nothing is left for you in this round.")


def _draw_question(context: PageContext, question: Question) -> None:
    st.header(escape_markdown(f"“{question.wording}”"), anchor=False)
    is_unknown = question.cluster == UNCLASSIFIED
    phrases = some(f"“{phrase}”" for phrase in question.phrases)
    cluster_name = context.concept_names()[question.cluster]
    place = f"hilum does not know {phrases}" if is_unknown else f"hilum has {phrases} in {cluster_name}"
    reports = link_to(
        context, counted(question.reports, "report"), Search(cluster=question.cluster, phrases=question.phrases)
    )
    at_stake = f" · the labels of {question.at_stake:,} may depend on your answer" if question.at_stake else ""
    st.caption(f"{reports.markdown()} · {escape_markdown(place)}{at_stake}")
    draw_examples(context, question.cluster, question.phrases, _MOST_EXAMPLES)


def _draw_answers(proposer: Proposer, question: Question) -> None:
    context = proposer.context
    names = context.concept_names()

    def draw_answer(label: str, shortcut: str, change: Change, tooltip: str | None = None) -> None:
        st.button(
            escape_markdown(label),
            shortcut=shortcut,
            key=f"answer {shortcut} to {question.topic}",
            width="stretch",
            help=tooltip,
            on_click=proposer.ask,
            args=[change],
        )

    st.subheader("What does it mean?", anchor=False)
    for number, offer in enumerate(question.offers, 1):
        draw_answer(names[offer], str(number), question.answer(Action.MOVE, offer), _tooltip_for(context, offer))
    is_unknown = question.cluster == UNCLASSIFIED
    keep = "An abnormality that needs no cluster" if is_unknown else f"It is right in {names[question.cluster]}"
    draw_answer(keep, "A", question.answer(Action.ACCEPT))
    draw_answer("It is not a finding", "X", question.answer(Action.EXCLUDE))
    _draw_other_cluster(proposer, question)
    _draw_new_cluster(proposer, question)


def _tooltip_for(context: PageContext, cluster: str) -> str | None:
    commonest = context.curation.snapshot().phrases_in(cluster)[:_PHRASES_IN_A_TOOLTIP]
    return escape_markdown(f"Such as: {', '.join(commonest)}") if commonest else None


def _draw_other_cluster(proposer: Proposer, question: Question) -> None:
    names = cluster_names(proposer.context, but=question.cluster)
    key = f"other for {question.topic}"

    def ask() -> None:
        target, st.session_state[key] = st.session_state[key], None  # so that it can be chosen again after Cancel
        if target:
            proposer.ask(question.answer(Action.MOVE, target))

    st.selectbox(
        "Another cluster", list(names), None, names.__getitem__, key, on_change=ask, placeholder="Type to search"
    )


def _draw_new_cluster(proposer: Proposer, question: Question) -> None:
    names = cluster_names(proposer.context)
    name_key, parent_key, others_key = (f"{part} for {question.topic}" for part in ("name", "parent", "others"))

    def ask() -> None:
        split = question.answer(Action.SPLIT, st.session_state[parent_key])
        phrases = (*question.phrases, *st.session_state.get(others_key, ()))
        proposer.ask(replace(split, name=st.session_state[name_key], phrases=phrases))

    with st.form(f"new cluster for {question.topic}"):
        name_column, parent_column = st.columns(2)
        name_column.text_input("Or a new cluster, called", question.phrases[0].capitalize(), key=name_key)
        parent_column.selectbox(
            "A kind of", list(names), list(names).index("abnormality"), names.__getitem__, parent_key
        )
        similar = proposer.context.curation.vocabulary.spelt_like(question)
        if similar:
            st.multiselect("With these similar phrases", similar, key=others_key)
        st.form_submit_button("Make the cluster", shortcut="N", on_click=ask)


def _leave(question: Question, answer: Proposal | None = None) -> None:
    st.session_state[_LAST] = (question, answer.id if answer else None)
    st.session_state.pop(_GONE_BACK, None)


def _draw_skip(context: PageContext, question: Question) -> None:
    def skip() -> None:
        context.curation.consensus().skip(context.reviewer, question.topic)
        _leave(question)

    tooltip = "It comes back next round."
    st.button("Skip", shortcut="S", on_click=run_with_notice, args=[Role.RADIOLOGIST, skip], help=tooltip)


def _draw_go_back(proposer: Proposer) -> None:
    """To the last question or, if its answer is already in force, to undoing that."""
    question, answer_id = st.session_state.get(_LAST, (None, None))
    answer = proposer.context.curation.proposals().by_id.get(answer_id)

    def go_back() -> None:
        if answer and answer.standing is Standing.IN_FORCE and not isinstance(answer.change, Undo):
            proposer.ask(Undo(answer.id, answer.change))
        else:
            st.session_state[_GONE_BACK] = question

    st.button("Go back", shortcut="B", on_click=go_back, disabled=not question or _GONE_BACK in st.session_state)
