"""Chest X-ray reports in, training labels out.

>>> import hilum
>>> hilum.label(["Small left pleural effusion."])["pleural_effusion"].tolist()
[1]
"""

from importlib import import_module
from typing import TYPE_CHECKING

from hilum.errors import HilumError

if TYPE_CHECKING:
    from hilum.api.captions import caption, score_captions
    from hilum.api.labeling import label
    from hilum.api.workspace import Workspace
    from hilum.datasets import diff, evaluate, load_dataset
    from hilum.extraction.training import finetune
    from hilum.reports import Database
    from hilum.vision import predict, train

__all__ = [
    "Database",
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

# Each is imported on first use, so that `hilum --help` does not wait for pandas.
_MODULE_OF = {
    "Database": "hilum.reports",
    "Workspace": "hilum.api.workspace",
    "caption": "hilum.api.captions",
    "diff": "hilum.datasets",
    "evaluate": "hilum.datasets",
    "finetune": "hilum.extraction.training",
    "label": "hilum.api.labeling",
    "load_dataset": "hilum.datasets",
    "predict": "hilum.vision",
    "score_captions": "hilum.api.captions",
    "train": "hilum.vision",
}


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'hilum' has no attribute '{name}'")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return __all__
