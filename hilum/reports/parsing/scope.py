"""What the parser is told about a report besides its text: what the user wants labelled, and the study's metadata.

The user's choices are columns of the table of reports, so that a workspace stores them, and a reread keeps to them.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from hilum.errors import InputError, did_you_mean
from hilum.reports.parsing.examination import DESCRIPTION_COLUMNS, MODALITY_COLUMNS
from hilum.reports.parsing.records import FILM_SECTIONS

EXAMS = ("chest-xray", "any")
EXAMS_COLUMN = "labeled_exams"
SECTIONS_COLUMN = "labeled_sections"
SCOPE_COLUMNS = (EXAMS_COLUMN, SECTIONS_COLUMN, "report_status", *MODALITY_COLUMNS, *DESCRIPTION_COLUMNS)


class Scope(NamedTuple):
    any_exam: bool
    sections: tuple[str, ...]
    modality: str
    description: str


def scope_columns(exams: str | None, sections: str | Sequence[str] | None) -> dict[str, str]:
    """The columns that record these choices. One that was not made has none."""
    columns = {}
    if exams is not None:
        if exams not in EXAMS:
            raise InputError(
                f"Unknown choice of examinations '{exams}'.{did_you_mean(exams, EXAMS)} Choose chest-xray or any."
            )
        columns[EXAMS_COLUMN] = exams
    if sections:
        names = re.findall(r"[^\s,]+", (sections if isinstance(sections, str) else " ".join(sections)).lower())
        for name in names:
            if name not in FILM_SECTIONS:
                hint = did_you_mean(name, FILM_SECTIONS)
                raise InputError(
                    f"The section '{name}' cannot be labelled.{hint} Choose from {', '.join(FILM_SECTIONS)}."
                )
        columns[SECTIONS_COLUMN] = " ".join(name for name in FILM_SECTIONS if name in names)
    return columns


def scopes_of(reports: pd.DataFrame) -> list[Scope]:
    columns = ([EXAMS_COLUMN], [SECTIONS_COLUMN], MODALITY_COLUMNS, DESCRIPTION_COLUMNS)
    rows = zip(*(_first_filled(reports, names) for names in columns), strict=True)
    return [
        Scope(exams == "any", tuple(sections.split()) or FILM_SECTIONS, modality, description)
        for exams, sections, modality, description in rows
    ]


def _first_filled(reports: pd.DataFrame, names: Sequence[str]) -> list[str]:
    values = [""] * len(reports)
    for name in names:
        if name in reports:
            values = [value or other for value, other in zip(values, reports[name].tolist(), strict=True)]
    return values
