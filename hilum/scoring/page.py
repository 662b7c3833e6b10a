"""The offline page: the measures, and the worst pairs with their differences marked."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from hilum.evaluation.page import Mark, MarkedText, Page
from hilum.scoring.matching import Error
from hilum.scoring.statements import Span


class ShownPair(NamedTuple):
    report_id: str
    finding_f1: float
    generated: str
    reference: str
    errors: Sequence[Error]
    cause: str | None  # why the generated report was not read


def scores_page(worst: Sequence[ShownPair], tables: Iterable[pd.DataFrame], notes: Iterable[str]) -> str:
    page = Page("Scores of generated reports")
    page.text(" ".join(notes))
    for table in tables:
        page.section(str(table.columns[0]))
        page.table(table.rename(columns={table.columns[0]: ""}))
    introduction = "The lowest finding F1 comes first, and then the most errors. The numbers lead to the marked words."
    page.section("The worst reports", introduction if worst else "No generated report has an error.")
    for pair in worst:
        _add_pair(page, pair)
    return page.html()


def _add_pair(page: Page, pair: ShownPair) -> None:
    page.subsection(f"Report {pair.report_id}: finding F1 {pair.finding_f1:.2f}")
    if pair.cause:
        page.text(f"The generated report was not read, and so misses everything. {pair.cause}.")
    page.side_by_side(
        MarkedText("Generated", pair.generated, _marks(error.generated_spans for error in pair.errors)),
        MarkedText("Reference", pair.reference, _marks(error.reference_spans for error in pair.errors)),
    )
    page.numbered_list(f"{error.kind.replace('_', ' ').capitalize()}: {error.finding}" for error in pair.errors)


def _marks(spans_by_error: Iterable[Sequence[Span]]) -> list[Mark]:
    return [Mark(start, end, number) for number, spans in enumerate(spans_by_error, 1) for start, end in spans]
