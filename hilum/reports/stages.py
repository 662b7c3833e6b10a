"""How far a report has come, by the status that its hospital gave it."""

import tomllib
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

import pandas as pd

from hilum.files import plain_name
from hilum.reports import parsing
from hilum.reports.parsing import ParsedReport, Status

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


def parse_reports(reports: pd.DataFrame) -> list[ParsedReport]:
    """As the parser reads them, except that a pending or withdrawn report has no reading, whatever its text says."""
    parsed = parsing.parse_reports(reports)
    if STAGE_COLUMN in reports:
        for row, status in enumerate(reports[STAGE_COLUMN].tolist()):
            if stage_of(status) in (Stage.PENDING, Stage.WITHDRAWN):
                parsed[row] = ParsedReport(Status.NOT_REPORTED, [])
    return parsed
