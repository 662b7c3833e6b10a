"""The reader study: turn a draft into a signed report, against the clock."""

from functools import partial

import streamlit as st

from hilum.captioning import NOTICE
from hilum.captioning.wording import BLANK
from hilum.labeling_ui import drawing, viewer
from hilum.labeling_ui.choosing import choose
from hilum.labeling_ui.visit import Visit
from hilum.review.studies import MAX_REPORT_CHARACTERS, Study
from hilum.workspace.desk import images_of


def draw(visit: Visit) -> None:
    me, studies = visit.reviewer, {own.name: own for own in visit.workspace.studies.log.studies()}
    if not (name := choose("Reader study", "study", sorted(studies, key=lambda own: not studies[own].waiting(me)))):
        st.info("There is no study yet. Whoever runs hilum makes one with `hilum studies create`.")
        return
    study = studies[name]
    mine, waiting = [own for own in study.cases.values() if own.reader == me], study.waiting(me)
    if mine:
        done = len(mine) - len(waiting)
        st.progress(done / len(mine), drawing.plain(f"{study.name}: {done:,} of {len(mine):,} done"))
    if waiting:
        _draw_case(visit, study, waiting[0])
    else:
        _draw_results(visit, study)


def _draw_case(visit: Visit, study: Study, report: str) -> None:
    case, log, key = study.cases[report], visit.workspace.studies.log, f"{study.name} {report}"
    images = images_of(visit.workspace.images(), report)

    def step(action: str) -> None:
        text = None if action == "start" else st.session_state.get(f"text {key}")
        drawing.act(partial(log.step, visit.reviewer, study.name, report, action, text))

    if not case.is_running:
        st.info("Paused." if case.intervals else "The clock starts when you open the case.")
        st.button(
            "Go on" if case.intervals else "Open the case", type="primary", shortcut="O", on_click=step, args=["start"]
        )
        viewer.prepare(images)
        return
    looking, writing = st.columns([1, 1], gap="large")
    with looking:
        viewer.draw_images(images, key)
    with writing:
        st.caption(drawing.plain(f"{NOTICE} Fill each {BLANK}, and change whatever is wrong."))
        st.text_area("Your report", case.text, 420, MAX_REPORT_CHARACTERS, f"text {key}", on_change=step, args=["edit"])
        with st.container(horizontal=True):
            st.button("Sign", type="primary", key=f"sign {key}", on_click=step, args=["sign"])
            st.button("Pause", on_click=step, args=["pause"])
            st.button("It cannot be read", key=f"drop {key}", on_click=step, args=["drop"])


def _draw_results(visit: Visit, study: Study) -> None:
    if left := sum(not own.is_done for own in study.cases.values()):
        st.success(
            f"Nothing is left for you. The results appear when the other {drawing.count(left, 'case')} are done."
        )
        return
    analysis = visit.workspace.studies.analyse(study.name)
    st.success("The study is complete.")
    drawing.table(analysis.arms.round(3))
    st.caption(drawing.plain(" ".join(analysis.notes)))
    if len(analysis.regression):
        st.subheader("Multiple regression", anchor=False)
        drawing.table(analysis.regression.round(4))
