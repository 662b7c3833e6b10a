"""`hilum train` and `hilum predict`."""

from pathlib import Path
from typing import Annotated

import typer

import hilum
from hilum.cli import options
from hilum.cli.progress_bars import progress, stages
from hilum.cli.terminal import note, show_table, written_to
from hilum.errors import InputError

# The arguments of `hilum.train` that are no values of a recipe, and what to do instead of setting them.
_NOT_RECIPE_VALUES = {
    "dataset": "Give it as the first argument.",
    "output": "Use --output.",
    "recipe": "Use --recipe.",
    "cache": "Use --cache.",
    "on_progress": "Leave it out.",
}


def train(
    dataset: Annotated[Path, typer.Argument(help="A folder that `hilum export` wrote.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder, or an unfinished one to resume.")],
    recipe: Annotated[
        str | None,
        typer.Option(metavar="quick|zhang2023|wu2020|vgg16|FILE.toml", help="By default quick, or zhang2023 on a GPU."),
    ] = None,
    backbone: Annotated[
        str | None, typer.Option(help="A model of timm. For quick, also a Hugging Face image encoder or its folder.")
    ] = None,
    size: Annotated[int | None, typer.Option(help="The images' side, in pixels.")] = None,
    epochs: int | None = None,
    batch: Annotated[int | None, typer.Option(help="Images a step, over all processes.")] = None,
    learning_rate: float | None = None,
    uncertain: Annotated[str | None, typer.Option(metavar="mask|positive|negative|half", help="How -1 counts.")] = None,
    seed: int | None = None,
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Any other value of the recipe.")
    ] = None,
    cache: Annotated[Path | None, typer.Option(help="Keep the decoded images here, for later runs.")] = None,
) -> None:
    """Train an image classifier on a dataset, and choose its thresholds."""
    recipe_values = options.named_values(assignments or [], "--set")
    for name, remedy in _NOT_RECIPE_VALUES.items():
        if name in recipe_values:
            raise InputError(f"--set takes a recipe's values, and '{name}' is not one. {remedy}")
    named_options = {
        "backbone": backbone,
        "size": size,
        "epochs": epochs,
        "batch": batch,
        "learning_rate": learning_rate,
        "uncertain": uncertain,
        "seed": seed,
    }
    for name, value in named_options.items():
        if value is not None:  # so --epochs wins over --set epochs=
            recipe_values[name] = value
    with stages() as on_progress:
        trained = hilum.train(dataset, output, recipe=recipe, cache=cache, on_progress=on_progress, **recipe_values)
    if not trained.is_main:  # of several processes, only one prints
        return
    show_table(trained.scores)
    losses = trained.history.groupby("epoch")["loss"].mean()
    note(f"\nTrained {trained.recipe.name} on {trained.images:,} images.")
    note(f"The loss went from {losses.iloc[0]:.3f} in the first epoch to {losses.iloc[-1]:.3f} in the last.")
    note("These scores are on held-out images, and the test split is untouched.")
    _note_unlearnt(trained.unlearnt)
    _note_unreadable(trained.unreadable)
    note(f"Next: hilum predict {output} {dataset} -o predictions.csv")


def predict(
    model: Annotated[Path, typer.Argument(help="A folder that `hilum train` wrote.")],
    images: Annotated[
        list[Path],
        typer.Argument(
            metavar="IMAGES...", help="Files, folders, a CSV of report_id and image, or a dataset's test split."
        ),
    ],
    output: options.Output = None,
    grad_cam: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Draw where each call comes from.")] = None,
) -> None:
    """Give each image a probability and a call for each label."""
    from hilum.files import check_outputs, write_table

    check_outputs([output], inputs=images)
    with progress("Predicting") as on_progress:
        predictions = hilum.predict(model, images, grad_cam=grad_cam, on_progress=on_progress)
    write_table(predictions, output)
    note(f"Images predicted: {len(predictions):,}{written_to(output)}")
    _note_unlearnt(predictions.attrs["unlearnt"])
    _note_unreadable(predictions.attrs["unreadable"])


def _note_unlearnt(labels: list[str]) -> None:
    if labels:
        note(f"Not learnt better than chance, and so never called: {', '.join(labels)}.")
        note("For these labels, a call of 0 does not mean that the finding is absent.")


def _note_unreadable(causes: list[str]) -> None:
    for cause in causes:
        note(cause)
    if causes:
        note(f"Images that could not be read, and have no row: {len(causes):,}")
