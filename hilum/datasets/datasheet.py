"""The datasheet: what a dataset holds, and how far its labels have been checked."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from hilum.datasets.splits import SPLITS
from hilum.evaluation.judgement import age_bands
from hilum.evaluation.metrics import readable
from hilum.evaluation.page import ORANGE, TEAL, Page

_MOST_IN_HEAT_MAP = 30


class Audited(NamedTuple):
    task: str
    scope: str
    scores: pd.DataFrame


def datasheet(
    manifest: dict[str, Any], labels: pd.DataFrame, details: pd.DataFrame, reviewed: pd.DataFrame, audits: list[Audited]
) -> str:
    page, counts = Page(f"Datasheet: {manifest['label_set']} labels"), manifest["counts"]
    page.text(
        f"{counts['reports']:,} reports of {counts['subjects']:,} patients, with {counts['images']:,} images. "
        f"{counts['flagged']:,} reports were empty or not recognised, and are left out of the figures below. "
        "Except where reviewed, the labels were read by machine from the reports, not from the images."
    )
    if manifest["where"]:
        page.text(f"Cohort: {manifest['where']}")
    if manifest["left_out"]:
        named = ", ".join(f"{label} ({subjects})" for label, subjects in manifest["left_out"].items())
        page.text(f"Left out, with fewer than {manifest['min_subjects']} patients: {named}.")
    usable = (details["flag"] == "").to_numpy()
    labels, details = labels[usable], details[usable]
    cells = labels[[label["column"] for label in manifest["labels"]]]
    present, uncertain = (cells.eq(value).fillna(False).astype(bool) for value in (1, -1))

    page.section("Labels", "Reports in which each label is present or uncertain.")
    with page.figure("Reports for each label", 9, 0.8 + 0.22 * cells.shape[1]) as figure:
        axes, order = figure.subplots(), present.sum().sort_values(kind="stable").index
        axes.barh(order, present.sum()[order], color=TEAL, label="present")
        axes.barh(order, uncertain.sum()[order], left=present.sum()[order], color=ORANGE, label="uncertain")
        axes.margins(y=0.01)
        axes.legend(frameon=False, loc="lower right")
    mentioned = (present | uncertain).sum()
    overview = {
        "patients": present.groupby(labels["subject_id"].to_numpy()).any().sum(),
        "present": present.sum(),
        "uncertain": uncertain.sum(),
        "uncertain, of present or uncertain": (uncertain.sum() / mentioned).map("{:.1%}".format).where(mentioned > 0),
        "denied": cells.eq(0).sum(),
        "not mentioned": cells.isna().sum(),
    }
    page.table(pd.DataFrame(overview).reset_index(names="label"))
    groupings = {
        "split": labels["split"].astype(pd.CategoricalDtype(list(SPLITS))),
        "sex": details["sex"].replace("", "unknown"),
        "age": age_bands(details["age"]),
    }
    for name, groups in groupings.items():
        is_known = bool((groups != "unknown").any())
        page.section(f"Prevalence by {name}", "Reports in which the label is present." if is_known else "Not recorded.")
        if is_known:
            page.table(_prevalence(present, groups))
    _draw_co_occurrence(page, present)
    _draw_review(page, reviewed, len(usable), audits)
    page.section("Definitions")
    for label in manifest["labels"]:
        page.text(f"{label['column']}: {label['definition'] or 'see its query in manifest.json.'}")
    return page.html()


def _prevalence(present: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    columns = {
        f"{name} (n={len(own):,})": {label: f"{count:,} ({count / len(own):.1%})" for label, count in own.sum().items()}
        for name, own in present.groupby(groups.array, observed=True)
    }
    return pd.DataFrame(columns).reset_index(names="label")


def _draw_co_occurrence(page: Page, present: pd.DataFrame) -> None:
    names = present.sum().nlargest(_MOST_IN_HEAT_MAP).index
    has = present[names].to_numpy(np.float32)
    together = (has.T @ has) / has.sum(0).clip(1)[:, None]
    page.section("Co-occurrence", "Of the reports with the row's label, the percentage that also have the column's.")
    side = 2.4 + 0.32 * len(names)
    with page.figure("How often labels occur together", side, side) as figure:
        axes = figure.subplots()
        axes.pcolormesh(*[np.arange(len(names))] * 2, together, cmap="Blues", vmin=0, vmax=1)
        axes.set_xticks(range(len(names)), names, rotation=45, ha="right")
        axes.set_yticks(range(len(names)), names)
        axes.invert_yaxis()
        for (row, column), share in np.ndenumerate(together):
            axes.text(column, row, f"{100 * share:.0f}", ha="center", va="center", color="w" if share > 0.5 else "k")


def _draw_review(page: Page, reviewed: pd.DataFrame, reports: int, audits: list[Audited]) -> None:
    seen = reviewed["report_id"].nunique()
    page.section("Review coverage", f"Reviewers have settled cells of {seen:,} reports ({seen / reports:.1%}).")
    if seen:
        changed = reviewed["value"].fillna(9) != reviewed["machine"].fillna(9)
        page.table(changed.groupby(reviewed["label"]).agg(reviewed="size", changed="sum").reset_index())
    page.section("Audited accuracy", "" if audits else "No evaluation task has been settled, so accuracy is not known.")
    for audit in audits:
        page.text(f"Task {audit.task}. {audit.scope} Uncertain cells count as positive; intervals are 95%.")
        page.table(readable(audit.scores, ["precision", "recall", "f1"]))
