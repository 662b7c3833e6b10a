"""Chest X-ray reports in, training labels out.

>>> import hilum
>>> hilum.label(["Small left pleural effusion."])["pleural_effusion"].tolist()
[1]
"""

from importlib import import_module
from typing import TYPE_CHECKING

from hilum.errors import HilumError

if TYPE_CHECKING:
    from hilum.evaluation import evaluate
    from hilum.extraction.training import finetune
    from hilum.workspace import Workspace, label

__all__ = ["HilumError", "Workspace", "evaluate", "finetune", "label"]

_HOMES = {"evaluate": "evaluation", "finetune": "extraction.training", "label": "workspace", "Workspace": "workspace"}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `hilum --help` does not wait for pandas.
    if name in _HOMES:
        return getattr(import_module(f"hilum.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'hilum' has no attribute '{name}'")
