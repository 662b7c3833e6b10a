"""A history is a report's versions, in order. This gives its text, and keeps as little of it as is needed."""

import json
from collections.abc import Sequence

from hilum.reports.addenda import as_lone_addendum
from hilum.reports.dates import moment_of
from hilum.reports.stages import Stage
from hilum.reports.versions import Version, stage_shown_by, text_after

HISTORY_COLUMN = "_history"  # under a name that no table's column is given; "" if the row is its only version
ADDENDUM_STATUS = "addendum"  # names the addition by itself, where "addended" and "appended" name a whole report


def standing_version(history: Sequence[Version]) -> Version:
    """The last one, with the text that all of them give, and the row whose text that starts with."""
    standing = _as_first(history[0])
    for later in history[1:]:
        has_reading = standing.text.strip() and standing.stage not in (Stage.PENDING, Stage.WITHDRAWN)
        text = text_after(standing, later if has_reading else _as_first(later))
        standing = later if text == later.text else later._replace(text=text, row=standing.row)
    return standing


def _as_first(version: Version) -> Version:
    """With nothing before it, an addendum must be known by its text."""
    if version.stage is Stage.ADDENDUM and ADDENDUM_STATUS in version.status.lower():
        return version._replace(text=as_lone_addendum(version.text))
    return version


def without_superseded(history: Sequence[Version]) -> list[Version]:
    """Without the versions that can never count again, whatever others may come."""
    kept: list[Version] = []
    replacing: list[Version] = []
    for version in reversed(history):
        if any(_ends(later, version) for later in replacing):
            continue
        kept.append(version)
        if version.stage is Stage.WITHDRAWN or (version.text.strip() and not version.is_addendum):
            replacing.append(version)
    return kept[::-1]


def _ends(later: Version, earlier: Version) -> bool:
    """Times matter across stages too, since a withdrawal between two of them would let the one after it stand."""
    if later.resource != earlier.resource or None in (later.stage, earlier.stage):
        return False
    if earlier.stage is Stage.WITHDRAWN:
        return later.stage is Stage.WITHDRAWN and None not in (later.issued, earlier.issued)
    if later.stage is Stage.WITHDRAWN or earlier.issued is None:
        return True
    return later.issued is not None and later.issued >= earlier.issued


def history_as_text(history: Sequence[Version]) -> str:
    """For `HISTORY_COLUMN`. It names no patient, and has no text of a withdrawal that may have been another's."""
    kept = without_superseded(history)
    if len(kept) == 1 and standing_version(kept).text == kept[0].text:
        return ""
    records = []
    for version in kept:
        is_taken_back = version.stage is Stage.WITHDRAWN and version is not kept[-1]
        records.append([version.status, version.issued_text, version.resource, "" if is_taken_back else version.text])
    return json.dumps(records, ensure_ascii=False)


def history_from_text(text: str, standing: Version) -> list[Version]:
    """The versions behind a table's row."""
    if not text:
        return [standing]
    return [
        standing._replace(
            status=status,
            stage=stage_shown_by(status, own_text),
            issued_text=issued,
            issued=moment_of(issued),
            resource=resource,
            text=own_text,
        )
        for status, issued, resource, own_text in json.loads(text)
    ]
