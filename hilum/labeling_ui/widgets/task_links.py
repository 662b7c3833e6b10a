"""Links from a task's counts and cases to the Reports page. There is none to what must not be seen there yet."""

from collections.abc import Collection

from hilum.curation.report_search import Search
from hilum.labeling_ui.widgets.links import Link, address_in_set
from hilum.review import ReviewSession
from hilum.review.case_groups import cases_in


class TaskLinks:
    def __init__(self, session: ReviewSession, hidden: Collection[str]) -> None:
        """`hidden` are the reports that the reviewer is still to read blind."""
        self._session = session
        self._hidden = hidden

    def count(
        self, count: int, words: str = "", *, state: str = "", readers: tuple[str, ...] = (), present: str = ""
    ) -> str | Link:
        """A link only if the Reports page would list just that many. The options are those of `cases_in`."""
        task = self._session.task
        text = f"{count:,} {words}".strip()
        shown = [report for report in cases_in(self._session, state, readers, present) if report not in self._hidden]
        if not count or len(shown) != count:
            return text
        search = Search(task=task.name, state=state, readers=readers, present=present)
        return Link(text, address_in_set(task.labels, search))

    def address_of_case(self, report: str) -> str | None:
        task = self._session.task
        if report in self._hidden or report not in cases_in(self._session):
            return None
        return address_in_set(task.labels, Search(task=task.name), report=report)
