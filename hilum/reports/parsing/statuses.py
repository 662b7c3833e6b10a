"""Why a report was not read, in words for people."""

from collections.abc import Mapping

from hilum.reports.parsing.records import Status

CAUSES = {
    Status.EMPTY: "Empty, or with nothing about the film",
    Status.UNRECOGNISED: "No finding recognised, or one in doubt",
    Status.OTHER_EXAM: "Not a chest radiograph",
    Status.OTHER_LANGUAGE: "Not in English",
    Status.NOT_REPORTED: "Cancelled, or stored with no reading",
}


def by_cause(flagged: Mapping[str, str]) -> dict[str, list[str]]:
    """The ids of the reports that were not read, under each cause that occurs.

    >>> by_cause({"7": "other_exam", "9": "other_exam"})
    {'Not a chest radiograph': ['7', '9']}
    """
    grouped: dict[str, list[str]] = {cause: [] for cause in CAUSES.values()}
    for report_id, status in flagged.items():
        grouped[CAUSES[Status(status)]].append(report_id)
    return {cause: report_ids for cause, report_ids in grouped.items() if report_ids}


def count_by_cause(flagged: Mapping[str, str]) -> str:
    return " ".join(f"{cause}: {len(report_ids):,}." for cause, report_ids in by_cause(flagged).items())
