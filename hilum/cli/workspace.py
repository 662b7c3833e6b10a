"""The commands that make and keep a workspace."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import hilum
from hilum.cli import options
from hilum.cli.options import open_workspace
from hilum.cli.progress_bars import progress
from hilum.cli.terminal import note, note_flagged, note_superseded
from hilum.errors import NAME_THE_PATIENTS, InputError, some

if TYPE_CHECKING:
    from hilum.api.results import LinkedImages

_GRAPH_HELP = "'embedded', or an empty Neo4j database such as neo4j://localhost, with NEO4J_PASSWORD set."
_MISSING_IMAGES_NAMED = 3


def init(
    directory: Annotated[Path, typer.Argument(metavar="DIR")],
    graph: Annotated[str, typer.Option(help=_GRAPH_HELP)] = "embedded",
    extractor: options.Extractor = "bert",
) -> None:
    """Make a workspace for a site's reports, terms and labels."""
    hilum.Workspace.init(directory, graph=graph, extractor=extractor)
    note(f"Made the workspace {directory}. Next: hilum add REPORTS -w {directory}")


def add(
    reports: Annotated[list[str] | None, typer.Argument(metavar="REPORTS...", help=options.REPORTS_HELP)] = None,
    workspace: options.Workspace = None,
    images: Annotated[
        Path | None, typer.Option(metavar="FOLDER|CSV", help="A folder of images, or a table of report_id and image.")
    ] = None,
    patient_column: options.PatientColumn = None,
    date_column: options.DateColumn = None,
    id_column: options.IdColumn = None,
    text_column: options.TextColumn = None,
    join_rows: options.JoinRows = False,
    exams: options.Exams = None,
    sections: options.Sections = None,
    day_first: options.DayFirst = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace known reports whose text or details differ.")
    ] = False,
    removed: Annotated[
        str, typer.Option(metavar="refuse|skip|restore", help="What to do with reports that `hilum remove` took out.")
    ] = "refuse",
    sql: options.Sql = None,
    cluster: options.Cluster = None,
) -> None:
    """Add reports to the workspace. Those that it already has change nothing."""
    if not reports:
        if not images:
            raise InputError("Give some reports to add, or --images for those that are already here.")
        _note_images(open_workspace(workspace).add_images(images))
        return
    reports, sections = options.split_off_sections(reports, sections)
    with progress("Adding") as on_progress:
        added = open_workspace(workspace).add(
            options.source_of(reports, sql),
            images=images,
            patient_column=patient_column,
            date_column=date_column,
            id_column=id_column,
            text_column=text_column,
            join_rows=join_rows,
            exams=exams,
            sections=sections,
            day_first=day_first,
            replace=replace,
            removed=removed,
            cluster=cluster,
            on_progress=on_progress,
        )
    note(f"New: {added.new:,}. Updated: {added.updated:,}. Unchanged: {added.unchanged:,}. In all: {added.total:,}.")
    note_superseded(added.superseded)
    note_flagged(added.flagged)
    if added.without_patient:
        note(f"Reports with no patient: {added.without_patient:,}. {NAME_THE_PATIENTS}")
    if added.images:
        _note_images(added.images)


def _note_images(linked: "LinkedImages") -> None:
    note(f"Images linked: {linked.images:,}, to {linked.reports:,} reports.")
    if linked.strays:
        note(f"Images skipped, because their reports are not in the workspace: {linked.strays:,}.")
    if linked.missing:
        examples = some(linked.missing, _MISSING_IMAGES_NAMED)
        note(f"Images not found: {len(linked.missing):,} ({examples}). Name their folder with --images.")


def status(workspace: options.Workspace = None) -> None:
    """Say what the workspace holds, and which model read it."""
    for name, value in open_workspace(workspace).info().items():
        shown = "none" if value is None else value
        print(f"{name}: {shown}")


def reread(
    workspace: options.Workspace = None, extractor: options.Extractor = "bert", model: options.Model = None
) -> None:
    """Read the workspace's reports again, with this hilum's parser and the shipped model or another."""
    site = open_workspace(workspace, advises=False)
    with progress("Reading") as on_progress:
        site.reread(extractor=extractor, model=model, on_progress=on_progress)
    status(workspace)
    note_flagged(site.flagged())


def move(graph: Annotated[str, typer.Argument(help=_GRAPH_HELP)], workspace: options.Workspace = None) -> None:
    """Move the workspace's graph to another store."""
    with progress("Moving") as on_progress:
        why_not_emptied = open_workspace(workspace).move(graph, on_progress=on_progress)
    note(f"The graph is now: {graph}")
    if why_not_emptied:
        note(f"The old database was not emptied, and may still hold report text. {why_not_emptied}")


def ontology(
    workspace: options.Workspace = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .ttl file, in place of standard output.")
    ] = None,
) -> None:
    """Check the ontology in force, and write it as one Turtle file."""
    from hilum.api.ontology import check_outside_ontology, shipped_turtle
    from hilum.files import check_outputs, replacing

    site = options.find_workspace(workspace)
    check_outputs([output], inputs=[], formats=[".ttl"])
    if output:
        check_outside_ontology(output, site.path if site else None)
    turtle = site.turtle() if site else shipped_turtle()
    if output:
        with replacing(output) as draft:
            draft.write_text(turtle, encoding="utf-8")
    else:
        print(turtle)
