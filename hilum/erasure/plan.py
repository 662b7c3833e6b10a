"""A removal that has been decided on. Writing its file commits it, and any later command then finishes it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from hilum.errors import InputError, reason_of
from hilum.files import replacing


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    format: int = 1
    id: str
    who: str
    report_ids: list[str]
    patients: list[str]  # whose ids go
    barred_patients: list[str]  # of whom no report may be added, even a new one
    placeholders: dict[str, str]  # by the word that each replaces in the decisions on terms
    datasets: list[str]  # the names of those in the workspace's data that go
    counts: dict[str, int]  # for the log
    still_held_by: list[str]  # the paths of exports and models, for the log

    @classmethod
    def read(cls, path: Path) -> "Plan":
        try:
            return cls(**json.loads(path.read_bytes()))
        except (ValueError, TypeError) as error:
            raise InputError(
                f"{path} is damaged ({reason_of(error)}), so a removal is unfinished. "
                "Delete it, and run that `hilum remove` again."
            ) from error

    def write(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_text(json.dumps(asdict(self)), encoding="utf-8")
