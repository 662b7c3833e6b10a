"""What is left of a log's entries once some reports are gone. This knows no action, so it serves every log."""

import re
from collections.abc import Iterable

from hilum.erasure.plan import Plan
from hilum.erasure.terms import LETTERS, with_phrases_edited
from hilum.workspace.log import Edits, Entry
from hilum.workspace.logged_reports import without_reports

_GROUPS = ("task", "study")  # which an entry with the action "create" opens
_REFERENCES = ("proposal",)  # to the id of an earlier entry
_SHORTEST_ID_IN_PROSE = 5  # characters; a shorter one is more likely a size, a year or a word
_REMOVED = "[removed]"
_TOKEN = re.compile(r"[^\W_]+")


class LogEditor:
    def __init__(self, plan: Plan) -> None:
        self._report_ids = set(plan.report_ids)
        self._placeholders = plan.placeholders
        self._ids_by_token: dict[str, list[str]] = {}  # so that a comment is not searched for every id
        for given in sorted({*plan.report_ids, *plan.patients}, key=len, reverse=True):
            first_token = _TOKEN.search(given.lower())
            if first_token and len(given) >= _SHORTEST_ID_IN_PROSE:
                self._ids_by_token.setdefault(first_token[0], []).append(given)

    def edits(self, entries: Iterable[Entry]) -> Edits:
        """An entry goes if it is about a removed report, or belongs to a task, a study or an entry that goes."""
        edits: Edits = {}
        gone: set[tuple[str, object]] = set()
        for entry in entries:
            links = {(key, str(entry.body[key])) for key in (*_GROUPS, *_REFERENCES) if key in entry.body}
            body = None if links & gone else without_reports(entry.body, self._report_ids)
            if body is None:
                edits[entry.id] = None
                gone.update((key, str(entry.id)) for key in _REFERENCES)
                if entry.action == "create":
                    gone.update(links)
                continue
            if self._placeholders:
                body = with_phrases_edited(body, self._without_words)
            edited = entry._replace(why=self.in_prose(entry.why), body=body)
            if edited != entry:
                edits[entry.id] = edited
        return edits

    def in_prose(self, text: str) -> str:
        """A comment on something else, or a file's name, without the ids and the words that go."""
        for token in dict.fromkeys(_TOKEN.findall(text.lower())):
            for given in self._ids_by_token.get(token, ()):
                text = re.sub(rf"(?i)(?<![^\W_]){re.escape(given)}(?![^\W_])", _REMOVED, text)
        return self._without_words(text)

    def _without_words(self, text: str) -> str:
        return LETTERS.sub(lambda word: self._placeholders.get(word[0].lower(), word[0]), text)
