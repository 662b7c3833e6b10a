"""The log of reader studies: who was given which draft, how long they worked on it, and what they signed."""

import time
from dataclasses import dataclass, field

from hilum.errors import InputError, did_you_mean
from hilum.workspace.log import Entry, ReplayedLog
from hilum.workspace.names import check_name

MAX_REPORT_CHARACTERS = 20_000
_BLANK = "__"


@dataclass(slots=True, kw_only=True)
class StudyCase:
    reader: str
    method: str  # which no page shows
    draft: str
    signs: int  # abnormal ones, in the labels behind the draft
    text: str
    intervals: list[float] = field(default_factory=list)  # seconds
    started: float | None = None
    outcome: str | None = None  # "sign" or "drop"

    @property
    def is_running(self) -> bool:
        return self.started is not None

    @property
    def is_done(self) -> bool:
        return self.outcome is not None


@dataclass(slots=True, kw_only=True)
class Study:
    name: str
    source: str | None  # the column that holds the referral source
    cases: dict[str, StudyCase]  # by report

    def count_cases_of(self, reader: str) -> int:
        return sum(case.reader == reader for case in self.cases.values())

    def count_unfinished(self) -> int:
        return sum(not case.is_done for case in self.cases.values())

    def waiting(self, reader: str) -> list[str]:
        return [report for report, case in self.cases.items() if case.reader == reader and not case.is_done]


class StudyLog(ReplayedLog):
    def _reset(self) -> None:
        self._studies: dict[str, Study] = {}

    def _apply(self, entry: Entry) -> None:
        body = entry.body
        if entry.action == "create":
            cases = {report: StudyCase(**case, text=case["draft"]) for report, case in body["cases"].items()}
            self._studies[body["study"]] = Study(name=body["study"], source=body["source"], cases=cases)
            return
        case = self._studies[body["study"]].cases[body["report"]]
        if body["text"] is not None:
            case.text = body["text"]
        if entry.action == "start" and case.started is None:
            case.started = body["clock"]
        elif entry.action in ("pause", "sign", "drop") and case.started is not None:
            case.intervals.append(body["clock"] - case.started)
            case.started = None
            case.outcome = None if entry.action == "pause" else entry.action

    def studies(self) -> list[Study]:
        self.catch_up()
        return list(self._studies.values())

    def study(self, name: str) -> Study:
        self.catch_up()
        if name not in self._studies:
            raise InputError(
                f"There is no study '{name}'.{did_you_mean(name, self._studies)} See `hilum studies list`."
            )
        return self._studies[name]

    def create(self, who: str, name: str, source: str | None, cases: dict[str, dict[str, object]]) -> None:
        with self._writing() as log:
            check_name(name, "study", self._studies)
            log.append(who, "create", study=name, source=source, cases=cases)

    def step(self, who: str, name: str, report: str, action: str, text: str | None = None) -> None:
        """`action` is "start", "edit", "pause", "sign" or "drop"."""
        with self._writing() as log:
            case = self._studies[name].cases[report]
            if case.reader != who:
                raise InputError("That case is another reader's.")
            if case.is_done:  # a second click
                return
            if action == "sign":
                _check_signable(case, case.text if text is None else text)
            log.append(who, action, study=name, report=report, text=text, clock=time.time())


def _check_signable(case: StudyCase, text: str) -> None:
    if not text.strip() or not case.is_running:
        raise InputError("Open the case and write its report, and then sign.")
    if _BLANK in text:
        raise InputError("Fill in or delete every blank, and then sign.")
