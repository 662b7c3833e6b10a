"""A label set as a form to fill in: its labels by region, and the rule that ties a normal label to the others."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

from hilum.labeling.label_sets import Label, LabelSet
from hilum.ontology import Concept, Kind, Ontology

_REGIONS: dict[str, list[str]] = tomllib.loads(Path(__file__).with_name("regions.toml").read_text(encoding="utf-8"))
_OTHER = "Other"


def disorders_of(label: Label, ontology: Ontology) -> list[Concept]:
    """The disorders that the label's query names, in order."""
    return [ontology.concepts[Kind.DISORDER, own] for own in label.quoted if (Kind.DISORDER, own) in ontology.concepts]


class Form:
    def __init__(self, label_set: LabelSet, ontology: Ontology) -> None:
        self.labels = {label.column: label for label in label_set.labels}
        self.normal = next((label for label in label_set.labels if label.is_normal), None)
        named = {label.column: disorders_of(label, ontology) for label in label_set.labels if not label.is_normal}
        above = {column: {own.id for own in ontology.above(*disorders[:1])} for column, disorders in named.items()}
        region = {
            column: next((name for name, tops in _REGIONS.items() if not ids.isdisjoint(tops)), _OTHER)
            for column, ids in above.items()
        }
        grouped = {name: [column for column in region if region[column] == name] for name in (*_REGIONS, _OTHER)}
        self.regions = {name: columns for name, columns in grouped.items() if columns}
        ruled_out = {own.id for own in disorders_of(self.normal, ontology)} if self.normal else set()
        self.abnormal = {column for column, ids in above.items() if ids & ruled_out}

    def changed(self, cells: Mapping[str, int | None], changes: Mapping[str, int | None]) -> dict[str, int | None]:
        """The new cells. The normal label goes with the first abnormality, and returns after the last."""
        new = {**cells, **changes}
        if self.normal and self.normal.column not in changes and self.is_abnormal(cells) != self.is_abnormal(new):
            new[self.normal.column] = None if self.is_abnormal(new) else 1
        return new

    def contradicts(self, cells: Mapping[str, int | None]) -> bool:
        return bool(self.normal and cells.get(self.normal.column) == 1 and self.is_abnormal(cells))

    def is_abnormal(self, cells: Mapping[str, int | None]) -> bool:
        return any(cells.get(column) in (1, -1) for column in self.abnormal)
