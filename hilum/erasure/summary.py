"""What a removal takes, and what it cannot reach."""

from dataclasses import dataclass
from pathlib import Path

from hilum.errors import counted, some

_MOST_IDS_SHOWN = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class RemovalSummary:
    reports: list[str]
    patients: list[str]  # who have no report left
    log_entries: int  # answers, corrections and the like
    words: list[str]  # which go from the decisions on terms
    deleted_datasets: list[Path]  # which the app had exported into the workspace's data
    exports: list[Path]  # which still hold the reports
    models: list[Path]  # which learnt from them
    images: list[Path]  # whose links go, and whose files stay
    terms: list[str]  # which reviewers took from these reports alone, and which stay
    look_alikes: list[str]  # patients who stay
    other_texts: list[str]  # reports that stay, which only share an id with one in the file
    mentioned_in_reports: list[str]  # which stay, and have one of the ids in their text or details
    mentioned_in_files: list[str]  # the site's own labels and terms, likewise

    def going(self) -> list[str]:
        """A line for each kind of thing that is removed."""
        lines = [_ids("Reports", self.reports), _ids("Patients", self.patients)]
        lines.append(f"Answers, corrections and other entries of the logs: {self.log_entries:,}")
        if self.images:
            lines.append(f"Links to images: {len(self.images):,}")
        if self.words:
            lines.append(_ids("Words of theirs in the decisions on terms", self.words))
        return lines + [f"The whole dataset {dataset}" for dataset in self.deleted_datasets]

    def staying(self) -> list[str]:
        """A line for each thing that the user may have to deal with."""
        lines = [f"The export {_described(dataset)} holds them. Delete it, and its copies." for dataset in self.exports]
        lines += [f"The model {_described(model)} learnt from them. Fine-tune another." for model in self.models]
        if self.images:
            lines.append(f"hilum does not delete their {counted(len(self.images), 'image')}: {some(self.images)}")
        if self.terms:
            lines.append(_ids("Terms that reviewers took from these reports alone", self.terms))
        if self.look_alikes:
            lines.append(_ids("Patients whose ids look alike, and who may be the same person", self.look_alikes))
        if self.other_texts:
            lines.append(_ids("Reports with an id of the file's, but with another text", self.other_texts))
        if self.mentioned_in_reports:
            lines.append(_ids("Other reports that mention one of their ids", self.mentioned_in_reports))
        lines += [f"The file {path} mentions one of their ids. Edit it." for path in self.mentioned_in_files]
        return lines


def _ids(heading: str, ids: list[str]) -> str:
    return f"{heading}: {len(ids):,} ({some(ids, _MOST_IDS_SHOWN)})" if ids else f"{heading}: none"


def _described(path: Path) -> str:
    return str(path) if path.exists() else f"{path} (no longer there)"
