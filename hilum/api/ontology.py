"""The shipped ontology, for use outside a workspace."""

from pathlib import Path

from hilum.errors import InputError
from hilum.workspace.site_ontology import site_turtle, turtle_folders


def shipped_turtle() -> str:
    """As one Turtle document. `Workspace.turtle` gives a workspace's."""
    return site_turtle()


def check_outside_ontology(output: Path, workspace: Path | None) -> None:
    """Refuse a place where a Turtle file would be loaded as part of the ontology."""
    if output.resolve().parent in turtle_folders(workspace / "ontology" if workspace else None):
        raise InputError(f"{output} would become part of the ontology. Write it to another folder.")
