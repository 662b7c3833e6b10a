"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Reports = Annotated[
    list[Path],
    typer.Argument(
        metavar="REPORTS...", help="Tables (.csv, .tsv, .xlsx, .jsonl, .parquet), text files, or folders of them."
    ),
]
Labels = Annotated[
    str,
    typer.Option(
        metavar="SET", help="zhang2023, chexpert, wu2020, nih14, a workspace's set, or a folder of .cypher files."
    ),
]
Workspace = Annotated[
    Path | None,
    typer.Option("--workspace", "-w", metavar="DIR", help="The workspace, by default the one that you are in."),
]
Evidence = Annotated[Path | None, typer.Option(help="Also write the words behind each cell to this table.")]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="A .csv, .tsv, .xlsx, .jsonl or .parquet file, in place of standard output."),
]
Extractor = Annotated[str, typer.Option(metavar="bert|lexicon", help="What reads the sentences.")]
Model = Annotated[
    Path | None, typer.Option(help="A folder that `hilum finetune` wrote, in place of the shipped model.")
]
IdColumn = Annotated[str | None, typer.Option(help="The column of report ids, if its name is unusual.")]
TextColumn = Annotated[str | None, typer.Option(help="The column of report text, if its name is unusual.")]
JoinRows = Annotated[
    bool, typer.Option("--join-rows", help="Read the rows that share an id as the lines of one report.")
]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
