"""The cells on which the readers differ, one case at a time."""

import pandas as pd
import streamlit as st

from hilum.errors import InputError
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.case_view import draw_case
from hilum.labeling_ui.widgets.cell_form import ANSWER_WORDS, draw_cell, open_draft
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.labeling_ui.widgets.shortcuts import digit_shortcut
from hilum.labeling_ui.widgets.tables import draw_table
from hilum.labeling_ui.widgets.task_choice import choose_unblinded_task
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.review import ReviewSession, Task
from hilum.workspace.accounts import Role
from hilum.workspace.log import MAX_COMMENT_CHARACTERS

_GONE_BACK_TO = "adjudicate again"  # in the session's state: a report


class _Dispute:
    """The case in view, and what its buttons do."""

    def __init__(self, session: ReviewSession, reviewer: str, report: str) -> None:
        task = session.task
        self.session = session
        self.reviewer = reviewer
        self.report = report
        self.key = f"final {task.name} {report}"
        self.comment_key = f"why {self.key}"
        self.columns = task.disagreements(report, session.digests)  # the labels on which the readers differ
        self.answers = task.answers(report, session.digests)
        self.settled = task.settled(report, session.digests)
        self.draft = open_draft(self.key, task.majorities(report, session.digests) | self.settled)

    def name_of(self, column: str) -> str:
        return self.session.form.labels[column].name

    def settle(self) -> None:
        missing = [self.name_of(column) for column in self.columns if column not in self.draft.cells]
        if missing:
            raise InputError(f"Give a final answer for {', '.join(missing)}.")
        final = {}
        for column, cell in self.draft.cells.items():
            # An undisputed cell can change too, as the normal label does when an abnormality is chosen.
            if column in self.columns or cell != self.settled.get(column):
                final[column] = cell
        self.session.adjudicate(self.reviewer, self.report, final, st.session_state[self.comment_key])
        st.session_state.pop(_GONE_BACK_TO, None)

    def skip(self) -> None:
        skipped = _skipped_reports(self.session.task)
        if self.report in skipped:
            skipped.remove(self.report)
        skipped.append(self.report)
        st.session_state.pop(_GONE_BACK_TO, None)

    def adopt_answer_of(self, reader: str) -> None:
        self.draft.change(self.session.form, {column: self.answers[reader][column] for column in self.columns})


def draw(context: PageContext) -> None:
    session = choose_unblinded_task(context, "Adjudicate")
    if session is None:
        return
    task = session.task
    if context.reviewer in task.compared:
        st.info("You are being compared with the reference, so others settle it.")
        return
    waiting = _with_skipped_last(task.disputed(session.digests), _skipped_reports(task))
    unanswered = task.unanswered(session.digests)
    _draw_progress(task, waiting=len(waiting), unanswered=len(unanswered))

    resolved = task.resolved_disputes(session.digests)
    gone_back_to = st.session_state.get(_GONE_BACK_TO)
    if gone_back_to in resolved:
        earlier = resolved[: resolved.index(gone_back_to)]
        _draw_dispute(_Dispute(session, context.reviewer, gone_back_to), earlier)
    elif waiting:
        _draw_dispute(_Dispute(session, context.reviewer, waiting[0]), earlier=resolved)
    else:
        so_far = " so far, but some readers are still at work" if unanswered else ""
        st.success(f"No disagreement is left{so_far}.")
        _draw_back_button(earlier=resolved)


def _skipped_reports(task: Task) -> list[str]:
    """The latest last. The list is kept in the session's state, and not in the log."""
    skipped: list[str] = st.session_state.setdefault(f"passed {task.name}", [])
    return skipped


def _with_skipped_last(reports: list[str], skipped: list[str]) -> list[str]:
    not_skipped = [report for report in reports if report not in skipped]
    return not_skipped + [report for report in skipped if report in reports]


def _draw_progress(task: Task, *, waiting: int, unanswered: int) -> None:
    settled = len(task.cases) - waiting - unanswered
    text = f"{task.name}: {settled:,} settled, {waiting:,} to adjudicate, {unanswered:,} not yet read by all"
    st.progress(settled / len(task.cases), escape_markdown(text))


def _draw_back_button(earlier: list[str]) -> None:
    def go_back() -> None:
        st.session_state[_GONE_BACK_TO] = earlier[-1]

    st.button("Go back", shortcut="B", disabled=not earlier, on_click=go_back)


def _draw_dispute(dispute: _Dispute, earlier: list[str]) -> None:
    session = dispute.session
    mode = session.task.mode
    case_column, answer_column = st.columns(2, gap="large")
    with case_column:
        draw_case(session.case(dispute.report, dispute.reviewer), dispute.key)
    with answer_column:
        with st.container(horizontal=True):
            key = f"save {dispute.key}"
            st.button(
                "Settle",
                type="primary",
                shortcut="A",
                key=key,
                on_click=run_with_notice,
                args=[Role.RADIOLOGIST, dispute.settle],
            )
            st.button("Skip", shortcut="S", on_click=dispute.skip)
            _draw_back_button(earlier)
        st.caption("The final answer. Where most readers agree, theirs is filled in.")
        for column in dispute.columns:
            draw_cell(dispute.draft, session.form, column, mode, note="≠ the readers differ")
        _draw_readers_answers(dispute)
        st.text_input("Why? (optional)", key=dispute.comment_key, max_chars=MAX_COMMENT_CHARACTERS)
        _draw_agreed_findings(dispute)


def _draw_readers_answers(dispute: _Dispute) -> None:
    """A table of them, and a button to adopt each."""
    rows = []
    for column in dispute.columns:
        words = [ANSWER_WORDS[cells[column]] for cells in dispute.answers.values()]
        rows.append([dispute.name_of(column), *words])
    draw_table(pd.DataFrame(rows, columns=["Label", *dispute.answers]))
    with st.container(horizontal=True):
        for number, reader in enumerate(dispute.answers, 1):
            label = escape_markdown(f"As {reader}")
            st.button(label, shortcut=digit_shortcut(number), on_click=dispute.adopt_answer_of, args=[reader])


def _draw_agreed_findings(dispute: _Dispute) -> None:
    findings = []
    for column, cell in dispute.settled.items():
        if cell and column not in dispute.columns:
            findings.append(f"{dispute.name_of(column)} {ANSWER_WORDS[cell]}")
    listed = ", ".join(findings) or "nothing else is present"
    st.caption(escape_markdown(f"All agree on the rest: {listed}."))
