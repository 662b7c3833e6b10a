"""Image classifiers: recipes, training and prediction. torch is imported only when the work starts."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from hilum.errors import need_extra
from hilum.progress import Progress, no_progress
from hilum.vision.stages import StageProgress, no_stage_progress

if TYPE_CHECKING:
    from hilum.vision.training import Trained

__all__ = ["predict", "train"]

_REQUIRED_MODULES = ("torch", "timm", "accelerate", "safetensors", "transformers")


def train(
    dataset: str | Path,
    output: str | Path,
    *,
    recipe: str | Path | None = None,
    backbone: str | Path | None = None,
    size: int | None = None,
    epochs: int | None = None,
    batch: int | None = None,
    learning_rate: float | None = None,
    uncertain: str | None = None,
    seed: int | None = None,
    cache: str | Path | None = None,
    on_progress: StageProgress = no_stage_progress,
    **recipe_values: Any,
) -> "Trained":
    """Train an image classifier and choose its thresholds, or resume the same training in `output`.

    The keywords from `backbone` to `seed` override the recipe. None means the recipe's own value.

    Args:
        dataset: A folder that `hilum export` wrote. Its test split is left untouched.
        output: The model's folder: a new one, or an unfinished one to resume.
        recipe: "quick", "zhang2023", "wu2020", "vgg16", or a TOML file. By default "quick", or "zhang2023" on a GPU.
        backbone: The name of a model in timm, such as "resnet18.a1_in1k". "quick" also takes the name or the
            folder of a Hugging Face image encoder, such as "microsoft/rad-dino".
        size: The side of the images, in pixels.
        epochs: Passes over the training images.
        batch: Images a step, over all processes.
        learning_rate: The highest rate of the schedule.
        uncertain: How an uncertain cell counts: "mask", "positive", "negative" or "half".
        seed: Fixes the initial weights, the order of the images and their augmentation.
        cache: A folder in which to keep the decoded images for later runs.
        on_progress: Is told the stage, "Reading images" or "Training", and the share of it that is done.
        **recipe_values: Any other value of a recipe, such as `flip=True`. docs/classifiers.md lists them.

    Returns:
        The `scores` on the held-out images, the `unlearnt` labels, the `history` of the loss, the `recipe` as it was
        used, the number of `images`, and why each `unreadable` one was left out.

    Example::

        trained = hilum.train("dataset", "model", recipe="quick", epochs=5)
        print(trained.scores)
    """
    need_extra("train", "Training", *_REQUIRED_MODULES)
    from hilum.vision.training import choose_recipe, train_classifier

    keywords = {
        "backbone": None if backbone is None else str(backbone),
        "size": size,
        "epochs": epochs,
        "batch": batch,
        "learning_rate": learning_rate,
        "uncertain": uncertain,
        "seed": seed,
    }
    overrides = recipe_values | {name: value for name, value in keywords.items() if value is not None}
    chosen_recipe = choose_recipe(recipe, overrides)
    cache_folder = Path(cache) if cache else None
    return train_classifier(Path(dataset), Path(output), chosen_recipe, cache=cache_folder, on_progress=on_progress)


def predict(
    model: str | Path,
    images: str | Path | Sequence[str | Path],
    *,
    grad_cam: str | Path | None = None,
    on_progress: Progress = no_progress,
) -> pd.DataFrame:
    """Give each image a probability and a call for each label.

    Args:
        model: A folder that `train` wrote.
        images: One or more of: an image, a folder of images, a table of `report_id` and `image`, or a dataset, of
            which the test split is taken. With no table, an image's file name is its report's id.
        grad_cam: A folder in which to draw where each call comes from.
        on_progress: Is told the share of the images that is done.

    Returns:
        A row an image: `report_id`, `image`, a probability for each label, and then `LABEL_call`, 1 or 0, for each.
        An image that cannot be read has no row, and `attrs["unreadable"]` says why. `attrs["unlearnt"]` names the
        labels that the model did not learn, and so never calls.

    Example::

        predictions = hilum.predict("model", "dataset")
        print(hilum.evaluate(predictions, "dataset").scores)
    """
    need_extra("train", "Prediction", *_REQUIRED_MODULES)
    from hilum.vision.prediction import predict_images

    if isinstance(images, str | Path):
        images = [images]
    paths = [Path(image) for image in images]
    grad_cam_folder = Path(grad_cam) if grad_cam else None
    return predict_images(Path(model), paths, grad_cam_folder=grad_cam_folder, on_progress=on_progress)
