"""The log of reader studies: who was given which draft, how long they worked on it, and what they signed."""

import re
import time
from dataclasses import dataclass, field

from hilum.errors import InputError, did_you_mean
from hilum.workspace.log import Entry, ReplayedLog
from hilum.workspace.names import check_name

MAX_REPORT_CHARACTERS = 20_000
TICK_SECONDS = 3  # how often an open case's page says that it is still there
_LONGEST_SILENCE_SECONDS = 30  # past which the page has gone, or its computer is asleep
BLANKS = re.compile("_{2,}")
_STEPS = ("start", "edit", "pause", "sign", "drop")


@dataclass(slots=True, kw_only=True)
class StudyCase:
    reader: str
    method: str  # which no page shows
    draft: str
    signs: int  # abnormal ones, in the labels behind the draft
    text: str
    intervals: list[float] = field(default_factory=list)  # seconds
    started: float | None = None
    last_seen: float = 0  # the clock at the latest step
    opening: int = 0  # the entry that last started the clock, which only the page that made it can go on from
    outcome: str | None = None  # "sign", "drop" or "release"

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

    def cases_of(self, reader: str) -> list[str]:
        return [report for report, case in self.cases.items() if case.reader == reader]

    def readers_at_work(self) -> list[str]:
        return sorted({case.reader for case in self.cases.values() if not case.is_done})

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
        cases = self._studies[body["study"]].cases
        if entry.action == "release":
            for report in body["cases"]:
                cases[report].outcome = "release"
        elif entry.action == "replace":
            for report in body["cases"]:
                old = cases[report]
                cases[report] = StudyCase(
                    reader=body["successor"], method=old.method, draft=old.draft, signs=old.signs, text=old.draft
                )
        else:
            _take_step(cases[body["report"]], entry)

    def studies(self) -> list[Study]:
        self.catch_up()
        return list(self._studies.values())

    def study(self, name: str) -> Study:
        self.catch_up()
        return self._named(name)

    def _named(self, name: str) -> Study:
        if name not in self._studies:
            raise InputError(
                f"There is no study '{name}'.{did_you_mean(name, self._studies)} See `hilum studies list`."
            )
        return self._studies[name]

    def create(self, who: str, name: str, source: str | None, cases: dict[str, dict[str, object]]) -> None:
        with self._writing() as log:
            check_name(name, "study", self._studies)
            log.append(who, "create", study=name, source=source, cases=cases)

    def step(
        self, who: str, name: str, report: str, action: str, text: str | None = None, *, opening: int | None = None
    ) -> None:
        """Log what a reader did to a case.

        Args:
            who: The reader.
            name: The study's.
            report: The case's.
            action: "start", "edit", "pause", "sign" or "drop". An "edit" with no text says that the page is open.
            text: The report, if it has changed.
            opening: The case's `opening` as the page has it, so that one window cannot overwrite another's text.
        """
        if action not in _STEPS:
            raise InputError(f"A reader's step is one of {', '.join(_STEPS)}.")
        if text is not None and len(text) > MAX_REPORT_CHARACTERS:
            raise InputError(f"The report is longer than {MAX_REPORT_CHARACTERS:,} characters. Shorten it.")
        with self._writing() as log:
            case = self._named(name).cases.get(report)
            if case is None or case.reader != who:
                raise InputError("That case is another reader's.")
            if case.is_done:
                raise InputError("Nothing was saved: that case has already been closed.")
            if opening is not None and opening != case.opening:
                raise InputError("Nothing was saved: this case has been opened in another window since.")
            if action == "sign":
                _check_signable(case, case.text if text is None else text)
            now = time.time()
            # The time for which no page was open does not count.
            if case.is_running and (action == "start" or now - case.last_seen > _LONGEST_SILENCE_SECONDS):
                log.append(who, "pause", study=name, report=report, text=None, clock=case.last_seen)
                if action != "start":
                    log.append(who, "resume", study=name, report=report, text=None, clock=now)
            log.append(who, action, study=name, report=report, text=text, clock=now)

    def hand_over(self, who: str, name: str, reader: str, successor: str | None) -> int:
        """Give a reader's unfinished cases to a successor, or to nobody, and return their number."""
        with self._writing() as log:
            cases = self._named(name).waiting(reader)
            if not cases:
                raise InputError(f"{reader} has no unfinished case in the study {name}. See `hilum studies list`.")
            log.append(who, "replace" if successor else "release", study=name, successor=successor, cases=cases)
        return len(cases)


def _take_step(case: StudyCase, entry: Entry) -> None:
    body = entry.body
    case.last_seen = body["clock"]
    if body["text"] is not None:
        case.text = body["text"]
    if entry.action == "start":
        case.opening = entry.id
    if entry.action in ("start", "resume") and case.started is None:
        case.started = body["clock"]
    elif entry.action in ("pause", "sign", "drop") and case.started is not None:
        case.intervals.append(body["clock"] - case.started)
        case.started = None
        case.outcome = None if entry.action == "pause" else entry.action


def _check_signable(case: StudyCase, text: str) -> None:
    if not text.strip() or not case.is_running:
        raise InputError("Open the case and write its report, and then sign.")
    if BLANKS.search(text):
        raise InputError("Fill in or delete every blank, and then sign.")
