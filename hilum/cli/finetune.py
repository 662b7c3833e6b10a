"""`hilum finetune`."""

from pathlib import Path
from typing import Annotated

import typer

from hilum.cli import options
from hilum.cli.terminal import note, progress, show_table


def finetune(
    annotated: Annotated[list[Path], typer.Argument(metavar="SENTENCES...", help="Markup (.txt) or RadGraph (.json).")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the model.")],
    model: options.Model = None,
    base: Annotated[str | None, typer.Option(help="Start from this Hugging Face BERT, by name or folder.")] = None,
    epochs: Annotated[int, typer.Option(help="Passes over the sentences.")] = 10,
    learning_rate: Annotated[float, typer.Option(help="The encoder's peak learning rate.")] = 1e-4,
    held_out: Annotated[float, typer.Option(help="The share of sentences kept for scoring.")] = 0.2,
    corpus: Annotated[bool, typer.Option(help="Mix in hilum's own training sentences.")] = True,
    seed: options.Seed = 0,
) -> None:
    """Teach the BERT a site's own wording, and score it beside the current model."""
    import hilum

    with progress("Training") as on_progress:
        scores = hilum.finetune(
            annotated,
            output,
            model=model,
            base=base,
            epochs=epochs,
            learning_rate=learning_rate,
            held_out=held_out,
            with_corpus=corpus,
            seed=seed,
            on_progress=on_progress,
        )
    show_table(scores)
    current, new = scores.loc[scores["test"] == "held out", "features with certainty"]
    note(f"\nThe figures are F1. On held-out findings, the new model is {'better' if new > current else 'no better'}.")
    note(f"To use it: hilum label REPORTS --model {output}")
