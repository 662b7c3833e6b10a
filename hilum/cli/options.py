"""Options that several commands share."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

import hilum
from hilum.cli.terminal import note
from hilum.errors import InputError

DEFAULT_LABELS = "zhang2023"  # as in hilum.labeling, whose import would slow the help
_SECTIONS = ("findings", "impression", "addendum")
REPORTS_HELP = (
    "Tables (.csv, .tsv, .xlsx, .jsonl, .parquet), .txt or .xml files, HL7, FHIR, DICOM SR, folders, archives, "
    "a SQLite file, a database's address, or - for standard input."
)
LABELS_HELP = "zhang2023, chexpert, wu2020, nih14, a workspace's set, or a folder of .cypher files."

Reports = Annotated[list[str], typer.Argument(metavar="REPORTS...", help=REPORTS_HELP)]
Sql = Annotated[
    str | None, typer.Option(metavar="QUERY|FILE.sql", help="The query that returns the reports of a database.")
]
Labels = Annotated[str, typer.Option(metavar="SET", help=LABELS_HELP)]
LabelTable = Annotated[Path, typer.Argument(metavar="LABELS", help="A label matrix, or a classifier's predictions.")]
FromDataset = Annotated[Path | None, typer.Option("--from", metavar="DATASET", help="A dataset exported --with-text.")]
Cluster = Annotated[str | None, typer.Option(metavar="tcp://HOST:PORT", help="Read the reports on this Dask cluster.")]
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
PatientColumn = Annotated[
    str | None, typer.Option(help="The column of patients; report_id if each report is its own patient.")
]
DateColumn = Annotated[
    str | None, typer.Option(help="The column of dates, with or without the time of day, if its name is unusual.")
]
DayFirst = Annotated[bool | None, typer.Option("--day-first/--month-first", help="How 01/02/2024 is read.")]
JoinRows = Annotated[
    bool, typer.Option("--join-rows", help="Read the rows that share an id as the lines of one report.")
]
Exams = Annotated[
    str | None,
    typer.Option(
        metavar="chest-xray|any", help="By default only chest radiographs get cells; `any` labels the rest too."
    ),
]
Sections = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME...", help="Label only these sections: findings, impression or addendum."),
]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Uncertain = Annotated[str, typer.Option(metavar="positive|negative|ignore", help="How -1 counts.")]
MinSubjects = Annotated[int, typer.Option(min=0, help="The fewest patients with which a label stands.")]
Where = Annotated[
    str | None, typer.Option(metavar="CYPHER|FILE.cypher", help="Only the reports that this query returns.")
]


def find_workspace(path: Path | None, *, advises: bool = True) -> "hilum.Workspace | None":
    """The one that -w names, or else the one that the command is run in."""
    site = hilum.Workspace(path) if path else hilum.Workspace.around()
    if site and advises and site.would_read_better():
        note(f"An earlier hilum read this workspace's reports. `{site.reread_command()}` would now read them better.")
    return site


def open_workspace(path: Path | None, *, advises: bool = True) -> "hilum.Workspace":
    """The same, for a command that needs one."""
    return (
        find_workspace(path, advises=advises) or hilum.Workspace()
    )  # which raises, since the current folder is not a workspace


def split_off_sections(paths: list[str], sections: list[str] | None) -> tuple[list[str], list[str] | None]:
    """In `--sections findings impression`, the parser of options takes the second name for a file of reports."""
    if not sections:
        return paths, None
    names = [path for path in paths if path.lower() in _SECTIONS and not Path(path).exists()]
    return [path for path in paths if path not in names], [*sections, *names]


def source_of(reports: list[str], sql: str | None) -> "list[Path] | hilum.Database":
    """The files that the arguments name, or the database."""
    from hilum.files import read_text

    if sql is None and not any(map(hilum.Database.may_be_address, reports)):
        return [Path(given) for given in reports]
    if len(reports) != 1:
        raise InputError("A database is read by itself. Give one SQLite file or one address, and no other reports.")
    if sql and sql.endswith(".sql"):
        sql = read_text(Path(sql))
    return hilum.Database(reports[0], sql)


def cypher_or_file(given: str) -> str | Path:
    return Path(given) if given.endswith(".cypher") else given


def named_values(pairs: list[str], option: str) -> dict[str, Any]:
    """From NAME=VALUE. A value is JSON if it is valid JSON, and else text."""
    values: dict[str, Any] = {}
    for pair in pairs:
        name, equals, value = pair.lstrip("$").partition("=")
        if not equals:
            raise InputError(f"{option} {name} has no value. Write {option} {name}=VALUE.")
        try:
            values[name] = json.loads(value, parse_constant=str)  # so that NaN and Infinity stay text
        except (ValueError, RecursionError):
            values[name] = value
    return values
