"""Chest X-ray reports in, training labels out.

>>> import hilum
>>> hilum.label(["Small left pleural effusion."])["pleural_effusion"].tolist()
[1]
"""

from importlib import import_module
from typing import TYPE_CHECKING

from hilum.errors import HilumError

if TYPE_CHECKING:
    from hilum.datasets import diff, evaluate, load_dataset
    from hilum.extraction.training import finetune
    from hilum.vision import predict, train
    from hilum.workspace import Workspace, label
    from hilum.workspace.captioning import caption, score_captions

__all__ = [
    "HilumError",
    "Workspace",
    "caption",
    "diff",
    "evaluate",
    "finetune",
    "label",
    "load_dataset",
    "predict",
    "score_captions",
    "train",
]

_HOMES = {
    "datasets": ("diff", "evaluate", "load_dataset"),
    "extraction.training": ("finetune",),
    "vision": ("predict", "train"),
    "workspace": ("Workspace", "label"),
    "workspace.captioning": ("caption", "score_captions"),
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `hilum --help` does not wait for pandas.
    for home in (home for home, names in _HOMES.items() if name in names):
        return getattr(import_module(f"hilum.{home}"), name)
    raise AttributeError(f"module 'hilum' has no attribute '{name}'")
