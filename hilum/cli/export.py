"""`hilum export` and `hilum diff`."""

from pathlib import Path
from typing import Annotated

import typer

import hilum
from hilum.cli import options
from hilum.cli.options import open_workspace
from hilum.cli.progress_bars import progress
from hilum.cli.terminal import note, show_table


def export(
    dataset: Annotated[Path, typer.Argument(help="A new folder.")],
    workspace: options.Workspace = None,
    labels: options.Labels = options.DEFAULT_LABELS,
    min_subjects: options.MinSubjects = 50,
    where: options.Where = None,
    column: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Another column to include.")] = None,
    split: Annotated[
        str | None, typer.Option(metavar="COLUMN|FILE", help="Your own split: a column, or a table such as MIMIC's.")
    ] = None,
    with_text: Annotated[bool, typer.Option("--with-text", help="Include the sentences, for captioning.")] = False,
    copy_images: Annotated[
        bool, typer.Option("--copy-images", help="Copy the images into the dataset, without patients' headers.")
    ] = False,
    pseudonymise: Annotated[
        bool, typer.Option("--pseudonymise", help="Replace the ids with pseudonyms, and copy the images.")
    ] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a dataset of this name.")] = False,
    seed: options.Seed = 0,
) -> None:
    """Write a dataset to train on, split by patient."""
    with progress("Exporting") as on_progress:
        exported = open_workspace(workspace).export(
            dataset,
            labels=labels,
            min_subjects=min_subjects,
            where=options.cypher_or_file(where) if where else None,
            columns=column,
            split=split,
            with_text=with_text,
            copy_images=copy_images,
            pseudonymise=pseudonymise,
            overwrite=overwrite,
            seed=seed,
            on_progress=on_progress,
        )
    note("\n".join(exported.summary()))
    note(f"Open {dataset / 'datasheet.html'} first.")


def diff(
    before: Annotated[Path, typer.Argument(help="The earlier dataset.")],
    after: Annotated[Path, typer.Argument(help="The later one.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write each changed cell to this table.")
    ] = None,
) -> None:
    """Count the cells that changed between two exports, and say what changed behind them."""
    from hilum.files import check_outputs, write_table

    check_outputs([output], inputs=[*before.glob("*"), *after.glob("*")])
    changes = hilum.diff(before, after)
    if output:
        write_table(changes.cells, output)
    if len(changes.labels):
        query_changed = changes.labels["query_changed"].map({True: "yes", False: ""})
        show_table(changes.labels.assign(query_changed=query_changed))
    print(f"Cells that changed: {len(changes.cells):,}")
    if changes.notes:
        print("\n".join(changes.notes))
    else:
        print("No query, term, model or review changed.")
