"""Which of a report's versions stands, and with what text."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import pandas as pd

from hilum.reports.dates import moment_of
from hilum.reports.stages import ISSUED_COLUMN, STAGE_COLUMN, Stage, stage_of

_RANK = {
    Stage.PENDING: 0,
    Stage.PRELIMINARY: 1,
    None: 2,
    Stage.FINAL: 2,
    Stage.CONFIRMED: 2,
    Stage.CORRECTED: 3,
    Stage.ADDENDUM: 3,
    Stage.WITHDRAWN: 4,
}
_UNKNOWN_TIME = datetime.min.replace(tzinfo=UTC)
_ADDENDUM_HEADING = re.compile(r"\W*addend", re.IGNORECASE)


class Version(NamedTuple):
    row: int  # its position in the table
    stage: Stage | None
    issued: datetime | None
    patient: str
    text: str

    @property
    def precedence(self) -> tuple[int, datetime]:
        return _RANK[self.stage], self.issued or _UNKNOWN_TIME


def versions_in(reports: pd.DataFrame, rows: list[int]) -> list[Version]:
    """Those at these positions in a table with hilum's columns."""
    columns = reports.reindex(columns=[STAGE_COLUMN, ISSUED_COLUMN, "patient_id", "text"], fill_value="").iloc[rows]
    statuses, times, patients, texts = (values.tolist() for _, values in columns.items())
    return list(map(Version, rows, map(stage_of, statuses), map(moment_of, times), patients, texts))


def in_order(versions: Sequence[Version]) -> list[Version]:
    """The one that stands comes last: by stage, then by time, and then as they were given.

    A withdrawal ends a report, unless a reading is known to have been issued after it.
    """
    withdrawals = [version.issued for version in versions if version.stage is Stage.WITHDRAWN]
    times = [time for time in withdrawals if time]
    withdrawn_at = max(times) if times and len(times) == len(withdrawals) else None

    def is_reissued(version: Version) -> bool:
        if withdrawn_at is None or version.issued is None:
            return False
        return version.issued > withdrawn_at and version.stage is not Stage.PENDING

    return sorted(versions, key=lambda version: (is_reissued(version), version.precedence))


def text_after(earlier: Version, later: Version) -> str:
    """The later version's text, unless that version only adds to the earlier one, or only changes its status."""
    if earlier.stage in (Stage.PENDING, Stage.WITHDRAWN):
        return later.text
    if not later.text.strip():
        only_changes_status = later.stage is Stage.CONFIRMED or _RANK[later.stage] == _RANK[earlier.stage]
        return earlier.text if only_changes_status else later.text
    if later.stage is not Stage.ADDENDUM or _holds(later.text, earlier.text):
        return later.text
    if _holds(earlier.text, later.text):
        return earlier.text
    heading = "" if _ADDENDUM_HEADING.match(later.text) else "ADDENDUM: "
    return f"{earlier.text}\n\n{heading}{later.text}"


def lacks_its_report(version: Version) -> bool:
    """Whether it is an addendum that may have come without the report that it adds to."""
    return version.stage is Stage.ADDENDUM and bool(_ADDENDUM_HEADING.match(version.text))


def are_of_one_patient(versions: Sequence[Version]) -> bool:
    """A report that was filed under the wrong patient is corrected or withdrawn, so then the patient may change."""
    if any(version.stage in (Stage.CORRECTED, Stage.WITHDRAWN) for version in versions):
        return True
    return len({version.patient for version in versions} - {""}) <= 1


def _holds(text: str, part: str) -> bool:
    return " ".join(part.split()) in " ".join(text.split())
