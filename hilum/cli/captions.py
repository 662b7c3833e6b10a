"""`hilum caption`."""

from pathlib import Path
from typing import Annotated

import typer

import hilum
from hilum.cli import options
from hilum.cli.terminal import note, show_table, written_to
from hilum.errors import InputError


def caption(
    table: options.LabelTable,
    output: options.Output = None,
    method: Annotated[
        str | None, typer.Option(metavar="template|rules|retrieval", help="By default rules, or retrieval with --from.")
    ] = None,
    dataset: options.FromDataset = None,
    scores: Annotated[Path | None, typer.Option(help="Score every method on the dataset's test split.")] = None,
    labels: Annotated[str | None, typer.Option(metavar="SET", help="By default, told from the columns.")] = None,
    wording: Annotated[Path | None, typer.Option(help="Your own copy of the template's and rules' wording.")] = None,
    evidence: Annotated[Path | None, typer.Option(help="The labels' evidence, for sides and grades.")] = None,
    workspace: options.Workspace = None,
) -> None:
    """Draft reports from labels, for research."""
    from hilum.files import check_outputs, write_table

    dataset_files = list(dataset.glob("*")) if dataset else []
    check_outputs([output, scores], inputs=[table, *dataset_files, *filter(None, [evidence])])
    if scores and not dataset:
        raise InputError("Scoring needs a dataset's test reports. Name a dataset with --from, exported --with-text.")
    site = options.find_workspace(workspace)
    captions = hilum.caption(
        table, method=method, dataset=dataset, labels=labels, wording=wording, evidence=evidence, workspace=site
    )
    if scores and dataset:
        scored = hilum.score_captions(table, dataset, labels=labels, wording=wording, evidence=evidence, workspace=site)
        write_table(scored, scores)
        show_table(scored, is_result=False)
    write_table(captions, output)
    note(f"Drafts: {len(captions):,}{written_to(output)}. {captions.attrs['notice']}")
    empty_count = int((captions["caption"] == "").sum())
    if empty_count:
        note(f"Left empty, since their rows have no cell at all: {empty_count:,}.")
