"""Which generated report goes with which reference."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hilum.errors import InputError, counted, some
from hilum.reports import Source


class Reports(NamedTuple):
    """One side's table from `read_reports`."""

    name: str  # for messages
    table: pd.DataFrame
    has_ids: bool

    @classmethod
    def of(cls, role: str, source: Source, table: pd.DataFrame) -> "Reports":
        """A file that is one report has its name for an id, which says nothing of its partner's."""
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
        return generated.table
    ids = pd.Index(reference.table["report_id"])
    rows = pd.Index(generated.table["report_id"]).get_indexer(ids)
    if (rows < 0).any():
        raise InputError(
            f"Missing from {generated.name}: the reference's reports {some(ids[rows < 0])}. "
            "Give each a row, with an empty text if none was generated, or take them out of the reference."
        )
    return generated.table.take(rows)
