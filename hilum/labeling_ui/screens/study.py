"""The reader study: turn a draft into a signed report, against the clock."""

from functools import partial

import streamlit as st

from hilum.api.workspace import Workspace
from hilum.captioning import NOTICE
from hilum.errors import InputError, counted
from hilum.files.digests import digest
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.case_component import Event, View, draw_component, films_of
from hilum.labeling_ui.widgets.reader_change import draw_reader_change
from hilum.labeling_ui.widgets.tables import draw_table
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.labeling_ui.widgets.title_with_choice import draw_title_with_choice
from hilum.studies.study_log import MAX_REPORT_CHARACTERS, TICK_SECONDS, Study
from hilum.workspace.accounts import Role
from hilum.workspace.images import images_of


def draw(context: PageContext) -> None:
    workspace = context.workspace
    reader = context.reviewer
    is_lead = context.may(Role.RADIOLOGIST)
    studies = {study.name: study for study in workspace.studies.log.studies() if is_lead or study.cases_of(reader)}
    unfinished_first = sorted(studies, key=lambda name: not studies[name].waiting(reader))
    name = draw_title_with_choice("Reader study", "study", unfinished_first)
    if not name:
        st.info("There is no study for you yet. Whoever runs hilum can make one.")
        return
    study = studies[name]
    unfinished = study.count_unfinished()
    if study.waiting(reader):
        draw_component("studying", Role.READER, partial(view_for, workspace, name), partial(act, workspace))
    elif unfinished:
        st.success(f"Nothing is left for you. The study waits for {counted(unfinished, 'case')} of other readers.")
    else:
        st.success("The study is complete.")
    if is_lead and unfinished:
        _draw_reader_change(context, study)
    elif is_lead:
        _draw_results(context, study)


def view_for(workspace: Workspace, name: str, reader: str) -> View:
    """It names neither the report nor the method, and holds no draft until the clock has started."""
    study = workspace.studies.log.study(name)
    waiting = study.waiting(reader)
    total = len(study.cases_of(reader))
    done = total - len(waiting)
    data = {
        "page": "study",
        "study": name,
        "progress": {"done": done, "total": total, "counts": [f"{done:,} of {total:,} done"]},
        "notice": NOTICE,
        "longestText": MAX_REPORT_CHARACTERS,
        "tickSeconds": TICK_SECONDS,
    }
    if not waiting:
        return View(data)
    case = study.cases[waiting[0]]
    data["case"] = {
        "id": digest(waiting[0]),
        "number": done + 1,
        "opening": case.opening,
        "isRunning": case.is_running,
        "isPaused": bool(case.opening),
        "text": case.text if case.is_running else None,
    }
    images = workspace.images()
    next_films = films_of(images_of(images, waiting[1]))[:1] if len(waiting) > 1 else []
    return View(data, films_of(images_of(images, waiting[0])), next_films)


def act(workspace: Workspace, reader: str, event: Event) -> None:
    log = workspace.studies.log
    study = log.study(event["study"])

    def write() -> None:
        report = next((report for report in study.waiting(reader) if digest(report) == event["case"]), None)
        if report is None:
            raise InputError("Nothing was saved: that case has been closed, or given to another reader.")
        log.step(reader, study.name, report, event["action"], event["text"], opening=event["opening"])

    log.once(event["id"], write)
    if not study.waiting(reader):
        st.rerun()  # for what takes the component's place


def _draw_reader_change(context: PageContext, study: Study) -> None:
    studies = context.workspace.studies
    with st.expander("Release or replace a reader"):
        draw_reader_change(
            study.readers_at_work(),
            context.workspace.reviewers.names(),
            release=partial(studies.release, study.name, who=context.reviewer),
            replace=partial(studies.replace, study.name, who=context.reviewer),
            effect_of_release="Their unfinished cases leave the study for good. Those that they signed still count.",
        )


def _draw_results(context: PageContext, study: Study) -> None:
    analysis = context.workspace.studies.analyse(study.name)
    by_measure = analysis.arms_table().astype(object).set_index("Method").T
    draw_table(by_measure.rename_axis("Method").reset_index())
    st.caption(escape_markdown(" ".join(analysis.notes)))
    if not analysis.regression.empty:
        st.subheader("Multiple regression", anchor=False)
        draw_table(analysis.regression_table())
