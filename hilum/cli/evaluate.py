"""`hilum evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hilum.cli import options
from hilum.cli.terminal import note, show_table
from hilum.errors import InputError

if TYPE_CHECKING:
    from hilum.evaluation.comparison import Evaluation
    from hilum.evaluation.judgement import Judgement

_SHOWN = 10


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
    import hilum
    from hilum.evaluation.judgement import Judgement
    from hilum.files import check_outputs, write_table

    check_outputs([output, disagreements, summary], inputs=[predicted, reference, *reference.glob("*")])
    check_outputs([html], inputs=reference.glob("*"), formats=[".html"])
    chosen = {"uncertain": uncertain, "split": split, "by": by, "task": task}
    result = hilum.evaluate(predicted, reference, readers=readers, seed=seed, **chosen)
    if disagreements if isinstance(result, Judgement) else html or summary:
        raise InputError("--disagreements goes with a label matrix, and --html and --summary with probabilities.")
    if output:
        write_table(result.scores, output)
    if isinstance(result, Judgement):
        _show_judgement(result, html, summary, is_result=not output)
    else:
        _show_comparison(result, disagreements, is_result=not output)


def _show_judgement(result: "Judgement", html: Path | None, summary: Path | None, *, is_result: bool) -> None:
    import pandas as pd

    from hilum.evaluation.classifiers import MEASURES
    from hilum.evaluation.metrics import readable
    from hilum.files import replacing, write_table

    if html:
        with replacing(html) as draft:
            draft.write_text(result.html(), encoding="utf-8")
    if summary:
        write_table(pd.concat([result.summary, result.readers]), summary)
    lone = ["cohort"] if result.scores["cohort"].nunique() == 1 else []
    shown = result.scores[["cohort"]].join(readable(result.scores, MEASURES))
    for table in (shown.drop(columns=lone), result.summary.drop(columns=lone), result.readers):
        if len(table):
            show_table(table, is_result=is_result)
            note("")
    note("\n".join(result.notes))


def _show_comparison(result: "Evaluation", disagreements: Path | None, *, is_result: bool) -> None:
    from hilum.evaluation.metrics import readable
    from hilum.files import write_table

    show_table(readable(result.scores, ["precision", "recall", "f1", "kappa"]), is_result=is_result)
    note("\n" + "\n".join(result.notes))
    note(f"Cells that disagree: {len(result.disagreements):,}" + (f", in {disagreements}" if disagreements else ""))
    if disagreements:
        write_table(result.disagreements, disagreements)
    elif len(result.disagreements):
        show_table(result.disagreements.head(_SHOWN), is_result=False)
        if len(result.disagreements) > _SHOWN:
            note("For all of them, add --disagreements FILE.")
