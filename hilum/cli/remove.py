"""`hilum remove`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from hilum.cli import options
from hilum.cli.progress_bars import progress
from hilum.cli.terminal import note
from hilum.errors import InputError, counted


def remove(
    patient: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A patient, with all of their reports. Repeat it for more.")
    ] = None,
    report: Annotated[list[str] | None, typer.Option(metavar="ID", help="A report. Repeat it for more.")] = None,
    from_files: Annotated[
        list[Path] | None, typer.Option("--from", metavar="FILE", help="The reports of a file that was added.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    workspace: options.Workspace = None,
    id_column: options.IdColumn = None,
    text_column: options.TextColumn = None,
    join_rows: options.JoinRows = False,
) -> None:
    """Erase patients or reports from the workspace for good, with their reviews. It first shows what will go."""
    removal = partial(
        options.open_workspace(workspace, advises=False).remove,
        patients=patient or (),
        reports=report or (),
        from_file=from_files or None,
        id_column=id_column,
        text_column=text_column,
        join_rows=join_rows,
    )
    planned = removal(dry_run=True)
    _note_list("This will be removed:", planned.going())
    _note_list("This will stay:", planned.staying())
    if not yes and not _is_confirmed():
        raise InputError("Nothing was removed. Answer y, or pass --yes.")
    with progress("Removing") as on_progress:
        removed = removal(on_progress=on_progress)
    note(f"Removed {counted(len(removed.reports), 'report')}.")
    note("Backups, the files that were added, and any export or classifier not named above are out of hilum's reach.")


def _note_list(heading: str, lines: list[str]) -> None:
    if lines:
        note("\n  ".join([heading, *lines]))


def _is_confirmed() -> bool:
    try:
        return typer.confirm("This cannot be undone. Remove it?", err=True)
    except typer.Abort:  # nobody is there to answer
        note("")
        return False
