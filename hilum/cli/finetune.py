"""`hilum finetune`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import hilum
from hilum.cli import options
from hilum.cli.progress_bars import progress
from hilum.cli.terminal import note, show_table
from hilum.errors import InputError


def finetune(
    annotated: Annotated[
        list[Path] | None, typer.Argument(metavar="[SENTENCES]...", help="Markup (.txt) or RadGraph (.json, .jsonl).")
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
    site = options.find_workspace(workspace)
    settings: dict[str, Any] = {
        "model": model,
        "base": base,
        "epochs": epochs,
        "learning_rate": learning_rate,
        "held_out": held_out,
        "with_corpus": corpus,
        "seed": seed,
    }
    if site:
        _finetune_in_workspace(site, annotated or [], output, settings, adopt=adopt)
    elif annotated and output and not adopt:
        _finetune_on_files(annotated, output, settings)
    else:
        raise InputError("Name a workspace with -w DIR, or give annotated sentences and -o FOLDER for the model.")


def _finetune_on_files(annotated: list[Path], output: Path, settings: dict[str, Any]) -> None:
    from hilum.api.results import is_better

    with progress("Training") as on_progress:
        scores = hilum.finetune(annotated, output, on_progress=on_progress, **settings)
    show_table(scores)
    _note_verdict(is_better(scores))
    note(f"To use it: hilum label REPORTS --model {output}")


def _finetune_in_workspace(
    site: "hilum.Workspace", annotated: list[Path], output: Path | None, settings: dict[str, Any], *, adopt: bool
) -> None:
    with progress("Training") as on_progress:
        tuned = site.finetune(annotated, output, on_progress=on_progress, **settings)
    show_table(tuned.scores)
    left_out = f"{tuned.kept_out:,} of evaluation tasks, and {tuned.disputed:,} on which readers differ"
    note(f"\nCorrected sentences: {tuned.sentences:,}. Left out: {left_out}.")
    _note_verdict(tuned.is_better)
    if adopt and tuned.is_better:
        with progress("Reading") as on_progress:
            site.reread(model=tuned.model, on_progress=on_progress)
        note("The workspace has adopted it. Reviewed cells are as they were.")
    else:
        note(f"The workspace keeps its model. To adopt the new one: hilum reread -w {site.path} --model {tuned.model}")


def _note_verdict(is_better: bool) -> None:
    verdict = "better" if is_better else "no better"
    note(f"\nThe figures are F1. The new model is {verdict}.")
