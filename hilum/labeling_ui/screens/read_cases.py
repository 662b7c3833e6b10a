"""One case at a time, blind to what colleagues answered."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from hilum.errors import InputError
from hilum.extraction import Extraction
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.case_view import draw_case
from hilum.labeling_ui.widgets.cell_form import Draft, discard_draft, draw_cell_form, open_draft
from hilum.labeling_ui.widgets.correction_form import draw_correction_form
from hilum.labeling_ui.widgets.image_viewer import preload_first_image
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.labeling_ui.widgets.title_with_choice import draw_title_with_choice
from hilum.review import Case, Mode, ReviewSession, Task
from hilum.workspace.accounts import Role

_GONE_BACK_TO = "again"  # in the session's state: a task's name and a report


@dataclass(frozen=True, slots=True)
class _OpenCase:
    """The case in view, and what its buttons do."""

    session: ReviewSession
    reader: str
    case: Case
    draft: Draft

    def save(self) -> None:
        form = self.session.form
        if form.normal and not self.case.prefill:
            is_normal_answered = form.normal.column in self.draft.cells or form.normal.column in self.draft.touched
            if not is_normal_answered and not form.is_abnormal(self.draft.cells):
                raise InputError(
                    f"No abnormality is marked. Mark one, or mark {form.normal.name}, or press N to save it as normal."
                )
        self.session.answer(self.reader, self.case.report, self.draft.cells)
        _go_to_next_case()

    def save_as_normal(self, normal_column: str) -> None:
        self.session.answer(self.reader, self.case.report, self.draft.cells | {normal_column: 1})
        _go_to_next_case()

    def skip(self) -> None:
        self.session.skip(self.reader, self.case.report)
        _go_to_next_case()

    def correct(self, sentence: Extraction) -> str:
        """Save a corrected sentence, and carry the cells that it changes into the draft."""
        self.session.correct(self.reader, self.case.report, sentence)
        before = self.case.prefill
        after = self.session.case(self.case.report, self.reader).prefill
        assert before and after  # or the correction would have been refused
        changes = {column: cell for column, cell in after.cells.items() if cell != before.cells[column]}
        self.draft.change(self.session.form, changes)
        return "The correction is saved, and the labels follow it. Check them, and accept."


def draw(context: PageContext) -> None:
    session = _choose_task(context)
    if session is None:
        return
    reader = context.reviewer
    task = session.task
    waiting = task.waiting(reader, session.digests)
    total = len(task.cases_of(reader))
    done = total - len(waiting)
    st.progress(done / max(1, total), escape_markdown(f"{task.name}: {done:,} of {total:,} read"))

    report = _report_in_view(task, waiting)
    only_skipped_are_left = bool(waiting) and (reader, waiting[0]) in task.skipped
    if not report or only_skipped_are_left:
        _draw_end_of_task(context, session, skipped=len(waiting), with_back_button=not report)
    if report:
        _draw_open_case(session, reader, report)
    if task.mode is Mode.IMAGE and len(waiting) > 1:
        preload_first_image(session.case(waiting[1], reader).images)


def _choose_task(context: PageContext) -> ReviewSession | None:
    review = context.workspace.review
    tasks = [task for task in review.log.tasks() if context.reviewer in task.everyone]
    unfinished_first = sorted(tasks, key=lambda task: context.reviewer in task.finished)
    name = draw_title_with_choice("Read cases", "task", [task.name for task in unfinished_first], resume=False)
    if not name:
        st.info("No task has you as a reader.")
        st.page_link(context.pages["tasks"], label="Make one")
        return None
    return review.open(name)


def _report_in_view(task: Task, waiting: list[str]) -> str | None:
    task_name, report = st.session_state.get(_GONE_BACK_TO, (None, None))
    if task_name == task.name:
        return str(report)
    return waiting[0] if waiting else None


def _go_to_next_case() -> None:
    st.session_state.pop(_GONE_BACK_TO, None)
    discard_draft()


def _draw_end_of_task(context: PageContext, session: ReviewSession, *, skipped: int, with_back_button: bool) -> None:
    reader = context.reviewer
    if reader in session.task.finished:
        if not skipped:
            st.success("You have finished this task.")
            st.page_link(context.pages["adjudication"], label="Go to Adjudicate")
        return
    st.success(f"You have seen every case, and skipped {skipped:,}." if skipped else "You have read every case.")
    with st.container(horizontal=True):
        label = "Finish: my answers stand, and I may see my colleagues'"
        st.button(
            label,
            type="primary",
            shortcut="F",
            on_click=run_with_notice,
            args=[Role.READER, partial(session.finish, reader)],
        )
        if with_back_button:
            _draw_back_button(session.task, reader, report=None)


def _draw_open_case(session: ReviewSession, reader: str, report: str) -> None:
    task = session.task
    with st.spinner("Opening the task…"):
        case = session.case(report, reader)
    key = f"{reader} {task.name} {report}"
    draft = open_draft(key, session.starting_cells(case, reader))
    open_case = _OpenCase(session, reader, case, draft)

    case_column, answer_column = st.columns([4, 5] if case.prefill else [6, 5], gap="medium")
    with case_column:
        draw_case(case, key)
        st.caption(escape_markdown(f"Report {report}" if case.text else f"Case {task.cases.index(report) + 1}"))
    with answer_column:
        if (reader, report) in task.reads and not task.read_by(reader, report, session.digests):
            st.warning("This report, or a label's query, has changed since you read it. Check it again.")
        with st.container(horizontal=True):
            _draw_answer_buttons(open_case, key)
            _draw_back_button(task, reader, report)
        draw_cell_form(draft, session.form, case, task.mode)
    if case.prefill:
        extractions = [extraction for _, extraction in case.prefill.sentences]
        draw_correction_form(extractions, key, open_case.correct)


def _draw_answer_buttons(open_case: _OpenCase, key: str) -> None:
    """Their keys differ from case to case, so that a second press can never answer one that was not yet shown."""
    is_prefilled = open_case.case.prefill is not None
    normal = open_case.session.form.normal
    st.button(
        "Accept" if is_prefilled else "Save",
        type="primary",
        shortcut="A",
        key=f"accept {key}",
        on_click=run_with_notice,
        args=[Role.READER, open_case.save],
    )
    if normal and not is_prefilled:
        save_as_normal = partial(open_case.save_as_normal, normal.column)
        st.button(
            "Save as normal",
            shortcut="N",
            key=f"normal {key}",
            on_click=run_with_notice,
            args=[Role.READER, save_as_normal],
        )
    st.button("Skip", shortcut="S", key=f"skip {key}", on_click=run_with_notice, args=[Role.READER, open_case.skip])


def _draw_back_button(task: Task, reader: str, report: str | None) -> None:
    """It leads to the case that the reader saw before this report."""
    earlier = task.seen_by(reader)
    if report in earlier:
        earlier = earlier[: earlier.index(report)]

    def go_back() -> None:
        st.session_state[_GONE_BACK_TO] = (task.name, earlier[-1])

    st.button("Go back", shortcut="B", disabled=not earlier or reader in task.finished, on_click=go_back)
