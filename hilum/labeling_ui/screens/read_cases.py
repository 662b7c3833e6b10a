"""One case at a time, blind to what colleagues answered."""

from functools import partial
from typing import Any

import streamlit as st

from hilum.errors import counted
from hilum.extraction import Certainty, EntityType
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets import case_view
from hilum.labeling_ui.widgets.case_component import Event, View, draw_component
from hilum.labeling_ui.widgets.title_with_choice import draw_title_with_choice
from hilum.review import ReviewSession, ReviewTasks
from hilum.review.marking import with_words_marked
from hilum.review.queues import Queue, State, reading_queue
from hilum.workspace.accounts import Role

_KINDS: dict[str, Certainty | EntityType] = {kind: kind for kind in (*Certainty, *EntityType)}


def draw(context: PageContext) -> None:
    review = context.workspace.review
    tasks = [task for task in review.log.tasks() if context.reviewer in task.everyone]
    unfinished_first = sorted(tasks, key=lambda task: context.reviewer in task.finished)
    name = draw_title_with_choice("Read cases", "task", [task.name for task in unfinished_first], resume=False)
    if not name:
        st.info("No task has you as a reader.")
        if context.may(Role.RADIOLOGIST):
            st.page_link(context.pages["tasks"], label="Make one")
        return
    draw_component("reading", Role.READER, partial(view_for, review, name), partial(act, review))
    if context.may(Role.RADIOLOGIST) and context.reviewer in review.log.task(name).finished:
        st.page_link(context.pages["adjudication"], label="Go to Adjudicate")


def view_for(review: ReviewTasks, name: str, reader: str) -> View:
    session = review.open(name)
    queue = reading_queue(session.task, reader, session.digests)
    report = case_view.report_in_view(queue)
    total = len(queue.states)
    done = total - len(queue.to_do)
    is_finished = reader in session.task.finished
    can_finish = total and not is_finished and not queue.count(State.UNREAD)
    end = "You have finished this task." if is_finished else "You have read every case."
    return case_view.task_view(
        session,
        queue,
        report,
        progress={"done": done, "total": total, "counts": [f"{done:,} of {total:,} read"]},
        case=_case_data(session, queue, reader, report) if report else None,
        finishing=_effect_of_finishing(queue) if can_finish else None,
        end=end if total else "You are no longer a reader of this task.",
    )


def _case_data(session: ReviewSession, queue: Queue, reader: str, report: str) -> dict[str, Any]:
    version = session.version(report, reader)  # first, so that it is never newer than what is shown
    task = session.task
    case = session.case(report, reader)
    is_locked = task.is_locked(reader, report, session.digests)
    form = case_view.form_data(session, case, session.starting_cells(case, reader))
    notice = None
    if is_locked:
        notice = "You have finished this task, so your answers stand."
    elif (reader, report) in task.reads and not task.has_read(reader, report, session.digests):
        notice = "This report, or a label's query, has changed since you read it. Check it again."
    return case_view.case_data(case, queue.number_of(report), is_correctable=not is_locked) | {
        "version": version,
        "notice": notice,
        "form": form | {"isBlank": case.prefill is None, "isLocked": is_locked},
    }


def _effect_of_finishing(queue: Queue) -> str:
    effect = "Your answers will stand, and you can no longer change them."
    if queue.count(State.SKIPPED):
        effect += f" You have skipped {counted(queue.count(State.SKIPPED), 'case')}, which cannot be settled unread."
    if queue.count(State.CHANGED):
        effect += f" Your unsaved changes to {counted(queue.count(State.CHANGED), 'case')} will not count."
    return effect


def act(review: ReviewTasks, reader: str, event: Event) -> None:
    session = review.open(event["task"])
    queue = reading_queue(session.task, reader, session.digests)
    if event["action"] == "finish":
        session.finish(reader)
        st.rerun()  # for the link under the component
    if event["action"] == "open":
        case_view.go_to(queue, case_view.report_of(event, queue, "number"))
        return
    report = case_view.report_of(event, queue)
    review.log.once(event["id"], partial(_write, session, reader, report, event))
    if event["action"] in ("skip", "save", "normal"):
        case_view.go_to(queue, None)


def _write(session: ReviewSession, reader: str, report: str, event: Event) -> None:
    match event["action"]:
        case "draft":
            session.keep_draft(reader, report, event["cells"], version=event["version"])
        case "correct":
            sentence = session.sentence(report, reader, event["sentence"], version=event["version"])
            marked = with_words_marked(
                sentence, event["start"], event["end"], _KINDS.get(event["kind"]), event["about"]
            )
            session.correct(reader, report, marked, version=event["version"])
        case "skip":
            session.skip(reader, report)
        case "save" | "normal":
            case_view.check_film_was_shown(session, report)
            cells = session.form.as_normal(event["cells"]) if event["action"] == "normal" else event["cells"]
            if not session.task.shows_machine:
                session.form.check_is_filled_in(cells)
            session.answer(reader, report, cells, version=event["version"])
