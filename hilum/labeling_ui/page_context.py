"""What every page is given."""

from dataclasses import dataclass

import streamlit as st

from hilum.api.workspace import Workspace
from hilum.curation import Curation
from hilum.curation.report_search import ReportIndex
from hilum.ontology import Kind, Ontology
from hilum.workspace import Storage
from hilum.workspace.accounts import Role


@dataclass(frozen=True, slots=True, kw_only=True)
class PageContext:
    workspace: Workspace
    reviewer: str  # who is signed in
    role: Role  # theirs
    label_set_name: str  # as chosen in the sidebar
    pages: dict[str, st.Page]  # by the name of their module in screens/, for links

    def may(self, needed: Role) -> bool:
        """For choosing what to draw. An action checks again, with `authorise`."""
        return self.role.covers(needed)

    @property
    def storage(self) -> Storage:
        return self.workspace.storage

    @property
    def curation(self) -> Curation:
        return self.workspace.curation

    @property
    def ontology(self) -> Ontology:
        return self.storage.ontology

    def concept_names(self, kind: Kind = Kind.DISORDER) -> dict[str, str]:
        """By id."""
        return {concept.id: concept.name for concept in self.ontology.of_kind(kind)}

    def reports(self) -> ReportIndex:
        """With the labels of the set in view, and without the cases that the reviewer is still to read blind."""
        return self.curation.reports(self.label_set_name, self.reviewer)

    def label_names(self) -> dict[str, str]:
        """By column, for the label set in view."""
        return {label.column: label.name for label in self.storage.label_set(self.label_set_name).labels}
