"""Which of a report's versions stands, and with what text."""

from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

import pandas as pd

from hilum.reports.addenda import holds, starts_as_addendum, with_addendum
from hilum.reports.dates import moment_of
from hilum.reports.parsing.examination import DESCRIPTION_COLUMNS, MODALITY_COLUMNS, by_metadata
from hilum.reports.stages import ISSUED_COLUMN, NAMESPACE_COLUMN, STAGE_COLUMN, Stage, stage_of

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
_SIGNED = (Stage.FINAL, Stage.CONFIRMED, Stage.CORRECTED)
_WITHOUT_READING = (Stage.PENDING, Stage.WITHDRAWN)


class Version(NamedTuple):
    row: int  # its label in the table's index
    stage: Stage | None
    issued: datetime | None
    patient: str
    text: str
    namespace: str  # who gave out its id
    resource: str  # FHIR's own id for it
    is_other_exam: bool | None  # than a chest radiograph; None if it names no examination
    status: str  # its stage, as it was written
    issued_text: str  # and its time

    @property
    def precedence(self) -> tuple[int, datetime]:
        return _RANK[self.stage], self.issued or _UNKNOWN_TIME

    @property
    def is_addendum(self) -> bool:
        return self.stage is Stage.ADDENDUM or starts_as_addendum(self.text)


def versions_in(reports: pd.DataFrame) -> list[Version]:
    """One for each row of a table with hilum's columns."""
    rows = reports.index.tolist()

    def values(*names: str) -> list[str]:
        """Each row's first value in these columns."""
        found = [""] * len(rows)
        for name in names:
            if name in reports:
                found = [first or own for first, own in zip(found, reports[name].fillna("").tolist(), strict=True)]
        return found

    texts = values("text")
    statuses = values(STAGE_COLUMN)
    stages = map(stage_shown_by, statuses, texts)
    issued = values(ISSUED_COLUMN)
    times = map(moment_of, issued)
    exams = map(_is_other_exam, values(*MODALITY_COLUMNS), values(*DESCRIPTION_COLUMNS))
    patients, namespaces, resources = values("patient_id"), values(NAMESPACE_COLUMN), values("resource_id")
    fields = (rows, stages, times, patients, texts, namespaces, resources, exams, statuses, issued)
    return list(map(Version._make, zip(*fields, strict=True)))


def stage_shown_by(status: str, text: str) -> Stage | None:
    """Many systems send an addendum as final or corrected, and only its heading tells."""
    stage = stage_of(status)
    return Stage.ADDENDUM if stage in _SIGNED and starts_as_addendum(text) else stage


def _is_other_exam(modality: str, description: str) -> bool | None:
    is_chest_radiograph = by_metadata(modality, description)
    if is_chest_radiograph is None and not description:
        return None
    return is_chest_radiograph is False


def in_order(versions: Sequence[Version]) -> list[Version]:
    """The one that stands comes last: by stage, then by time, and then as they were given.

    A withdrawal ends a report, unless a reading is known to have been issued after it. That of a FHIR resource ends
    only that resource.
    """
    resources = {version.resource for version in versions}
    if len(resources) == 1 or "" in resources:
        return _by_stage_and_time(versions)
    ordered = _by_stage_and_time(versions)
    latest = (_by_stage_and_time([own for own in versions if own.resource == name])[-1] for name in resources)
    withdrawn = {version.resource for version in latest if version.stage is Stage.WITHDRAWN}
    ended = [version for version in ordered if version.resource in withdrawn]
    return ended + _by_stage_and_time([version for version in versions if version.resource not in withdrawn])


def _by_stage_and_time(versions: Sequence[Version]) -> list[Version]:
    withdrawals = [version.issued for version in versions if version.stage is Stage.WITHDRAWN]
    times = [time for time in withdrawals if time]
    withdrawn_at = max(times) if times and len(times) == len(withdrawals) else None

    def is_reissued(version: Version) -> bool:
        if withdrawn_at is None or version.issued is None:
            return False
        return version.issued > withdrawn_at and version.stage is not Stage.PENDING

    keys = []
    latest_of_rank: dict[int, datetime] = {}
    for version in versions:  # one with no time follows those of its stage that were given before it
        rank, time = version.precedence
        latest_of_rank[rank] = max(time, latest_of_rank.get(rank, time))
        keys.append((is_reissued(version), rank, version.issued or latest_of_rank[rank]))
    return [versions[position] for position in sorted(range(len(versions)), key=keys.__getitem__)]


def text_after(earlier: Version, later: Version) -> str:
    """The later version's text, unless that version only adds to the earlier one, or only changes its status."""
    if earlier.stage in _WITHOUT_READING or later.stage is Stage.WITHDRAWN:
        return later.text
    if not later.text.strip():
        only_changes_status = later.stage is Stage.CONFIRMED or _RANK[later.stage] == _RANK[earlier.stage]
        return earlier.text if only_changes_status else later.text
    return with_addendum(earlier.text, later.text) if later.is_addendum else later.text


def are_rivals(first: Version, second: Version) -> bool:
    """Whether the second would replace the first's text, though neither their stages nor their times say so."""
    if _RANK[first.stage] != _RANK[second.stage] or second.stage in _WITHOUT_READING:
        return False
    if first.issued and second.issued and first.issued != second.issued:
        return False
    only_confirms = second.stage is Stage.CONFIRMED and not second.text.strip()
    return first.text != second.text and not only_confirms and not second.is_addendum


def are_of_one_patient(versions: Sequence[Version]) -> bool:
    """The patient may change only after a withdrawal, or in a correction that files the same text anew."""
    if len({version.patient for version in versions} - {""}) <= 1:
        return True
    named = [version for version in in_order(versions) if version.patient or version.stage is Stage.WITHDRAWN]
    for earlier, later in pairwise(named):
        if later.patient in ("", earlier.patient) or earlier.stage is Stage.WITHDRAWN:
            continue
        has_same_text = holds(earlier.text, later.text) and holds(later.text, earlier.text)
        is_refiled = later.stage is Stage.CORRECTED and has_same_text
        if not is_refiled or not are_of_one_namespace([earlier, later]):
            return False
    return True


def are_of_one_namespace(versions: Sequence[Version]) -> bool:
    """Two systems of one hospital may each put their name on an id. Then the patient is the same."""
    patients = {version.patient for version in versions}
    has_one_patient = len(patients) == 1 and "" not in patients
    return has_one_patient or len({version.namespace for version in versions} - {""}) <= 1


def are_of_one_exam(versions: Sequence[Version]) -> bool:
    return not {True, False} <= {version.is_other_exam for version in versions}
