"""What an export tells its user."""

from dataclasses import dataclass
from pathlib import Path

from hilum.datasets.splits import SPLITS, describe_untestable
from hilum.datasets.view_choice import describe_views
from hilum.errors import some
from hilum.reports.parsing.statuses import count_by_cause


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportSummary:
    path: Path
    splits: dict[str, int]  # reports in each
    labels: list[str]
    left_out: dict[str, int]  # the labels that are too rare, with their patients
    counts: dict[str, int]
    views: dict[str, int]  # images of each kind
    flagged: dict[str, str]  # by id, the status of each report that was not read
    moved: int  # patients whom the user's own split took from their recorded one
    untestable: list[str]  # the labels with no positive report in the test split, or no negative one
    look_alikes: list[list[str]]  # the groups of patient ids that were placed as one patient
    withheld: list[str]  # evaluation cases whose patient turned out to be in training

    def summary(self) -> list[str]:
        counts = self.counts
        splits = ", ".join(f"{name} {self.splits.get(name, 0):,}" for name in SPLITS)
        lines = [
            f"Exported {counts['reports']:,} reports of {counts['subjects']:,} patients ({splits}).",
            f"Labels: {len(self.labels)}. Images: {counts['images']:,}.",
            f"Reports with no image, which keep their rows: {counts['without_image']:,}.",
            *describe_views(self.views, counts["doubtful_frontal"]),
        ]
        if self.left_out:
            left_out = ", ".join(f"{label} ({patients})" for label, patients in self.left_out.items())
            lines.append(f"Left out, with too few patients: {left_out}.")
        if self.untestable:
            lines.append(describe_untestable(self.untestable))
        if self.look_alikes:
            groups = some(" = ".join(group) for group in self.look_alikes)
            lines.append(f"Patient ids that look alike were kept in one split: {groups}.")
        if self.withheld:
            lines.append(f"Left out, as evaluation cases of a patient who is in training: {some(self.withheld)}.")
        if counts["flagged"]:
            lines.append(f"Not read, and not for training: {counts['flagged']:,}. {count_by_cause(self.flagged)}")
        if self.moved:
            lines.append(f"Your split moved {self.moved:,} patients, so do not test earlier models on this dataset.")
        return lines
