"""The cases on which the readers differ, one at a time. Any other that all have read can be opened from the list."""

from functools import partial
from typing import Any

from hilum.errors import counted
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets import case_view
from hilum.labeling_ui.widgets.case_component import Event, View, draw_component
from hilum.labeling_ui.widgets.task_choice import choose_unblinded_task
from hilum.labeling_ui.widgets.task_links import TaskLinks
from hilum.review import ReviewSession, ReviewTasks
from hilum.review.queues import Queue, State, adjudication_queue
from hilum.review.remarks import decisions_on, remarks_on
from hilum.review.task_log import check_may_adjudicate
from hilum.workspace.accounts import Role
from hilum.workspace.log import MAX_COMMENT_CHARACTERS

_RARER_STATES = {State.REVISED: "changed since", State.WAITING: "not yet read by all", State.HIDDEN: "hidden"}


def draw(context: PageContext) -> None:
    session = choose_unblinded_task(context, "Adjudicate")
    if session:
        review = context.workspace.review
        view_of = partial(view_for, review, session.task.name)
        draw_component("adjudicating", Role.RADIOLOGIST, view_of, partial(act, review))


def view_for(review: ReviewTasks, name: str, who: str) -> View:
    session = review.open(name)
    check_may_adjudicate(who, session.task, session.digests)
    hidden = review.hidden_from(who)
    queue = adjudication_queue(session.task, who, session.digests, hidden)
    report = case_view.report_in_view(queue)
    links = TaskLinks(session, hidden)
    settled = queue.count(State.AGREED) + queue.count(State.SETTLED) + queue.count(State.REVISED)
    counts = [
        links.count(settled, "settled", state="settled"),
        links.count(queue.count(State.DISPUTED), "to adjudicate", state="disputed"),
    ]
    counts += [f"{queue.count(state):,} {words}" for state, words in _RARER_STATES.items() if queue.count(state)]
    return case_view.task_view(
        session,
        queue,
        report,
        progress={"done": settled, "total": len(queue.states), "counts": counts},
        case=_case_data(session, queue, who, report) if report else None,
        address=links.address_of_case(report) if report else None,
        end=_why_nothing_is_left(queue),
    )


def _why_nothing_is_left(queue: Queue) -> str:
    if queue.count(State.HIDDEN):
        hidden = counted(queue.count(State.HIDDEN), "case")
        return f"Nothing is left for you yet. Another task of yours hides {hidden} until you finish it."
    if queue.count(State.WAITING):
        return "No disagreement is left so far, but some readers are still at work."
    return "No disagreement is left."


def _case_data(session: ReviewSession, queue: Queue, who: str, report: str) -> dict[str, Any]:
    version = session.final_version(report)  # first, so that it is never newer than what is shown
    task = session.task
    case = session.case(report, who)
    cells, why = session.starting_final(report, who)
    answers = task.answers(report, session.digests)
    disputed = task.disagreements(report, session.digests)
    settled = session.settled(report)
    remarks = remarks_on(session, report)
    form = case_view.form_data(session, case, cells)
    for label in form["labels"]:
        column = label["column"]
        label.pop("machine", None)
        label["isOpen"] = column not in settled
        label["isDisputed"] = column in disputed
        label["remarks"] = remarks.get(column, [])
        if column in settled:
            label["settled"] = settled[column]
        if column in disputed or column in remarks or column not in settled:
            label["answers"] = [(reader, answer[column]) for reader, answer in answers.items()]
    return case_view.case_data(case, queue.number_of(report), is_correctable=False) | {
        "version": version,
        "form": form | {"readers": list(answers)},
        "decisions": decisions_on(session, report),
        "why": why,
        "longestWhy": MAX_COMMENT_CHARACTERS,
    }


def act(review: ReviewTasks, who: str, event: Event) -> None:
    session = review.open(event["task"])
    queue = adjudication_queue(session.task, who, session.digests, review.hidden_from(who))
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
