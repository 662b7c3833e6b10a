"""A label set as a form to fill in: its labels by region, and the rule that ties a normal label to the others."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

from hilum.errors import InputError
from hilum.labeling import LabelSet
from hilum.ontology import Ontology
from hilum.review.tasks import Cells, Mode

_REGIONS: dict[str, list[str]] = tomllib.loads(Path(__file__).with_name("regions.toml").read_text(encoding="utf-8"))
_OTHER = "Other"


class LabelForm:
    def __init__(self, label_set: LabelSet, ontology: Ontology) -> None:
        self.labels = {label.column: label for label in label_set.labels}
        self.finding_columns = [label.column for label in label_set.finding_labels]
        self.normal = next((label for label in label_set.labels if label.is_normal), None)
        ruled_out = {disorder.id for disorder in self.normal.disorders(ontology)} if self.normal else set()
        self.abnormal: set[str] = set()  # the labels that the normal one rules out
        regions: dict[str, list[str]] = {name: [] for name in (*_REGIONS, _OTHER)}
        for label in label_set.finding_labels:
            ancestors = {disorder.id for disorder in ontology.above(*label.disorders(ontology)[:1])}
            region = next((name for name, tops in _REGIONS.items() if not ancestors.isdisjoint(tops)), _OTHER)
            regions[region].append(label.column)
            if ancestors & ruled_out:
                self.abnormal.add(label.column)
        self.regions = {name: columns for name, columns in regions.items() if columns}

    def changed(self, cells: Mapping[str, int | None], changes: Mapping[str, int | None]) -> Cells:
        """The new cells. The normal label goes with the first abnormality, and returns after the last."""
        new = {**cells, **changes}
        if self.normal and self.normal.column not in changes and self.is_abnormal(cells) != self.is_abnormal(new):
            new[self.normal.column] = None if self.is_abnormal(new) else 1
        return new

    def as_normal(self, cells: Cells) -> Cells:
        """The answer of a reader who finds nothing abnormal or, in a set with no label for that, nothing to mark."""
        if self.normal:
            return cells | {self.normal.column: 1}
        if any(cells.values()):
            raise InputError("Some labels are marked. Clear them, or save the case as it is.")
        return dict.fromkeys(self.labels) | cells

    def check_is_filled_in(self, cells: Cells) -> None:
        """A form that starts blank is not saved untouched, since a slip of the hand would pass for a normal read."""
        if self.normal and self.normal.column not in cells and not self.is_abnormal(cells):
            raise InputError(f"No abnormality is marked. Mark one, or press N to save it as {self.normal.name}.")
        if not cells:
            raise InputError("Nothing is marked. Mark what is present, or press N if none of these labels is.")

    def consistent(self, cells: Cells, mode: Mode) -> Cells:
        """For cells that were settled at different times: an abnormality takes the normal label away."""
        if self.normal and self.contradicts(cells):
            return cells | {self.normal.column: 0 if mode is Mode.IMAGE else None}
        return cells

    def contradicts(self, cells: Mapping[str, int | None]) -> bool:
        return bool(self.normal and cells.get(self.normal.column) == 1 and self.is_abnormal(cells))

    def is_abnormal(self, cells: Mapping[str, int | None]) -> bool:
        return any(cells.get(column) in (1, -1) for column in self.abnormal)
