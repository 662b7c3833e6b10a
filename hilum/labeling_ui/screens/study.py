"""The reader study: turn a draft into a signed report, against the clock."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from hilum.captioning import NOTICE
from hilum.captioning.wording import BLANK
from hilum.errors import counted
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.image_viewer import draw_images, preload_first_image
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.labeling_ui.widgets.tables import draw_table
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.labeling_ui.widgets.title_with_choice import draw_title_with_choice
from hilum.studies.study_log import MAX_REPORT_CHARACTERS, Study
from hilum.workspace.accounts import Role
from hilum.workspace.images import images_of


def draw(context: PageContext) -> None:
    reader = context.reviewer
    studies = {study.name: study for study in context.workspace.studies.log.studies()}
    unfinished_first = sorted(studies, key=lambda name: not studies[name].waiting(reader))
    name = draw_title_with_choice("Reader study", "study", unfinished_first)
    if not name:
        st.info("There is no study yet. Whoever runs hilum makes one with `hilum studies create`.")
        return
    study = studies[name]
    waiting = study.waiting(reader)
    total = study.count_cases_of(reader)
    if total:
        done = total - len(waiting)
        st.progress(done / total, escape_markdown(f"{study.name}: {done:,} of {total:,} done"))
    if waiting:
        _draw_case(context, study, waiting[0])
    else:
        _draw_results(context, study)


def _draw_case(context: PageContext, study: Study, report: str) -> None:
    case = study.cases[report]
    images = images_of(context.workspace.images(), report)
    key = f"{study.name} {report}"

    def log_step(action: str) -> None:
        text = None if action == "start" else st.session_state.get(f"text {key}")
        run_with_notice(
            Role.READER, partial(context.workspace.studies.log.step, context.reviewer, study.name, report, action, text)
        )

    if not case.is_running:
        is_paused = bool(case.intervals)
        st.info("Paused." if is_paused else "The clock starts when you open the case.")
        label = "Go on" if is_paused else "Open the case"
        st.button(label, type="primary", shortcut="O", on_click=log_step, args=["start"])
        preload_first_image(images)
        return
    image_column, report_column = st.columns(2, gap="large")
    with image_column:
        draw_images(images, key)
    with report_column:
        _draw_report_editor(case.text, key, log_step)


def _draw_report_editor(text: str, key: str, log_step: Callable[[str], None]) -> None:
    st.caption(escape_markdown(f"{NOTICE} Fill each {BLANK}, and change whatever is wrong."))
    st.text_area(
        "Your report",
        text,
        height=420,
        max_chars=MAX_REPORT_CHARACTERS,
        key=f"text {key}",
        on_change=log_step,
        args=["edit"],
    )
    with st.container(horizontal=True):
        st.button("Sign", type="primary", key=f"sign {key}", on_click=log_step, args=["sign"])
        st.button("Pause", on_click=log_step, args=["pause"])
        st.button("It cannot be read", key=f"drop {key}", on_click=log_step, args=["drop"])


def _draw_results(context: PageContext, study: Study) -> None:
    unfinished = study.count_unfinished()
    if unfinished:
        other_cases = counted(unfinished, "case")
        st.success(f"Nothing is left for you. The results appear when the other {other_cases} are done.")
        return
    analysis = context.workspace.studies.analyse(study.name)
    st.success("The study is complete.")
    draw_table(analysis.arms.round(3))
    st.caption(escape_markdown(" ".join(analysis.notes)))
    if not analysis.regression.empty:
        st.subheader("Multiple regression", anchor=False)
        draw_table(analysis.regression.round(4))
