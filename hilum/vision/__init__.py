"""Image classifiers: recipes, training and prediction. torch is imported only when the work starts."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from hilum.errors import need_extra

if TYPE_CHECKING:
    from hilum.vision.training import Trained

__all__ = ["predict", "train"]
_MODULES = ("torch", "timm", "accelerate", "safetensors")


def train(
    dataset: str | Path,
    output: str | Path,
    *,
    recipe: str | Path | None = None,
    cache: str | Path | None = None,
    on_progress: Callable[[str, float], None] = lambda *_: None,
    **overrides: Any,
) -> "Trained":
    """Train a classifier, or resume the same training in `output`. Any value of the recipe can be overridden."""
    need_extra("train", "Training", *_MODULES)
    from hilum.vision.training import train

    return train(Path(dataset), Path(output), recipe, overrides, Path(cache) if cache else None, on_progress)


def predict(
    model: str | Path,
    images: str | Path | Sequence[str | Path],
    *,
    grad_cam: str | Path | None = None,
    on_progress: Callable[[float], None] = lambda _: None,
) -> pd.DataFrame:
    """A row an image. Those that cannot be read have none, and `attrs["unreadable"]` says why."""
    need_extra("train", "Prediction", *_MODULES)
    from hilum.vision.prediction import predict

    paths = [Path(own) for own in ([images] if isinstance(images, str | Path) else images)]
    return predict(Path(model), paths, Path(grad_cam) if grad_cam else None, on_progress)
