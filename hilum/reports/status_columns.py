"""Make one status for each report out of a table's columns for it, and their words."""

import logging
from dataclasses import replace

import pandas as pd

from hilum.errors import some
from hilum.files import plain_name
from hilum.reports.columns import STATUS_COLUMNS, Layout
from hilum.reports.stages import STAGE_COLUMN, Stage, is_known_status, stage_of

_READINGS = {Stage.PRELIMINARY, Stage.FINAL, Stage.CORRECTED}
_PLAIN_STATUS_COLUMN = "source_status"  # a column called only "status", among a report's details
_MAX_STATUS_CHARACTERS = 30  # a longer value may be part of a report, and is not quoted


def without_false_status_column(table: pd.DataFrame, layout: Layout) -> Layout:
    """A column called only "status" may be the patient's, with a D for discharged. Its words must be a report's."""
    column = layout.details.get(STAGE_COLUMN)
    if column is None or plain_name(column) != "status":
        return layout
    statuses = set(table[column].str.strip().unique()) - {""}
    stages = {stage_of(status) if len(status) > 1 else None for status in statuses}
    has_reports_words = None not in stages or bool(stages & _READINGS)
    has_usual_letters = "F" in statuses and statuses <= {"P", "F", "C", "X"}
    if has_reports_words or has_usual_letters:
        return layout
    return replace(layout, details={name: own for name, own in layout.details.items() if name != STAGE_COLUMN})


def with_one_status(details: pd.DataFrame, table_name: str) -> pd.DataFrame:
    """Where the best column names no stage, another may. A withdrawal in any of them, as of the order, stands."""
    given = details.get(STAGE_COLUMN, pd.Series("", details.index, dtype=str))
    statuses = given
    for name in (*STATUS_COLUMNS, _PLAIN_STATUS_COLUMN):
        if name == STAGE_COLUMN or name not in details:
            continue
        words = details[name].where(details[name].str.len() > 1, "")  # an order's letters are not a report's
        says_more = _is_at(words, Stage.WITHDRAWN) & ~_is_at(statuses, Stage.WITHDRAWN)
        if name != _PLAIN_STATUS_COLUMN:
            says_more |= _is_at(statuses, None) & ~_is_at(words, None)
        statuses = statuses.mask(says_more, words)
    statuses = _with_unknown_words_marked(statuses, table_name)
    return details if statuses.equals(given) else details.assign(**{STAGE_COLUMN: statuses})


def _is_at(statuses: pd.Series, stage: Stage | None) -> pd.Series:
    return statuses.isin([status for status in statuses.unique() if stage_of(status) is stage])


def _with_unknown_words_marked(statuses: pd.Series, table_name: str) -> pd.Series:
    """Beside reports that are called final or preliminary, one that is called something else may be withdrawn."""
    words = list(statuses.unique())
    unknown = [word for word in words if not is_known_status(word)]
    if not unknown:
        return statuses
    is_unknown = statuses.isin(unknown)
    names_stages = not _READINGS.isdisjoint(map(stage_of, words))
    logging.getLogger("hilum").warning(
        "%s has statuses that hilum does not know (%s). Reports with them: %s, which are %s. "
        "Write each as preliminary, final, corrected, addendum or cancelled.",
        table_name,
        some(dict.fromkeys(f"'{word}'" if len(word) <= _MAX_STATUS_CHARACTERS else "a long text" for word in unknown)),
        f"{is_unknown.sum():,}",
        "flagged, since they may be withdrawn" if names_stages else "read as if they had no status",
    )
    return statuses.mask(is_unknown, "unrecognised: " + statuses) if names_stages else statuses
