"""The datasheet: what a dataset holds, and how far its labels have been checked."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from hilum.datasets.dataset import EMPTY_CELL, NUMERIC_LABELS
from hilum.datasets.splits import SPLITS, describe_untestable
from hilum.datasets.view_choice import count_views, describe_views
from hilum.evaluation.cohorts import UNKNOWN, age_bands
from hilum.evaluation.metrics import ABSENT, PRESENT, UNCERTAIN, readable
from hilum.evaluation.page import ORANGE, TEAL, Page
from hilum.reports.parsing.statuses import count_by_cause

_BAR_CHART_WIDTH_INCHES = 9
_BAR_CHART_MARGIN_INCHES = 0.8
_BAR_INCHES = 0.22
_HEAT_MAP_MARGIN_INCHES = 2.4
_HEAT_MAP_CELL_INCHES = 0.32
_MOST_LABELS_IN_HEAT_MAP = 30
_DARK_CELL_SHARE = 0.5  # a cell of the heat map above this needs white text


class Audited(NamedTuple):
    """The labeler's accuracy on one evaluation task."""

    task: str
    scope: str  # what the scores can be taken for
    scores: pd.DataFrame


def datasheet(
    manifest: dict[str, Any],
    labels: pd.DataFrame,
    details: pd.DataFrame,
    images: pd.DataFrame,
    reviewed: pd.DataFrame,
    audits: list[Audited],
) -> str:
    """The page's HTML. `details` is row for row with `labels`."""
    is_usable = (details["flag"] == "").to_numpy()
    flagged = dict(details.loc[~is_usable, ["report_id", "flag"]].to_numpy().tolist())
    labels = labels[is_usable]
    details = details[is_usable]

    page = Page(f"Datasheet: {manifest['label_set']} labels")
    _add_introduction(page, manifest, flagged)
    for line in describe_views(count_views(images), manifest["counts"]["doubtful_frontal"]):
        page.text(line)
    if manifest["labels"]:
        _add_labels(page, [label["column"] for label in manifest["labels"]], labels, details)
    if NUMERIC_LABELS in manifest:
        _add_numeric_labels(page, labels[[label["column"] for label in manifest[NUMERIC_LABELS]]])
    _add_review_coverage(page, reviewed[reviewed["report_id"].isin(labels["report_id"])], len(labels))
    _add_audits(page, audits)
    _add_definitions(page, manifest)
    return page.html()


def _add_labels(page: Page, columns: list[str], labels: pd.DataFrame, details: pd.DataFrame) -> None:
    cells = labels[columns]
    present = _cells_equal_to(cells, PRESENT)
    uncertain = _cells_equal_to(cells, UNCERTAIN)
    page.section("Labels", "Reports in which each label is present or uncertain.")
    _add_bar_chart(page, present.sum(), uncertain.sum())
    page.table(_label_counts(cells, present, uncertain, labels["subject_id"]))
    _add_prevalence(page, present, "split", labels["split"].astype(pd.CategoricalDtype(list(SPLITS))))
    _add_prevalence(page, present, "sex", details["sex"].replace("", UNKNOWN))
    _add_prevalence(page, present, "age", age_bands(details["age"]))
    _add_co_occurrence(page, present)


def _add_numeric_labels(page: Page, numbers: pd.DataFrame) -> None:
    page.section("Numeric labels", "Reports in which each label has a number, and the range of those numbers.")
    summary = {
        "reports": numbers.count(),
        "lowest": numbers.min(),
        "median": numbers.median(),
        "highest": numbers.max(),
    }
    page.table(pd.DataFrame(summary).reset_index(names="label"))


def _cells_equal_to(cells: pd.DataFrame, value: int) -> pd.DataFrame:
    return cells.eq(value).fillna(False).astype(bool)


def _add_introduction(page: Page, manifest: dict[str, Any], flagged: dict[str, str]) -> None:
    counts = manifest["counts"]
    page.text(
        f"{counts['reports']:,} reports of {counts['subjects']:,} patients, with {counts['images']:,} images. "
        f"{counts['flagged']:,} reports were not read, and are left out of the figures below. "
        f"{count_by_cause(flagged)} "
        "Except where reviewed, the labels were read by machine from the reports, not from the images."
    )
    if manifest["where"]:
        page.text(f"Cohort, with a question mark for each value: {manifest['where']}")
    if manifest["untestable"]:
        page.text(describe_untestable(manifest["untestable"]))
    if manifest["left_out"]:
        left_out = ", ".join(f"{label} ({patients})" for label, patients in manifest["left_out"].items())
        page.text(f"Labels left out because fewer than {manifest['min_subjects']} patients have them: {left_out}.")


def _add_bar_chart(page: Page, present_counts: pd.Series, uncertain_counts: pd.Series) -> None:
    present_counts = present_counts.sort_values(kind="stable")
    labels = present_counts.index
    height = _BAR_CHART_MARGIN_INCHES + _BAR_INCHES * len(labels)
    with page.figure("Reports for each label", _BAR_CHART_WIDTH_INCHES, height) as figure:
        axes = figure.subplots()
        axes.barh(labels, present_counts, color=TEAL, label="present")
        axes.barh(labels, uncertain_counts[labels], left=present_counts, color=ORANGE, label="uncertain")
        axes.margins(y=0.01)
        axes.legend(frameon=False, loc="lower right")


def _label_counts(
    cells: pd.DataFrame, present: pd.DataFrame, uncertain: pd.DataFrame, patients: pd.Series
) -> pd.DataFrame:
    present_or_uncertain = (present | uncertain).sum()
    uncertain_share = uncertain.sum() / present_or_uncertain
    columns = {
        "patients": present.groupby(patients.to_numpy()).any().sum(),
        "present": present.sum(),
        "uncertain": uncertain.sum(),
        "uncertain, of present or uncertain": uncertain_share.map("{:.1%}".format).where(present_or_uncertain > 0),
        "denied": cells.eq(ABSENT).sum(),
        "not mentioned": cells.isna().sum(),
    }
    return pd.DataFrame(columns).reset_index(names="label")


def _add_prevalence(page: Page, present: pd.DataFrame, grouping: str, groups: pd.Series) -> None:
    heading = f"Prevalence by {grouping}"
    is_recorded = (groups != UNKNOWN).any()
    if not is_recorded:
        page.section(heading, "Not recorded.")
        return

    columns = {}
    for group, reports in present.groupby(groups.array, observed=True):
        size = len(reports)
        counts = reports.sum().items()
        columns[f"{group} (n={size:,})"] = {label: f"{count:,} ({count / size:.1%})" for label, count in counts}
    page.section(heading, "Reports in which the label is present.")
    page.table(pd.DataFrame(columns).reset_index(names="label"))


def _add_co_occurrence(page: Page, present: pd.DataFrame) -> None:
    labels = present.sum().nlargest(_MOST_LABELS_IN_HEAT_MAP).index
    has_label = present[labels].to_numpy(np.float32)
    reports_with_both = has_label.T @ has_label
    reports_with_row_label = has_label.sum(axis=0).clip(min=1)[:, None]
    shares = reports_with_both / reports_with_row_label

    page.section("Co-occurrence", "Of the reports with the row's label, the percentage that also have the column's.")
    side = _HEAT_MAP_MARGIN_INCHES + _HEAT_MAP_CELL_INCHES * len(labels)
    positions = np.arange(len(labels))
    with page.figure("How often labels occur together", side, side) as figure:
        axes = figure.subplots()
        axes.pcolormesh(positions, positions, shares, cmap="Blues", vmin=0, vmax=1)
        axes.set_xticks(positions, labels, rotation=45, ha="right")
        axes.set_yticks(positions, labels)
        axes.invert_yaxis()
        for (row, column), share in np.ndenumerate(shares):
            color = "white" if share > _DARK_CELL_SHARE else "black"
            axes.text(column, row, f"{100 * share:.0f}", ha="center", va="center", color=color)


def _add_review_coverage(page: Page, reviewed: pd.DataFrame, report_count: int) -> None:
    reviewed_count = reviewed["report_id"].nunique()
    share = reviewed_count / max(1, report_count)
    page.section("Review coverage", f"Reviewers have settled cells of {reviewed_count:,} reports ({share:.1%}).")
    if reviewed_count:
        is_changed = reviewed["value"].fillna(EMPTY_CELL) != reviewed["machine"].fillna(EMPTY_CELL)
        by_label = is_changed.groupby(reviewed["label"]).agg(reviewed="size", changed="sum")
        page.table(by_label.reset_index())


def _add_audits(page: Page, audits: list[Audited]) -> None:
    page.section("Audited accuracy", "" if audits else "No evaluation task has been settled, so accuracy is not known.")
    for audit in audits:
        page.text(f"Task {audit.task}. {audit.scope} Uncertain cells count as positive; intervals are 95%.")
        page.table(readable(audit.scores, ["precision", "recall", "f1"]))


def _add_definitions(page: Page, manifest: dict[str, Any]) -> None:
    page.section("Definitions")
    for label in (*manifest["labels"], *manifest.get(NUMERIC_LABELS, ())):
        definition = label["definition"] or "see its query in manifest.json."
        page.text(f"{label['column']}: {definition}")
