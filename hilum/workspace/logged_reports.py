"""How an entry of any log names reports, so that a removal finds them without knowing its action.

An entry about one report has its id under `report` or `report_id`, at any depth. Several are listed under `reports`
or `cases`, as ids, as records about one report each, or as a mapping from their ids. Under `compared`, each reader has
such a list. An entry goes with the last of its `reports`. It outlives its `cases`, which only share out work.
"""

from collections.abc import Collection, Iterator
from typing import Any

_ONE = ("report", "report_id")
_SEVERAL = ("reports", "cases")
_SEVERAL_BY_READER = "compared"


def reports_named(value: object) -> Iterator[str]:
    """In an entry's body, or in a part of it."""
    if isinstance(value, list | tuple):
        for item in value:
            yield from reports_named(item)
    if not isinstance(value, dict):
        return
    for key, part in value.items():
        if key in _ONE and isinstance(part, str):
            yield part
        elif key in _SEVERAL and isinstance(part, list | tuple | dict):
            yield from (item for item in part if isinstance(item, str))
        yield from reports_named(part)


def without_reports(body: dict[str, Any], report_ids: Collection[str]) -> dict[str, Any] | None:
    """The body without these reports, or None if it is about one of them, or was about them alone."""
    kept: dict[str, Any] = {}
    for key, part in body.items():
        if key in _ONE and isinstance(part, str) and part in report_ids:
            return None
        if key == _SEVERAL_BY_READER and isinstance(part, dict):
            kept[key] = {reader: _listed_without(cases, report_ids) for reader, cases in part.items()}
        elif key in _SEVERAL and isinstance(part, list | dict):
            kept[key] = _listed_without(part, report_ids)
            if key == "reports" and part and not kept[key]:
                return None
        elif any(report in report_ids for report in reports_named(part)):
            kept[key] = without_reports(part, report_ids) if isinstance(part, dict) else _records(part, report_ids)
            if not kept[key]:
                return None
        else:
            kept[key] = part
    return kept


def _listed_without(listed: list[Any] | dict[str, Any], report_ids: Collection[str]) -> list[Any] | dict[str, Any]:
    if isinstance(listed, dict):
        return {report: case for report, case in listed.items() if report not in report_ids}
    return [item for item in _records(listed, report_ids) if not (isinstance(item, str) and item in report_ids)]


def _records(items: list[Any], report_ids: Collection[str]) -> list[Any]:
    """Those that name none of the reports."""
    return [item for item in items if not any(report in report_ids for report in reports_named(item))]
