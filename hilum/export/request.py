"""What an export is asked for. `Workspace.export` explains each choice."""

from dataclasses import dataclass
from pathlib import Path

from hilum.labeling import LabelSet


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportRequest:
    path: Path
    label_set: LabelSet
    min_subjects: int
    where: str | Path | None
    columns: list[str]
    split: str | Path | None
    with_text: bool
    copy_images: bool
    pseudonymise: bool
    overwrite: bool
    seed: int

    def describe(self, counts: dict[str, int]) -> str:
        """For the access log, and so without the query, which may name a patient."""
        parts = [
            f"{self.path}: {counts['reports']:,} reports of {counts['subjects']:,} patients",
            "with text" if self.with_text else "no text",
            f"{counts['images']:,} images" if self.copy_images or self.pseudonymise else "no images",
            "pseudonyms" if self.pseudonymise else "real ids",
        ]
        return ", ".join(parts)
