"""The cases behind each of a task's counts."""

from collections.abc import Collection

from hilum.review.session import ReviewSession

STATES = ("read", "disputed", "settled")  # the first: by all who make its reference


def cases_in(session: ReviewSession, state: str = "", readers: Collection[str] = (), present: str = "") -> list[str]:
    """Where the task is blind to the machine, so are its final answers, and only its settled cases are given.

    Args:
        session: The task's.
        state: One of `STATES`.
        readers: Only the cases that all of these have read.
        present: Only the cases in whose reference this label is present or uncertain.
    """
    task = session.task
    now = session.digests
    cases = task.cases
    if state == "settled" or not task.shows_machine:
        cases = [report for report in cases if task.is_settled(report, now)]
    if state == "read":
        cases = [report for report in cases if task.is_answered(report, now)]
    if state == "disputed":
        cases = [report for report in cases if task.is_answered(report, now) and not task.is_settled(report, now)]
    if present:
        cases = [report for report in cases if _in_reference(session, report, present) in (1, -1)]
    return [report for report in cases if all(task.has_read(reader, report, now) for reader in readers)]


def _in_reference(session: ReviewSession, report: str, label: str) -> int | None:
    task = session.task
    return session.form.consistent(task.settled(report, session.digests), task.mode).get(label)
