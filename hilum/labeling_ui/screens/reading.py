"""One case at a time, blind to what colleagues answered."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from hilum.errors import InputError
from hilum.extraction import Extraction
from hilum.labeling_ui import drawing, viewer
from hilum.labeling_ui.cell_form import draft_for, draw_form
from hilum.labeling_ui.choosing import choose
from hilum.labeling_ui.report_view import draw_case
from hilum.labeling_ui.sentence_form import draw_correction
from hilum.labeling_ui.visit import Visit
from hilum.review import Mode
from hilum.workspace.desk import Desk


def draw(visit: Visit) -> None:
    me, review = visit.reviewer, visit.workspace.review
    mine = sorted((own for own in visit.workspace.board.tasks() if me in own.everyone), key=lambda t: me in t.finished)
    if not (name := choose("Read cases", "task", [task.name for task in mine], as_before=False)):
        st.info("No task has you as a reader.")
        st.page_link(visit.pages["tasks"], label="Make one")
        return
    desk = review.open(name)
    task = desk.task
    cases, waiting = task.cases_of(me), task.waiting(me, desk.basis)
    read = len(cases) - len(waiting)
    st.progress(read / max(1, len(cases)), drawing.plain(f"{task.name}: {read:,} of {len(cases):,} read"))
    back_task, back_to = st.session_state.get("again", (None, None))
    report = back_to if back_task == task.name else next(iter(waiting), None)
    if not report or (me, waiting[0] if waiting else "") in task.skipped:
        _draw_end(visit, desk, len(waiting), with_back=not report)
    if report:
        _draw_case(desk, me, report)
    if task.mode is Mode.IMAGE and waiting[1:]:
        viewer.prepare(desk.case(waiting[1], me).images)


def _draw_end(visit: Visit, desk: Desk, skipped: int, *, with_back: bool) -> None:
    me = visit.reviewer
    if me in desk.task.finished:
        if not skipped:
            st.success("You have finished this task.")
            st.page_link(visit.pages["adjudication"], label="Go to Adjudicate")
        return
    st.success(f"You have seen every case, and skipped {skipped:,}." if skipped else "You have read every case.")
    with st.container(horizontal=True):
        label = "Finish: my answers stand, and I may see my colleagues'"
        st.button(label, type="primary", shortcut="F", on_click=drawing.act, args=[partial(desk.finish, me)])
        if with_back:
            _draw_back(desk, me, None)


def _draw_case(desk: Desk, me: str, report: str) -> None:
    task = desk.task
    with st.spinner("Opening the task…"):
        case = desk.case(report, me)
    key = f"{me} {task.name} {report}"
    draft = draft_for(key, desk.starting_cells(case, me))

    def then_next(step: Callable[[], None]) -> None:
        step()
        st.session_state.pop("again", None)
        st.session_state.pop("draft", None)

    def accept() -> None:
        normal = desk.form.normal
        if (
            normal
            and not case.prefill
            and normal.column not in {*draft.cells, *draft.touched}
            and not desk.form.is_abnormal(draft.cells)
        ):
            raise InputError(
                f"No abnormality is marked. Mark one, or mark {normal.name}, or press N to save it as normal."
            )
        desk.answer(me, report, draft.cells)

    def correct(sentence: Extraction) -> str:
        desk.correct(me, report, sentence)
        after = desk.case(report, me).prefill
        assert after and case.prefill
        draft.change(desk.form, {own: cell for own, cell in after.cells.items() if cell != case.prefill.cells[own]})
        return "The correction is saved, and the labels follow it. Check them, and accept."

    reading, answering = st.columns([4, 5] if case.prefill else [6, 5], gap="medium")
    with reading:
        draw_case(case, key)
        st.caption(drawing.plain(f"Report {report}" if case.text else f"Case {task.cases.index(report) + 1}"))
    with answering:
        if (me, report) in task.reads and not task.read_by(me, report, desk.basis):
            st.warning("This report, or a label's query, has changed since you read it. Check it again.")
        with st.container(horizontal=True):
            # A key of its own for each case, so that a second press can never accept one that was not yet shown.
            st.button(
                "Accept" if case.prefill else "Save",
                type="primary",
                shortcut="A",
                key=f"accept {key}",
                on_click=drawing.act,
                args=[partial(then_next, accept)],
            )
            if desk.form.normal and not case.prefill:
                normal = desk.form.normal.column
                save = partial(then_next, lambda: desk.answer(me, report, draft.cells | {normal: 1}))
                st.button("Save as normal", shortcut="N", key=f"normal {key}", on_click=drawing.act, args=[save])
            skip = partial(then_next, partial(desk.skip, me, report))
            st.button("Skip", shortcut="S", key=f"skip {key}", on_click=drawing.act, args=[skip])
            _draw_back(desk, me, report)
        draw_form(draft, desk.form, case, task.mode)
    if case.prefill:
        draw_correction([own for _, own in case.prefill.sentences], key, correct)


def _draw_back(desk: Desk, me: str, report: str | None) -> None:
    task = desk.task
    seen = {own: entry for (who, own), entry in list(task.skipped.items()) if who == me}
    seen |= {own: answer.entry for (who, own), answer in list(task.reads.items()) if who == me}
    order = sorted(seen, key=seen.__getitem__)
    earlier = order[: order.index(report)] if report in order else order
    st.button(
        "Go back",
        shortcut="B",
        disabled=not earlier or me in task.finished,
        on_click=lambda: st.session_state.update(again=(task.name, earlier[-1])),
    )
