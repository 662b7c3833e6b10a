"""`hilum caption` and `hilum studies`."""

from pathlib import Path
from typing import Annotated

import typer

from hilum.cli import options
from hilum.cli.options import open_workspace
from hilum.cli.terminal import note, show_table
from hilum.errors import InputError

studies = typer.Typer(no_args_is_help=True, help="Measure how much time each kind of draft saves its readers.")

Table = Annotated[Path, typer.Argument(metavar="LABELS", help="A label matrix, or a classifier's predictions.")]
From = Annotated[Path | None, typer.Option("--from", metavar="DATASET", help="A dataset exported --with-text.")]


def caption(
    table: Table,
    output: options.Output = None,
    method: Annotated[
        str | None, typer.Option(metavar="template|rules|retrieval", help="By default rules, or retrieval with --from.")
    ] = None,
    dataset: From = None,
    scores: Annotated[Path | None, typer.Option(help="Score every method on the dataset's test split.")] = None,
    labels: Annotated[str | None, typer.Option(metavar="SET", help="By default, told from the columns.")] = None,
    wording: Annotated[Path | None, typer.Option(help="Your own copy of the template's and rules' wording.")] = None,
    workspace: options.Workspace = None,
) -> None:
    """Draft reports from labels, for research."""
    import hilum
    from hilum.files import check_outputs, write_table

    check_outputs([output, scores], inputs=[table, *(dataset.glob("*") if dataset else ())])
    if scores and not dataset:
        raise InputError("Scoring needs a dataset's test reports. Name a dataset with --from, exported --with-text.")
    site = options.find_workspace(workspace)
    captions = hilum.caption(table, method=method, dataset=dataset, labels=labels, wording=wording, workspace=site)
    if scores and dataset:
        scored = hilum.score_captions(table, dataset, labels=labels, wording=wording, workspace=site)
        write_table(scored, scores)
        show_table(scored, is_result=False)
    write_table(captions, output)
    note(f"Drafts: {len(captions):,}" + (f", in {output}. " if output else ". ") + captions.attrs["notice"])
    if empty := int((captions["caption"] == "").sum()):
        note(f"Left empty, since their rows have no cell at all: {empty:,}.")


@studies.command()
def create(
    name: str,
    table: Table,
    reader: Annotated[list[str], typer.Option(metavar="NAME", help="Repeat for each. They share out the cases.")],
    workspace: options.Workspace = None,
    dataset: From = None,
    size: Annotated[int, typer.Option(help="The most cases.")] = 60,
    source: Annotated[str | None, typer.Option(metavar="COLUMN", help="The reports' referral source.")] = None,
    seed: options.Seed = 0,
) -> None:
    """Make a reader study, in which each case gets one kind of draft at random."""
    site = open_workspace(workspace)
    cases = site.studies.create(name, table, readers=reader, dataset=dataset, size=size, source=source, seed=seed)
    note(f"Made the study {name}, with {cases:,} cases. Its readers find it in `hilum ui`, under Reader study.")
    if not dataset:
        note("It has no retrieval arm, which needs --from DATASET.")


@studies.command("list")
def list_(workspace: options.Workspace = None) -> None:
    """Say how far each study is."""
    show_table(open_workspace(workspace).studies.progress())


@studies.command()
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
    for path, table in ((output, analysis.regression), (cases, analysis.cases)):
        if path:
            write_table(table, path)
    show_table(analysis.arms)
    if len(analysis.regression):
        show_table(analysis.regression)
    note("\n".join(analysis.notes))
