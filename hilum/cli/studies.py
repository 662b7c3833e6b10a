"""`hilum studies`."""

from pathlib import Path
from typing import Annotated

import typer

from hilum.cli import options
from hilum.cli.options import open_workspace
from hilum.cli.terminal import note, show_table
from hilum.errors import counted

app = typer.Typer(no_args_is_help=True, help="Measure how much time each kind of draft saves its readers.")


@app.command()
def create(
    name: str,
    table: options.LabelTable,
    reader: Annotated[list[str], typer.Option(metavar="NAME", help="Repeat for each. They share out the cases.")],
    workspace: options.Workspace = None,
    dataset: options.FromDataset = None,
    size: Annotated[int, typer.Option(help="The most cases.")] = 60,
    source: Annotated[str | None, typer.Option(metavar="COLUMN", help="The reports' referral source.")] = None,
    seed: options.Seed = 0,
) -> None:
    """Make a reader study, in which each case gets one kind of draft at random."""
    site = open_workspace(workspace)
    count = site.studies.create(name, table, readers=reader, dataset=dataset, size=size, source=source, seed=seed)
    note(
        f"Made the study {name}, with {counted(count, 'case')}. Its readers find it in `hilum ui`, under Reader study."
    )
    if not dataset:
        note("It has no retrieval arm, which needs --from DATASET.")


@app.command("list")
def list_(workspace: options.Workspace = None) -> None:
    """Say how far each study is."""
    show_table(open_workspace(workspace).studies.progress())


@app.command()
def release(name: str, reader: str, workspace: options.Workspace = None) -> None:
    """Let a study end without a reader's unfinished cases. Those that they signed still count."""
    count = open_workspace(workspace).studies.release(name, reader)
    note(f"The study {name} no longer waits for {counted(count, 'case')} of {reader}.")


@app.command()
def replace(name: str, reader: str, successor: str, workspace: options.Workspace = None) -> None:
    """Give a reader's unfinished cases to another reviewer."""
    count = open_workspace(workspace).studies.replace(name, reader, successor)
    note(f"{successor} takes over {counted(count, 'case')} from {reader}.")


@app.command()
def analyse(
    name: str,
    workspace: options.Workspace = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A table of the regression.")] = None,
    cases: Annotated[Path | None, typer.Option(help="A table of each case, with its draft and its report.")] = None,
) -> None:
    """Give time and BLEU by arm, and their multiple regressions."""
    from hilum.files import check_outputs, write_table

    check_outputs([output, cases], inputs=[])
    analysis = open_workspace(workspace).studies.analyse(name)
    if output:
        write_table(analysis.regression, output)
    if cases:
        write_table(analysis.cases, cases)
    show_table(analysis.arms_table())
    if len(analysis.regression):
        show_table(analysis.regression_table())
    note("\n".join(analysis.notes))
