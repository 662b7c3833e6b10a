"""`hilum finetune`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hilum.cli import options
from hilum.cli.terminal import note, progress, show_table
from hilum.errors import InputError


def finetune(
    annotated: Annotated[
        list[Path] | None, typer.Argument(metavar="[SENTENCES]...", help="Markup (.txt) or RadGraph (.json).")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A new folder for the model.")] = None,
    workspace: options.Workspace = None,
    adopt: Annotated[
        bool, typer.Option("--adopt", help="If the model is better, read the workspace again with it.")
    ] = False,
    model: options.Model = None,
    base: Annotated[str | None, typer.Option(help="Start from this Hugging Face BERT, by name or folder.")] = None,
    epochs: Annotated[int, typer.Option(help="Passes over the sentences.")] = 10,
    learning_rate: Annotated[float, typer.Option(help="The encoder's peak learning rate.")] = 2e-4,
    held_out: Annotated[float, typer.Option(help="The share of sentences kept for scoring.")] = 0.2,
    corpus: Annotated[bool, typer.Option(help="Mix in hilum's own training sentences.")] = True,
    seed: options.Seed = 0,
) -> None:
    """Teach the BERT a workspace's corrections or some annotated files, and score it beside the current model."""
    import hilum
    from hilum.extraction.training.finetuning import is_better

    site = options.find_workspace(workspace)
    chosen: dict[str, Any] = {"model": model, "base": base, "epochs": epochs, "learning_rate": learning_rate}
    chosen |= {"held_out": held_out, "with_corpus": corpus, "seed": seed}
    with progress("Training") as on_progress:
        if site:
            learnt = site.finetune(annotated or [], output, on_progress=on_progress, **chosen)
            scores, output = learnt.scores, learnt.model
        elif annotated and output and not adopt:
            scores = hilum.finetune(annotated, output, on_progress=on_progress, **chosen)
        else:
            raise InputError("Name a workspace with -w DIR, or give annotated sentences and -o FOLDER for the model.")
    show_table(scores)
    if site:
        left_out = f"{learnt.kept_out:,} of evaluation tasks, and {learnt.disputed:,} on which readers differ"
        note(f"\nCorrected sentences: {learnt.sentences:,}. Left out: {left_out}.")
    note(f"\nThe figures are F1. The new model is {'better' if is_better(scores) else 'no better'}.")
    if not site:
        note(f"To use it: hilum label REPORTS --model {output}")
    elif adopt and learnt.is_better:
        with progress("Reading") as on_progress:
            site.reread(model=output, on_progress=on_progress)
        note("The workspace has adopted it. Reviewed cells are as they were.")
    else:
        note(f"The workspace keeps its model. To adopt the new one: hilum reread -w {site.path} --model {output}")
