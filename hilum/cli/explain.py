"""`hilum explain`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import hilum
from hilum.cli import options
from hilum.cli.progress_bars import progress
from hilum.cli.terminal import note
from hilum.errors import InputError

_STANDARD_INPUT = "-"


def explain(
    text: Annotated[
        str | None, typer.Argument(metavar="TEXT", help="One report, a file that holds one, or - for standard input.")
    ] = None,
    report: Annotated[str | None, typer.Option(metavar="ID", help="Explain this report of the workspace.")] = None,
    labels: options.Labels = options.DEFAULT_LABELS,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")] = False,
    workspace: options.Workspace = None,
    extractor: Annotated[
        str | None, typer.Option(metavar="bert|lexicon", help="By default bert, or the workspace's.")
    ] = None,
    model: options.Model = None,
    exams: options.Exams = None,
    sections: Annotated[
        str | None, typer.Option(metavar="NAME,...", help="Label only these: findings, impression or addendum.")
    ] = None,
) -> None:
    """Show each step from one report's text to its cells, and what led to no label."""
    from hilum.cli.explanation_view import show_explanation

    if text is not None and report is None:
        site = options.find_workspace(workspace, advises=False)
        explanation = hilum.explain(
            _text_or_file(text),
            labels=labels,
            workspace=site.path if site else None,
            extractor=extractor,
            model=model,
            exams=exams,
            sections=sections,
        )
        if site:
            note(f"Terms, labels and model: those of the workspace {site.path}")
    elif report is not None and text is None:
        if extractor or model or exams or sections:
            raise InputError(
                "A stored report is explained as the workspace read it. Leave out --extractor, --model, --exams and "
                "--sections, or give the report's text in place of --report."
            )
        stored_in = options.open_workspace(workspace)
        with progress("Labelling") as on_progress:
            explanation = stored_in.explain(report, labels=labels, on_progress=on_progress)
    else:
        raise InputError("Give either a report's text, in quotes, or --report with the id of a stored one.")
    if as_json:
        print(json.dumps(explanation.as_dict(), indent=2))  # in ASCII, so that no control character is printed
    else:
        show_explanation(explanation)


def _text_or_file(given: str) -> str | Path:
    path = Path(given)
    try:
        is_file = bool(path.suffix) and path.is_file()
    except OSError:  # a report is often too long to be a file's name
        is_file = False
    if is_file or given == _STANDARD_INPUT:
        return path
    try:
        given.encode()
    except UnicodeEncodeError as error:
        raise InputError("The text is not UTF-8. Give it in a file, whose encoding hilum detects.") from error
    return given
