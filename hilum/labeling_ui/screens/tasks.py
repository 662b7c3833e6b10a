"""The review tasks, and a form for a new one."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from hilum.errors import counted
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.labeling_ui.widgets.tables import draw_table
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.review import Task
from hilum.review.review_tasks import MAX_CASES
from hilum.review.sampling import SAMPLES
from hilum.workspace.accounts import Role

_DEFAULT_CASES = 100
_MODES = {"report": "The report", "image": "The image, with no report"}
_OFFERED_SAMPLES = [sample for sample in SAMPLES if sample != "suspect"]  # which needs a classifier's folder
_EXAMPLE_QUERY = "MATCH (r:Report)-[:STATES]->(:Finding {certainty: 'uncertain'})\nRETURN DISTINCT r.id AS report"


def draw(context: PageContext) -> None:
    st.title("Review tasks", anchor=False)
    _draw_tasks(context)
    st.subheader("A new task", anchor=False)
    create_task = _draw_task_form(context)
    st.caption(escape_markdown(f"Its labels are those of the set {context.label_set_name}, chosen on the left."))

    def create() -> str:
        task = create_task()
        return f"Made the task {task.name}, with {counted(len(task.cases), 'case')}."

    if st.button("Make the task", type="primary"):
        with st.spinner("Choosing the cases…"):
            run_with_notice(Role.RADIOLOGIST, create)
        st.rerun()


def _draw_tasks(context: PageContext) -> None:
    review = context.workspace.review
    progress = review.progress()
    if progress.empty:
        return
    draw_table(progress.rename(columns=str.capitalize))
    st.page_link(context.pages["read_cases"], label="Read your cases")
    with st.expander("Withdraw a task"):
        name = st.selectbox("Its answers stay in the log, and no longer count.", list(progress["task"]), index=None)
        withdraw = partial(review.withdraw, name or "", who=context.reviewer)
        st.button("Withdraw", disabled=not name, on_click=run_with_notice, args=[Role.RADIOLOGIST, withdraw])


def _draw_task_form(context: PageContext) -> Callable[[], Task]:
    """Returns the call that makes the task as the form now describes it."""
    reviewers = context.workspace.reviewers.names()
    cases_column, readers_column = st.columns(2, gap="large")
    with cases_column:
        name = st.text_input("Name")
        sample = st.selectbox("Cases", _OFFERED_SAMPLES, format_func=SAMPLES.__getitem__)
        query = st.text_area("Cypher", _EXAMPLE_QUERY) if sample == "query" else None
        size = st.number_input("How many, at most", min_value=1, max_value=MAX_CASES, value=_DEFAULT_CASES)
    with readers_column:
        mode = st.radio("Readers see", list(_MODES), format_func=_MODES.__getitem__, horizontal=True)
        readers = st.multiselect("Readers who make the reference", reviewers, default=[context.reviewer])
        compared = st.multiselect("Readers who are compared with it", reviewers, placeholder="Nobody")
        share = st.checkbox("Those compared share out the cases")
    return partial(
        context.workspace.review.create,
        name.strip(),
        readers=readers,
        sample=sample,
        size=size,
        labels=context.label_set_name,
        mode=mode,
        compared=compared,
        share=share,
        query=query,
        who=context.reviewer,
    )
