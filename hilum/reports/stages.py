"""How far a report has come, by the status that its hospital gave it."""

import tomllib
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

import pandas as pd

from hilum.files import plain_name
from hilum.reports import parsing
from hilum.reports.addenda import marks_its_original, starts_as_addendum
from hilum.reports.parsing import ADDENDUM, ParsedReport, Status
from hilum.reports.parsing.scope import scopes_of

STAGE_COLUMN = "report_status"
ISSUED_COLUMN = "issued"  # when this version was written, which is not when the film was taken
NAMESPACE_COLUMN = "id_namespace"  # who gave out the id
FULL_ID_COLUMN = "id_with_namespace"  # made only if it is chosen as the id


class Stage(StrEnum):
    PENDING = "pending"
    PRELIMINARY = "preliminary"
    FINAL = "final"
    CONFIRMED = "confirmed"
    CORRECTED = "corrected"
    ADDENDUM = "addendum"
    WITHDRAWN = "withdrawn"


_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_STAGE_NAMED = {plain_name(word): stage for stage in Stage for word in _WORDS[stage]}
_NO_STAGE = {"", *map(plain_name, _WORDS["no_stage"])}


@lru_cache(maxsize=1_000)
def stage_of(status: str) -> Stage | None:
    """
    >>> stage_of("entered-in-error"), stage_of("Inpatient")
    (<Stage.WITHDRAWN: 'withdrawn'>, None)
    """
    name = plain_name(status.lower())
    if not set(name.split("_")).isdisjoint(_WORDS["withdrawing_words"]):
        return Stage.WITHDRAWN
    return _STAGE_NAMED.get(name)


def is_known_status(status: str) -> bool:
    """
    >>> [is_known_status(status) for status in ("Final", "Completed", "", "Storniert")]
    [True, True, True, False]
    """
    return stage_of(status) is not None or plain_name(status.lower()) in _NO_STAGE


def parse_reports(reports: pd.DataFrame) -> list[ParsedReport]:
    """As the parser reads them, except that some have no reading, whatever their text says.

    Those are the pending and the withdrawn reports, and an addendum that came without its report.
    """
    parsed = parsing.parse_reports(reports)
    statuses = reports[STAGE_COLUMN].tolist() if STAGE_COLUMN in reports else [""] * len(reports)
    for row, (text, status, scope) in enumerate(zip(reports["text"], statuses, scopes_of(reports), strict=True)):
        stage = stage_of(status)
        needs_its_report = parsed[row].status is Status.READ and scope.sections != (ADDENDUM,)
        if stage in (Stage.PENDING, Stage.WITHDRAWN) or (needs_its_report and _is_alone(text, stage, parsed[row])):
            parsed[row] = ParsedReport(Status.NOT_REPORTED, [])
    return parsed


def _is_alone(text: str, stage: Stage | None, parsed: ParsedReport) -> bool:
    """Whether it is an addendum with no report below it.

    A system that gives statuses sends addenda by themselves. There, a second paragraph is no sign of a report.
    """
    if not starts_as_addendum(text):
        return False
    has_original = any(sentence.section != ADDENDUM for sentence in parsed.film_sentences)
    return not has_original or (stage is not None and not marks_its_original(text))
