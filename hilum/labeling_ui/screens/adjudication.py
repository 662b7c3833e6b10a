"""The cells on which the readers differ, one case at a time."""

from collections import Counter

import pandas as pd
import streamlit as st

from hilum.errors import InputError
from hilum.labeling_ui import drawing
from hilum.labeling_ui.cell_form import draft_for, draw_cell, word_for
from hilum.labeling_ui.choosing import choose
from hilum.labeling_ui.report_view import draw_case
from hilum.labeling_ui.visit import Visit
from hilum.review import Cells
from hilum.review.consensus import MAX_COMMENT_CHARACTERS
from hilum.workspace.desk import Desk


def open_unblinded(visit: Visit, title: str) -> Desk | None:
    """The task in view, unless its answers are not for this reviewer's eyes."""
    if not (name := choose(title, "task", [task.name for task in reversed(visit.workspace.board.tasks())])):
        st.info("There is no review task yet.")
        return None
    desk = visit.workspace.review.open(name)
    if desk.task.is_blind(visit.reviewer, desk.basis):
        st.info(drawing.plain(f"You see your colleagues' answers once you have finished the task {desk.task.name}."))
        st.page_link(visit.pages["reading"], label="Go on reading")
        return None
    return desk


def draw(visit: Visit) -> None:
    if not (desk := open_unblinded(visit, "Adjudicate")):
        return
    task, basis = desk.task, desk.basis
    if visit.reviewer in task.compared:
        st.info("You are being compared with the reference, so others settle it.")
        return
    differing = [own for own in task.cases if own in task.agreed and task.disagreements(own, basis)]
    skipped: list[str] = st.session_state.setdefault(f"passed {task.name}", [])
    waiting = sorted(task.disputed(basis), key=lambda own: skipped.index(own) + 1 if own in skipped else 0)
    unread = sum(not task.answers(own, basis) for own in task.cases)
    settled = len(task.cases) - len(waiting) - unread
    words = f"{task.name}: {settled:,} settled, {len(waiting):,} to adjudicate, {unread:,} not yet read by all"
    st.progress(settled / len(task.cases), drawing.plain(words))
    done = [own for own in differing if own in task.adjudicated and own not in waiting]
    done.sort(key=lambda own: task.adjudicated[own][-1].entry)
    again = st.session_state.get("adjudicate again")
    report = again if again in done else next(iter(waiting), None)
    earlier = done[: done.index(report)] if report in done else done
    if report:
        _draw_dispute(desk, visit.reviewer, report, skipped, earlier)
    else:
        st.success("No disagreement is left" + " so far, but some readers are still at work" * bool(unread) + ".")
        _draw_back(earlier)


def _draw_back(earlier: list[str]) -> None:
    back = {"adjudicate again": next(reversed(earlier), None)}
    st.button("Go back", shortcut="B", disabled=not earlier, on_click=st.session_state.update, args=[back])


def _draw_dispute(desk: Desk, me: str, report: str, skipped: list[str], earlier: list[str]) -> None:
    task, form, key = desk.task, desk.form, f"final {desk.task.name} {report}"
    answers, settled = task.answers(report, desk.basis), task.settled(report, desk.basis)
    labels = task.disagreements(report, desk.basis)
    draft = draft_for(key, _majorities(list(answers.values()), labels) | settled)

    def save() -> None:
        if missing := [form.labels[own].name for own in labels if own not in draft.cells]:
            raise InputError(f"Give a final answer for {', '.join(missing)}.")
        final = {own: cell for own, cell in draft.cells.items() if own in labels or cell != settled.get(own)}
        desk.adjudicate(me, report, final, st.session_state[f"why {key}"])
        st.session_state.pop("adjudicate again", None)

    def skip() -> None:
        skipped[:] = [*(own for own in skipped if own != report), report]
        st.session_state.pop("adjudicate again", None)

    reading, answering = st.columns([1, 1], gap="large")
    with reading:
        draw_case(desk.case(report, me), key)
    with answering:
        with st.container(horizontal=True):
            st.button("Settle", type="primary", shortcut="A", key=f"save {key}", on_click=drawing.act, args=[save])
            st.button("Skip", shortcut="S", on_click=skip)
            _draw_back(earlier)
        st.caption("The final answer. Where most readers agree, theirs is filled in.")
        for label in labels:
            draw_cell(draft, form, label, task.mode, "≠ the readers differ")
        table = {who: [word_for(cells[own]) for own in labels] for who, cells in answers.items()}
        drawing.table(
            pd.DataFrame({"Label": [form.labels[own].name for own in labels]}).join(pd.DataFrame(table), rsuffix=" ")
        )
        with st.container(horizontal=True):
            for n, (who, cells) in enumerate(answers.items(), 1):
                taken = [form, {own: cells[own] for own in labels}]
                st.button(
                    drawing.plain(f"As {who}"), shortcut=str(n) if n < 10 else None, on_click=draft.change, args=taken
                )
        st.text_input("Why? (optional)", key=f"why {key}", max_chars=MAX_COMMENT_CHARACTERS)
        agreed = [
            f"{form.labels[own].name} {word_for(cell)}" for own, cell in settled.items() if cell and own not in labels
        ]
        st.caption(drawing.plain(f"All agree on the rest: {', '.join(agreed) or 'nothing else is present'}."))


def _majorities(answers: list[Cells], labels: list[str]) -> Cells:
    votes = {label: Counter(own[label] for own in answers).most_common(1)[0] for label in labels}
    return {label: cell for label, (cell, count) in votes.items() if 2 * count > len(answers)}
