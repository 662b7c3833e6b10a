"""Read the generated reports or their references, from a table that may hold both."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hilum.errors import InputError
from hilum.reports import Columns, Source, read_reports
from hilum.scoring.pairing import Reports


class Side(NamedTuple):
    role: str
    option: str  # that names its column
    usual_names: re.Pattern[str]  # of that column, in a table that has both sides


GENERATED = Side(
    "generated", "--generated-column", re.compile(r"generat|predict|hypothes|candidate|\b(gen|pred|hyp)\b")
)
BASELINE = GENERATED._replace(role="baseline")
REFERENCE = Side("reference", "--reference-column", re.compile(r"reference|ground truth|\b(ref|gt|gold|target)\b"))


def read_side(
    side: Side, source: Source, columns: Columns, exams: str | None, sections: str | Sequence[str] | None = None
) -> Reports:
    try:
        table = read_reports(source, columns=columns, exams=exams, sections=sections)
    except InputError as error:
        message = str(error).replace("--text-column", side.option).replace("use --join-rows", "join them first")
        raise InputError(message) from error
    reports = Reports.of(side.role, source, table)
    for name in table.columns if columns.text is None else ():
        if side.usual_names.search(name.replace("_", " ")) and table[name].str.contains(" ").any():
            raise InputError(
                f"Beside a column of reports, {reports.name} also has {name}. Name the one to score with {side.option}."
            )
    return reports
