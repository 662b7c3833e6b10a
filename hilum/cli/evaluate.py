"""`hilum evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from hilum.cli import options
from hilum.cli.terminal import note, show_table

_SHOWN = 10


def evaluate(
    predicted: Annotated[Path, typer.Argument(help="The label matrix to judge.")],
    reference: Annotated[Path, typer.Argument(help="The label matrix to take as true.")],
    uncertain: Annotated[str, typer.Option(metavar="positive|negative|ignore", help="How -1 counts.")] = "positive",
    output: options.Output = None,
    disagreements: Annotated[Path | None, typer.Option(help="Write every cell that differs to this table.")] = None,
    seed: options.Seed = 0,
) -> None:
    """Score a label matrix against a reference, with 95% bootstrap intervals."""
    import hilum
    from hilum.files import check_outputs, write_table

    check_outputs([output, disagreements], inputs=[predicted, reference])
    result = hilum.evaluate(predicted, reference, uncertain=uncertain, seed=seed)
    scores = result.scores
    if output:
        write_table(scores, output)
    shown = scores[["label"]].assign(n=scores["tp"] + scores["fn"])
    for name in ("precision", "recall", "f1", "kappa"):
        rows = scores[[name, f"{name}_low", f"{name}_high"]].dropna()
        shown[name] = {row: f"{value:.3f} ({low:.2f} to {high:.2f})" for row, value, low, high in rows.itertuples()}
    show_table(shown, is_result=not output)
    note("\n" + "\n".join(result.notes))
    note(f"Cells that disagree: {len(result.disagreements):,}" + (f", in {disagreements}" if disagreements else ""))
    if disagreements:
        write_table(result.disagreements, disagreements)
    elif len(result.disagreements):
        show_table(result.disagreements.head(_SHOWN), is_result=False)
        if len(result.disagreements) > _SHOWN:
            note("For all of them, add --disagreements FILE.")
