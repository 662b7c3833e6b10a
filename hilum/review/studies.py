"""The log of reader studies: who was given which draft, how long they worked on it, and what they signed."""

import random
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from hilum.errors import InputError, did_you_mean
from hilum.review.log import DecisionLog, Entry, Follower

MAX_REPORT_CHARACTERS = 20_000
_BLOCK = 2  # times each method


@dataclass(slots=True, kw_only=True)
class Case:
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
    cases: dict[str, Case]  # by report

    def waiting(self, reader: str) -> list[str]:
        return [report for report, case in self.cases.items() if case.reader == reader and not case.is_done]


def assign(
    reports: Sequence[str], readers: Sequence[str], methods: Sequence[str], seed: int
) -> dict[str, tuple[str, str]]:
    """Each report's reader and method. Within every reader's cases, the methods come in shuffled, balanced blocks."""
    rng, assigned = random.Random(seed), dict[str, tuple[str, str]]()
    for number, reader in enumerate(readers):
        mine, order = reports[number :: len(readers)], list[str]()
        while (left := len(mine) - len(order)) > 0:
            # The last block is a short one, so that a reader's arms differ by one case at most.
            block = list(methods) * (_BLOCK if left >= _BLOCK * len(methods) else 1)
            order += rng.sample(block, len(block))
        assigned |= {report: (reader, method) for report, method in zip(mine, order, strict=False)}
    return assigned


class StudyLog(Follower):
    def __init__(self, log: DecisionLog) -> None:
        super().__init__(log)
        self._studies: dict[str, Study] = {}

    def _reset(self) -> None:
        self._studies = {}

    def _apply(self, entry: Entry) -> None:
        body = entry.body
        if entry.action == "create":
            cases = {report: Case(**own, text=own["draft"]) for report, own in body["cases"].items()}
            self._studies[body["study"]] = Study(name=body["study"], source=body["source"], cases=cases)
            return
        case = self._studies[body["study"]].cases[body["report"]]
        case.text = case.text if body["text"] is None else body["text"]
        if entry.action == "start" and case.started is None:
            case.started = body["clock"]
        elif entry.action in ("pause", "sign", "drop") and case.started is not None:
            case.intervals.append(body["clock"] - case.started)
            case.started, case.outcome = None, None if entry.action == "pause" else entry.action

    def studies(self) -> list[Study]:
        self.catch_up()
        return list(self._studies.values())

    def study(self, name: str) -> Study:
        if name not in (studies := {own.name: own for own in self.studies()}):
            raise InputError(f"There is no study '{name}'.{did_you_mean(name, studies)} See `hilum studies list`.")
        return studies[name]

    def create(self, who: str, name: str, source: str | None, cases: dict[str, dict[str, object]]) -> None:
        with self._writing() as pen:
            if not re.fullmatch(r"\w[\w .-]{0,59}", name) or name in self._studies:
                raise InputError(
                    f"'{name}' is taken, or is no name for a study. Give a new one, of letters and digits."
                )
            pen.append(who, "create", study=name, source=source, cases=cases)

    def step(self, who: str, name: str, report: str, action: str, text: str | None = None) -> None:
        """`action` is "start", "edit", "pause", "sign" or "drop"."""
        with self._writing() as pen:
            case = self._studies[name].cases[report]
            if case.reader != who:
                raise InputError("That case is another reader's.")
            if case.is_done:  # a second click
                return
            final = case.text if text is None else text
            if action == "sign" and not (final.strip() and case.is_running):
                raise InputError("Open the case and write its report, and then sign.")
            if action == "sign" and "__" in final:
                raise InputError("Fill in or delete every blank, and then sign.")
            pen.append(who, action, study=name, report=report, text=text, clock=time.time())
