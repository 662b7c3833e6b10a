"""A cell that reviewers corrected outside any task. `curation/consensus.py` writes these to the log of decisions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hilum.errors import counted
from hilum.files.digests import digest
from hilum.labeling import Label
from hilum.ontology import Ontology
from hilum.workspace.log import Entry
from hilum.workspace.term_decisions import proposals_in_force

CORRECTION = "correction"  # the key of a proposal's body that holds one
LAST_TASK_ENTRY = "last_task_entry"  # the key of the entry that settles one
VALUE_WORDS = {1: "present", -1: "uncertain", 0: "absent", None: "not mentioned"}
_CHECK_LENGTH = 8  # enough to notice that a text has changed, and too short to find it by


@dataclass(frozen=True, slots=True, kw_only=True)
class CellCorrection:
    """One value of one label, for some reports. Like a task's answer, it holds while their text and its query do."""

    reports: tuple[str, ...]
    text_checks: frozenset[str]
    review_key: str
    label_name: str
    value: int | None
    last_task_entry: int  # an answer that a task settles after this one is the later word

    @classmethod
    def of(cls, texts: Mapping[str, str], label: Label, value: int | None, last_task_entry: int) -> "CellCorrection":
        """`texts` are by report."""
        return cls(
            reports=tuple(sorted(texts)),
            text_checks=frozenset(map(_check_of, texts.values())),
            review_key=label.review_key,
            label_name=label.name,
            value=value,
            last_task_entry=last_task_entry,
        )

    @classmethod
    def from_body(cls, body: Mapping[str, Any]) -> "CellCorrection":
        fields = body[CORRECTION] | {"text_checks": frozenset(body[CORRECTION]["text_checks"])}
        return cls(reports=tuple(body["reports"]), **fields)

    def body(self) -> dict[str, Any]:
        """The reports are named only under `reports`, where erasing a patient looks for them."""
        fields = {name: getattr(self, name) for name in ("review_key", "label_name", "value", "last_task_entry")}
        return {"reports": list(self.reports), CORRECTION: fields | {"text_checks": sorted(self.text_checks)}}

    def holds_for(self, text: str | None) -> bool:
        """Whether one of its reports, which has this text now, is still as it was."""
        return text is not None and _check_of(text) in self.text_checks

    def holds_for_digest(self, text_digest: str | None) -> bool:
        """The same, for a text as `Digests` has it."""
        return text_digest is not None and text_digest[:_CHECK_LENGTH] in self.text_checks

    def describe(self, _ontology: Ontology) -> str:
        """As a sentence for reviewers, like a change to the terms."""
        where = f"report {self.reports[0]}" if len(self.reports) == 1 else counted(len(self.reports), "report")
        return f"Mark {self.label_name} as {VALUE_WORDS[self.value]} in {where}"

    def topics(self) -> list[str]:
        return [f"{self.review_key} of {report}" for report in self.reports]


def corrections_in_force(entries: Sequence[Entry]) -> list[CellCorrection]:
    """In the order in which they were settled. Each dates from then, however long it waited for a colleague.

    A report that was corrected by itself while a correction of many waited stays an exception to that.
    """
    dates = {entry.body["proposal"]: entry.body[LAST_TASK_ENTRY] for entry in entries if LAST_TASK_ENTRY in entry.body}
    last_proposal: dict[tuple[str, str], int] = {}  # by label and report
    corrections = []
    for entry in proposals_in_force(entries):
        if CORRECTION not in entry.body:
            continue
        correction = CellCorrection.from_body(entry.body)
        label = correction.review_key
        reports = tuple(report for report in correction.reports if last_proposal.get((label, report), 0) < entry.id)
        last_proposal |= {(label, report): entry.id for report in reports}
        date = dates.get(entry.id, correction.last_task_entry)
        corrections.append(replace(correction, reports=reports, last_task_entry=date))
    return corrections


def _check_of(text: str) -> str:
    return digest(*text.split())[:_CHECK_LENGTH]
