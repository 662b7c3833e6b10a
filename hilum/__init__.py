"""Chest X-ray reports in, training labels out.

>>> import hilum
>>> hilum.label(["Small left pleural effusion."])["pleural_effusion"].tolist()
[1]
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from hilum.errors import HilumError

if TYPE_CHECKING:
    from hilum.api.captions import caption, score_captions
    from hilum.api.explaining import explain
    from hilum.api.finding_table import findings
    from hilum.api.labeling import label
    from hilum.api.scoring import score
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
    "explain",
    "findings",
    "finetune",
    "label",
    "load_dataset",
    "predict",
    "score",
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
    "explain": "hilum.api.explaining",
    "findings": "hilum.api.finding_table",
    "finetune": "hilum.extraction.training",
    "label": "hilum.api.labeling",
    "load_dataset": "hilum.datasets",
    "predict": "hilum.vision",
    "score": "hilum.api.scoring",
    "score_captions": "hilum.api.captions",
    "train": "hilum.vision",
}


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'hilum' has no attribute '{name}'")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return __all__


class _Package(ModuleType):
    """Keeps `hilum.findings` the function, although a folder has that name too.

    Python binds a subpackage to its parent when it is first imported, which would hide the function from then on.
    `from hilum.findings import Finding` and pickle look in `sys.modules`, and so need no such binding.
    """

    def __setattr__(self, name: str, value: object) -> None:
        hides_public_name = name in _MODULE_OF and isinstance(value, ModuleType)
        if not hides_public_name:
            super().__setattr__(name, value)

    def __reduce__(self) -> tuple[object, tuple[str]]:
        """Dask and joblib pickle the modules that a function uses, but know only the plain module type."""
        return import_module, (self.__name__,)


sys.modules[__name__].__class__ = _Package
