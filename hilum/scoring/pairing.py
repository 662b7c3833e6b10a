"""Which generated report goes with which reference."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hilum.errors import InputError, counted, some
from hilum.reports import Source

_INDEX = "the index"  # a column for that of a Series or a DataFrame
_NOT_KEYS = ["report_id", "text", "sections"]


class Reports(NamedTuple):
    """One side's table from `read_reports`."""

    name: str  # for messages
    table: pd.DataFrame
    has_ids: bool

    @classmethod
    def of(cls, role: str, source: Source, table: pd.DataFrame) -> "Reports":
        """A file that is one report has its name for an id, which says nothing of its partner's."""
        if isinstance(source, pd.Series | pd.DataFrame) and len(source) == len(table):
            table = table.assign(**{_INDEX: source.index.map(str)})
        if not isinstance(source, Path):
            return cls(f"the {role} reports", table, not table.attrs["numbered"])
        is_named_for_file = table["report_id"].tolist() == [source.stem]
        return cls(str(source), table, not table.attrs["numbered"] and not is_named_for_file)


def in_order_of(reference: Reports, generated: Reports) -> pd.DataFrame:
    """The generated reports, row for row with the reference. None may be missing, which would flatter a system."""
    if reference.table.empty:
        raise InputError(f"There is no report in {reference.name}, so nothing can be scored.")
    if generated.has_ids != reference.has_ids:
        with_ids, without = (generated, reference) if generated.has_ids else (reference, generated)
        raise InputError(
            f"There are report ids in {with_ids.name} but not in {without.name}, so the reports cannot be paired. "
            "Give both a report_id column, or neither."
        )
    if not reference.has_ids and len(generated.table) != len(reference.table):
        raise InputError(
            f"With no ids, reports are paired by order, but there are {counted(len(generated.table), 'report')} in "
            f"{generated.name} and {len(reference.table):,} in {reference.name}. Give both a report_id column."
        )
    if not reference.has_ids:
        _refuse_another_order(reference, generated)
        return generated.table
    ids = pd.Index(reference.table["report_id"])
    rows = pd.Index(generated.table["report_id"]).get_indexer(ids)
    if (rows < 0).any():
        raise InputError(
            f"Missing from {generated.name}: the reference's reports {some(ids[rows < 0])}. "
            f"Its own ids begin {some(generated.table['report_id'].head(3))}. Give each reference a row, "
            "with an empty text if none was generated, or take it out."
        )
    return generated.table.take(rows)


def _refuse_another_order(reference: Reports, generated: Reports) -> None:
    """A column that hilum did not take for the ids, such as `dicom_id`, may show that the rows do not go together."""
    for column in reference.table.columns.intersection(generated.table.columns).difference(_NOT_KEYS):
        ours, theirs = (pd.Index(side.table[column]) for side in (reference, generated))
        are_keys = ours.is_unique and theirs.is_unique and ours.isin(theirs).mean() > 1 / 2
        if are_keys and not ours.equals(theirs):
            where = _INDEX if column == _INDEX else "a column"
            raise InputError(
                f"With no ids, reports are paired by order, but {where} of {generated.name} has the same values as in "
                f"{reference.name}, in other rows. Give both a report_id column, or name one with --id-column."
            )
