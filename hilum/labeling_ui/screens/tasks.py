"""The review tasks, and a form for a new one."""

from functools import partial

import streamlit as st

from hilum.labeling_ui import drawing
from hilum.labeling_ui.visit import Visit
from hilum.workspace.reviewing import MAX_CASES
from hilum.workspace.sampling import SAMPLES

_MODES = {"report": "The report", "image": "The image, with no report"}
_STARTER = "MATCH (r:Report)-[:STATES]->(:Finding {certainty: 'uncertain'})\nRETURN DISTINCT r.id AS report"


def draw(visit: Visit) -> None:
    st.title("Review tasks", anchor=False)
    review = visit.workspace.review
    if len(progress := review.progress()):
        drawing.table(progress.rename(columns=str.capitalize))
        st.page_link(visit.pages["reading"], label="Read your cases")
        with st.expander("Withdraw a task"):
            name = st.selectbox("Its answers stay in the log, and no longer count.", list(progress["task"]), None)
            withdraw = partial(review.withdraw, name or "", who=visit.reviewer)
            st.button("Withdraw", disabled=not name, on_click=drawing.act, args=[withdraw])
    st.subheader("A new task", anchor=False)
    reviewers = visit.workspace.reviewers.names()
    what, who = st.columns(2, gap="large")
    name = what.text_input("Name")
    sample = what.selectbox("Cases", [own for own in SAMPLES if own != "suspect"], format_func=SAMPLES.__getitem__)
    query = what.text_area("Cypher", _STARTER) if sample == "query" else None
    size = what.number_input("How many, at most", 1, MAX_CASES, 100)
    mode = who.radio("Readers see", list(_MODES), format_func=_MODES.__getitem__, horizontal=True)
    readers = who.multiselect("Readers who make the reference", reviewers, [visit.reviewer])
    compared = who.multiselect("Readers who are compared with it", reviewers, placeholder="Nobody")
    share = who.checkbox("Those compared share out the cases")
    st.caption(drawing.plain(f"Its labels are those of the set {visit.labels}, chosen on the left."))

    def create() -> str:
        task = review.create(
            name.strip(),
            readers=readers,
            sample=sample,
            size=size,
            labels=visit.labels,
            mode=mode,
            compared=compared,
            share=share,
            query=query,
            who=visit.reviewer,
        )
        return f"Made the task {task.name}, with {drawing.count(len(task.cases), 'case')}."

    if st.button("Make the task", type="primary"):
        with st.spinner("Choosing the cases…"):
            drawing.act(create)
        st.rerun()
