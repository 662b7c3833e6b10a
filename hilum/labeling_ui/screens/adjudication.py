"""The cases on which the readers differ, one at a time. Any other that all have read can be opened from the list."""

from functools import partial
from typing import Any

from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets import case_view
from hilum.labeling_ui.widgets.case_component import Event, View, draw_component
from hilum.labeling_ui.widgets.task_choice import choose_unblinded_task
from hilum.review import ReviewSession, ReviewTasks
from hilum.review.queues import Queue, State, adjudication_queue
from hilum.review.task_log import check_may_adjudicate
from hilum.workspace.accounts import Role
from hilum.workspace.log import MAX_COMMENT_CHARACTERS


def draw(context: PageContext) -> None:
    session = choose_unblinded_task(context, "Adjudicate")
    if session:
        review = context.workspace.review
        view_of = partial(view_for, review, session.task.name)
        draw_component("adjudicating", Role.RADIOLOGIST, view_of, partial(act, review))


def view_for(review: ReviewTasks, name: str, who: str) -> View:
    session = review.open(name)
    check_may_adjudicate(who, session.task, session.digests)
    queue = adjudication_queue(session.task, who, session.digests)
    report = case_view.report_in_view(queue)
    total = len(queue.states)
    unread = queue.count(State.WAITING)
    settled = total - unread - len(queue.to_do)
    counts = f"{settled:,} settled, {len(queue.to_do):,} to adjudicate"
    if unread:
        counts += f", {unread:,} not yet read by all"
    so_far = " so far, but some readers are still at work" if unread else ""
    return case_view.task_view(
        session,
        queue,
        report,
        progress={"done": settled, "total": total, "text": counts},
        case=_case_data(session, queue, who, report) if report else None,
        end=f"No disagreement is left{so_far}.",
    )


def _case_data(session: ReviewSession, queue: Queue, who: str, report: str) -> dict[str, Any]:
    version = session.final_version(report)  # first, so that it is never newer than what is shown
    task = session.task
    case = session.case(report, who)
    cells, why = session.starting_final(report, who)
    answers = task.answers(report, session.digests)
    disputed = task.disagreements(report, session.digests)
    settled = task.settled(report, session.digests)
    form = case_view.form_data(session, case, cells)
    for label in form["labels"]:
        column = label["column"]
        label.pop("machine", None)
        label["isOpen"] = column not in settled
        label["isDisputed"] = column in disputed
        if column in disputed or column not in settled:
            label["answers"] = [(reader, answer[column]) for reader, answer in answers.items()]
    return case_view.case_data(case, queue.number_of(report), is_correctable=False) | {
        "version": version,
        "form": form | {"readers": list(answers)},
        "why": why,
        "longestWhy": MAX_COMMENT_CHARACTERS,
    }


def act(review: ReviewTasks, who: str, event: Event) -> None:
    session = review.open(event["task"])
    queue = adjudication_queue(session.task, who, session.digests)
    if event["action"] == "open":
        case_view.go_to(queue, case_view.report_of(event, queue, "number"))
        return
    report = case_view.report_of(event, queue)
    review.log.once(event["id"], partial(_write, session, who, report, event))
    if event["action"] in ("skip", "save"):
        case_view.go_to(queue, queue.after(report))


def _write(session: ReviewSession, who: str, report: str, event: Event) -> None:
    match event["action"]:
        case "draft":
            session.keep_final_draft(who, report, event["cells"], event["why"], version=event["version"])
        case "reopen":
            session.reopen(who, report, [event["label"]], event["why"], version=event["version"])
        case "save":
            case_view.check_film_was_shown(session, report)
            session.settle(who, report, event["cells"], event["why"], version=event["version"])
