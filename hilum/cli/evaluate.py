"""`hilum evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import hilum
from hilum.cli import options
from hilum.cli.terminal import note, show_table, written_to
from hilum.errors import InputError

if TYPE_CHECKING:
    from hilum.api.results import Evaluation, Judgement

_DISAGREEMENTS_SHOWN = 10


def evaluate(
    predicted: Annotated[Path, typer.Argument(help="A label matrix, or a classifier's predictions.")],
    reference: Annotated[Path, typer.Argument(help="The label matrix to take as true, or a dataset.")],
    uncertain: Annotated[
        str | None,
        typer.Option(metavar="positive|negative|ignore", help="How -1 counts: positive for labels, else ignore."),
    ] = None,
    output: options.Output = None,
    disagreements: Annotated[Path | None, typer.Option(help="Labels: write each cell that differs here.")] = None,
    html: Annotated[Path | None, typer.Option(help="Predictions: write a page with tables and curves.")] = None,
    summary: Annotated[Path | None, typer.Option(help="Predictions: write the measures over all labels.")] = None,
    split: Annotated[str | None, typer.Option(help="Predictions: the split to score, or all. By default test.")] = None,
    by: Annotated[str | None, typer.Option(metavar="COLUMN", help="Predictions: score each cohort too.")] = None,
    task: Annotated[str | None, typer.Option(help="Take this review task of the dataset as the reference.")] = None,
    readers: Annotated[Path | None, typer.Option(help="Predictions: compare with these readers' answers.")] = None,
    seed: options.Seed = 0,
) -> None:
    """Score labels or probabilities against a reference, with 95% bootstrap intervals."""
    from hilum.api.results import Judgement
    from hilum.files import check_outputs, write_table

    dataset_files = list(reference.glob("*"))  # none, if the reference is a table
    check_outputs([output, disagreements, summary], inputs=[predicted, reference, *dataset_files])
    check_outputs([html], inputs=dataset_files, formats=[".html"])
    result = hilum.evaluate(
        predicted, reference, uncertain=uncertain, split=split, by=by, task=task, readers=readers, seed=seed
    )
    inapplicable = [disagreements] if isinstance(result, Judgement) else [html, summary]
    if any(inapplicable):
        raise InputError("--disagreements goes with a label matrix, and --html and --summary with probabilities.")
    if output:
        write_table(result.scores, output)
    if isinstance(result, Judgement):
        _output_judgement(result, html, summary, is_result=not output)
    else:
        _output_evaluation(result, disagreements, is_result=not output)


def _output_judgement(result: "Judgement", html: Path | None, summary: Path | None, *, is_result: bool) -> None:
    import pandas as pd

    from hilum.files import replacing, write_table

    if html:
        with replacing(html) as draft:
            draft.write_text(result.html(), encoding="utf-8")
    if summary:
        write_table(pd.concat([result.summary, result.readers]), summary)
    for table in result.tables():
        show_table(table, is_result=is_result)
        note("")
    note("\n".join(result.notes))


def _output_evaluation(result: "Evaluation", disagreements: Path | None, *, is_result: bool) -> None:
    from hilum.files import write_table

    show_table(result.table(), is_result=is_result)
    note("")
    note("\n".join(result.notes))
    count = len(result.disagreements)
    note(f"Cells that disagree: {count:,}{written_to(disagreements)}")
    if disagreements:
        write_table(result.disagreements, disagreements)
    elif count:
        show_table(result.disagreements.head(_DISAGREEMENTS_SHOWN), is_result=False)
        if count > _DISAGREEMENTS_SHOWN:
            note("For all of them, add --disagreements FILE.")
