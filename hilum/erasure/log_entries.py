"""What is left of a log's entries once some reports are gone. It goes by their keys, and so serves every log."""

from collections.abc import Iterable
from typing import Any

from hilum.erasure.mentions import REMOVED, IdFinder
from hilum.erasure.plan import Plan
from hilum.erasure.terms import LETTERS, with_phrases_edited
from hilum.workspace.log import Edits, Entry
from hilum.workspace.logged_reports import reports_named, without_reports

_GROUPS = ("task", "study")  # which an entry with the action "create" opens
_REFERENCES = ("proposal",)  # to the id of an earlier entry


class LogEditor:
    def __init__(self, plan: Plan) -> None:
        self._report_ids = set(plan.report_ids)
        self._placeholders = plan.placeholders
        self._ids = IdFinder([*plan.report_ids, *plan.patients])

    def edits(self, entries: Iterable[Entry]) -> Edits:
        """An entry goes if it is about a removed report, or belongs to a task, a study or an entry that goes."""
        edits: Edits = {}
        gone: set[tuple[str, str]] = set()
        partly_gone: set[tuple[str, str]] = set()  # about other reports too, so only their comments go
        first_entries: dict[tuple[str, str], int] = {}  # of each task and study
        for entry in entries:
            links = {(key, str(entry.body[key])) for key in (*_GROUPS, *_REFERENCES) if key in entry.body}
            body = None if links & gone else self._body_left(entry)
            if body is None:
                edits[entry.id] = None
                gone.update((key, str(entry.id)) for key in _REFERENCES)
                if entry.action == "create":
                    gone.update(links)
                continue
            for key, name in links:
                first_entry = first_entries.setdefault((key, name), entry.id)
                if key in _GROUPS and self._ids.is_in(name):
                    body[key] = f"{REMOVED} {first_entry}"
            names_them = not self._report_ids.isdisjoint(reports_named(entry.body))
            if names_them:
                partly_gone.update((key, str(entry.id)) for key in _REFERENCES)
            may_be_about_them = names_them or links & partly_gone
            why = REMOVED if entry.why and may_be_about_them else self.in_prose(entry.why)
            edited = entry._replace(why=why, body=body if links else self._with_ids_masked(body))
            if edited != entry:
                edits[entry.id] = edited
        return edits

    def in_prose(self, text: str) -> str:
        """A comment on something else, or a file's name, without the ids and the words that go."""
        return self._without_words(self._ids.masked(text))

    def _body_left(self, entry: Entry) -> dict[str, Any] | None:
        body = without_reports(entry.body, self._report_ids)
        if body is None or (entry.action == "create" and entry.body.get("cases") and not body["cases"]):
            return None
        return with_phrases_edited(body, self._without_words) if self._placeholders else body

    def _with_ids_masked(self, body: dict[str, Any]) -> dict[str, Any]:
        """For an entry that stands alone, whose texts may be anything: a dataset's path, say, or a label's query."""
        staying = set(reports_named(body))

        def masked(part: object) -> object:
            if isinstance(part, list):
                return [masked(item) for item in part]
            return self._ids.masked(part) if isinstance(part, str) and part not in staying else part

        return {key: masked(part) for key, part in body.items()}

    def _without_words(self, text: str) -> str:
        return LETTERS.sub(lambda word: self._placeholders.get(word[0].lower(), word[0]), text)
