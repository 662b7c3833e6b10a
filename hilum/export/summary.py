"""What an export tells its user."""

from dataclasses import dataclass
from pathlib import Path

from hilum.datasets.splits import SPLITS
from hilum.datasets.view_choice import describe_views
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
        if counts["flagged"]:
            lines.append(f"Not read, and not for training: {counts['flagged']:,}. {count_by_cause(self.flagged)}")
        if self.moved:
            lines.append(f"Your split moved {self.moved:,} patients, so do not test earlier models on this dataset.")
        return lines
