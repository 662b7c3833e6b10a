"""What every page is given."""

from dataclasses import dataclass
from typing import Any

from hilum.ontology import Kind
from hilum.workspace import Curation, Workspace


@dataclass(frozen=True, slots=True, kw_only=True)
class Visit:
    curation: Curation
    reviewer: str
    labels: str  # the label set in view
    pages: dict[str, Any]

    @property
    def workspace(self) -> Workspace:
        return self.curation.workspace

    def names(self, kind: Kind = Kind.DISORDER) -> dict[str, str]:
        return {concept.id: concept.name for concept in self.workspace.ontology.of_kind(kind)}

    def label_names(self) -> dict[str, str]:
        return {label.column: label.name for label in self.workspace.label_set(self.labels).labels}
