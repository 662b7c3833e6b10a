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
