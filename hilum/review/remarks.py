"""How a case came to its cells, in words for reviewers: who decided what and why, and what has changed since."""

from collections.abc import Iterator

from hilum.errors import some
from hilum.review.cell_corrections import VALUE_WORDS
from hilum.review.session import ReviewSession

_DONE = {"adjudicate": "settled", "reopen": "reopened"}


def decisions_on(session: ReviewSession, report: str) -> list[str]:
    """A sentence for each adjudication and reopening that is about the case as it is now, the latest last."""
    sentences = []
    for action, answer in session.task.decisions.get(report, []):
        if answer.text != session.digests.texts[report]:
            continue
        names = [session.form.labels[label].name for label in answer.valid_cells(session.digests)]
        what = f"{_DONE[action]} {some(names)}" if names else "confirmed the case"
        sentences.append(f"{answer.who} {what}: “{answer.why}”" if answer.why else f"{answer.who} {what}.")
    return sentences


def remarks_on(session: ReviewSession, report: str) -> dict[str, list[str]]:
    """By label, what an adjudicator could not tell from the readers' answers."""
    remarks: dict[str, list[str]] = {}
    for label, remark in [*_late_changes(session, report), *_overrulings(session, report)]:
        remarks.setdefault(label, []).append(remark)
    return remarks


def _late_changes(session: ReviewSession, report: str) -> Iterator[tuple[str, str]]:
    for label, readers in session.task.late_changes(report, session.digests).items():
        yield label, f"changed by {some(readers)} after the case was adjudicated"


def _overrulings(session: ReviewSession, report: str) -> Iterator[tuple[str, str]]:
    task = session.task
    own = task.settled(report, session.digests)
    for label, verdict in session.verdicts(report).items():
        if verdict.task is task:
            continue
        source = f"the task {verdict.task.name}" if verdict.task else "a correction on Reports"
        if label not in own:
            if not task.is_evaluation:  # whose final answers, like its reads, start from nothing
                yield label, f"“{VALUE_WORDS[verdict.cell]}” for now, from {source}"
        elif task.vote(verdict.cell) != task.vote(own[label]):
            yield label, f"{source} has overruled this task's “{VALUE_WORDS[own[label]]}”"
