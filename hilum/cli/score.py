"""`hilum score`."""

from pathlib import Path
from typing import Annotated

import typer

import hilum
from hilum.cli import options
from hilum.cli.progress_bars import progress
from hilum.cli.terminal import note, show_table


def score(
    generated: Annotated[Path, typer.Argument(help="A system's reports, in any form that `hilum label` reads.")],
    reference: Annotated[Path, typer.Argument(help="The radiologists' reports of the same cases.")],
    output: options.Output = None,
    per_report: Annotated[Path | None, typer.Option(help="Also write a row for each report to this table.")] = None,
    errors: Annotated[Path | None, typer.Option(help="Also write a row for each error to this table.")] = None,
    html: Annotated[Path | None, typer.Option(help="Also write a page that shows the worst reports.")] = None,
    baseline: Annotated[Path | None, typer.Option(help="Another system's reports, for a paired test.")] = None,
    sections: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Score against only this section of the reference. It can be repeated."),
    ] = None,
    id_column: options.IdColumn = None,
    generated_column: Annotated[str | None, typer.Option(help="The column of generated text.")] = None,
    reference_column: Annotated[str | None, typer.Option(help="The column of reference text.")] = None,
    exams: options.Exams = None,
    workspace: Annotated[
        Path | None, typer.Option("--workspace", "-w", metavar="DIR", help="Use this workspace's terms and model.")
    ] = None,
    extractor: Annotated[str | None, typer.Option(metavar="bert|lexicon", help="By default bert.")] = None,
    model: options.Model = None,
    seed: options.Seed = 0,
) -> None:
    """Score generated reports against references, by their findings, labels and entities."""
    from hilum.files import check_outputs, replacing, write_table

    inputs = [path for path in (generated, reference, baseline) if path]
    check_outputs([output, per_report, errors], inputs=inputs)
    check_outputs([html], inputs=inputs, formats=[".html"])
    with progress("Scoring") as on_progress:
        scores = hilum.score(
            generated,
            reference,
            baseline=baseline,
            workspace=workspace,
            extractor=extractor,
            model=model,
            id_column=id_column,
            generated_column=generated_column,
            reference_column=reference_column,
            exams=exams,
            sections=sections,
            seed=seed,
            on_progress=on_progress,
        )
    if output:
        write_table(scores.summary, output)
    if per_report:
        write_table(scores.per_report, per_report)
    if errors:
        write_table(scores.errors, errors)
    if html:
        with replacing(html) as draft:
            draft.write_text(scores.html(), encoding="utf-8")
    for table in scores.tables():
        show_table(table, is_result=not output)
        note("")
    note("\n".join(scores.notes))
