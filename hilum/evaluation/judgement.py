"""A classifier's scores, as tables to print and as a page."""

from dataclasses import dataclass

import pandas as pd

from hilum.evaluation.classifiers import MEASURES
from hilum.evaluation.cohorts import ALL_REPORTS, Cohort
from hilum.evaluation.curves import add_curves
from hilum.evaluation.metrics import Floats, readable
from hilum.evaluation.page import Page


@dataclass(frozen=True, slots=True, kw_only=True)
class Judgement:
    """How well a classifier's probabilities agree with their reference."""

    scores: pd.DataFrame  # a row for each cohort and label
    summary: pd.DataFrame  # a row for each cohort and measure over all labels
    readers: pd.DataFrame  # the model against the compared readers, if there are any
    notes: tuple[str, ...]  # how cells were counted, and what was not scored
    cohort: Cohort  # all the reports that were scored
    reads: dict[str, Floats]  # each compared reader's answers [report, label]

    def tables(self) -> list[pd.DataFrame]:
        """The tables for printing: by label, over all labels, and against the readers.

        An empty table is left out, and so is the `cohort` column if there is only one cohort.
        """
        by_label = self.scores[["cohort"]].join(readable(self.scores, MEASURES))
        overall = self.summary
        if self.scores["cohort"].nunique() == 1:
            by_label = by_label.drop(columns="cohort")
            overall = overall.drop(columns="cohort")
        return [table for table in (by_label, overall, self.readers) if not table.empty]

    def html(self) -> str:
        """One offline page, with every table and with the ROC and precision-recall curves."""
        page = Page("A classifier against its reference")
        page.text(" ".join(self.notes))
        for name, scores in self.scores.groupby("cohort", sort=False):
            heading = "All reports" if name == ALL_REPORTS else str(name)
            page.section(heading, "With 95% intervals; n counts the positives.")
            page.table(readable(scores, MEASURES))
            page.text("Over all labels:")
            summary = self.summary[self.summary["cohort"] == name]
            page.table(summary.drop(columns="cohort"))
        if not self.readers.empty:
            page.section("Against the readers", "One-way ANOVA, on the reports that they read.")
            page.table(self.readers)
        add_curves(page, self.cohort, self.reads)
        return page.html()
