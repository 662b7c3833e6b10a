"""The review tasks, and a form for a new one."""

import re
from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from hilum.errors import counted
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.confirm_dialog import confirm
from hilum.labeling_ui.widgets.links import draw_linked_table
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.labeling_ui.widgets.reader_change import draw_reader_change
from hilum.labeling_ui.widgets.task_links import TaskLinks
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
    progress = review.progress(context.reviewer)
    if progress.empty:
        return
    _draw_progress(context, progress)
    if progress["settled"].isna().any():
        st.caption("Until you finish a task, you are not told how often its readers agree.")
    st.page_link(context.pages["read_cases"], label="Read your cases")
    with st.expander("Release or replace a reader, or withdraw a task"):
        name = st.selectbox("Task", list(progress["task"]), index=None)
        if name:
            _draw_changes(context, review.log.task(name))


def _draw_progress(context: PageContext, progress: pd.DataFrame) -> None:
    review = context.workspace.review
    hidden = review.hidden_from(context.reviewer)
    rows = []
    for row in progress.to_dict("records"):
        links = TaskLinks(review.open(row["task"]), hidden)
        row["cases"] = links.count(row["cases"])
        row["read"] = re.sub(r" (?=\d+/)", "\N{NO-BREAK SPACE}", row["read"])  # a name and its count
        for state in ("disputed", "settled"):
            row[state] = "hidden" if pd.isna(row[state]) else links.count(row[state], state=state)
        rows.append(list(row.values()))
    draw_linked_table([heading.capitalize() for heading in progress.columns], rows)


def _draw_changes(context: PageContext, task: Task) -> None:
    review = context.workspace.review
    needed = Role.RADIOLOGIST if task.maker == context.reviewer else Role.ADMIN  # to make answers stop counting
    have_answered = {reader for reader, _ in list(task.reads)}
    draw_reader_change(
        task.everyone,
        [name for name in context.workspace.reviewers.names() if name not in task.everyone],
        release=partial(review.release, task.name, who=context.reviewer),
        replace=partial(review.replace, task.name, who=context.reviewer),
        effect_of_release="The task stops waiting for them, and none of their answers counts. This cannot be undone.",
        role_to_release=lambda reader: needed if reader in have_answered else Role.RADIOLOGIST,
    )

    def withdraw() -> str:
        review.withdraw(task.name, who=context.reviewer)
        return f"The task {task.name} is withdrawn."

    if not context.may(needed):
        st.caption("Only the one who made this task, or an admin, can withdraw it or release a reader's answers.")
    elif st.button("Withdraw the task"):
        effect = f"Its {counted(len(task.reads), 'answer')} will stay in the log, and never count again."
        confirm(f"Withdraw the task {task.name}?", effect, needed, withdraw)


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
