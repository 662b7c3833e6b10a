"""A recipe is a small TOML file of the values that differ from these defaults."""

import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from hilum.datasets.view_choice import VIEW_CHOICES
from hilum.errors import InputError, did_you_mean, some
from hilum.files import read_text

_SHIPPED_FOLDER = Path(__file__).with_name("recipes")
_CHOICES = {
    "network": ("plain", "pyramid", "frozen"),
    "pooling": ("mean", "spread"),
    "optimizer": ("adamw", "nadam", "sgd"),
    "schedule": ("cosine", "constant"),
    "thresholds": ("f1", "image_f1"),
    "uncertain": ("mask", "positive", "negative", "half"),
    "unmentioned": ("negative", "mask"),
    "views": VIEW_CHOICES,
}
_MINIMUMS = {"size": 32, "epochs": 1, "batch": 2, "learning_rate": 1e-12}
_MAXIMUMS = {"size": 4096}
_DEFAULT_MINIMUM = 0
_DEFAULT_MAXIMUM = 2**31


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    """docs/classifiers.md explains each value."""

    name: str = ""
    network: str = "plain"
    backbone: str = "resnet50.a1_in1k"
    pretrained: bool = True
    pooling: str = "mean"
    size: int = 224
    folds: bool = False
    epochs: int = 10
    batch: int = 32
    optimizer: str = "adamw"
    learning_rate: float = 1e-4
    schedule: str = "cosine"
    penalty: float = 0.0
    weighted: bool = False
    augment: bool = True
    flip: bool = False
    thresholds: str = "f1"
    uncertain: str = "mask"
    unmentioned: str = "negative"
    views: str = "frontal"
    mixed_precision: bool = True
    checkpoint_seconds: float = 120.0
    seed: int = 0


_DEFAULTS = asdict(Recipe())


def load_recipe(name: str | Path, overrides: Mapping[str, Any]) -> Recipe:
    """A shipped recipe or a TOML file, with these values changed, and every value checked."""
    values = _read_values(str(name), extended_by=())
    values["name"] = Path(name).stem
    values.update(overrides)
    for key, value in values.items():
        _check_value(key, value)
    return Recipe(**values)


def _read_values(name: str, *, extended_by: tuple[str, ...]) -> dict[str, Any]:
    """A recipe's values, on top of those of the recipe that it extends."""
    if name in extended_by:
        raise InputError(f"The recipe '{name}' extends itself. Correct or remove its `extends`.")
    try:
        values = tomllib.loads(read_text(_path_of(name)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name} is not valid TOML: {error}.") from error
    base_name = values.pop("extends", None)
    if not base_name:
        return values
    base_values = _read_values(str(base_name), extended_by=(*extended_by, name))
    return base_values | values


def _path_of(name: str) -> Path:
    shipped = {path.stem: path for path in sorted(_SHIPPED_FOLDER.glob("*.toml"))}
    if name in shipped:
        return shipped[name]
    if name.endswith(".toml"):
        return Path(name)
    raise InputError(f"Unknown recipe '{name}'.{did_you_mean(name, shipped)} Choose {some(shipped)}, or a .toml file.")


def _check_value(key: str, value: Any) -> None:
    if key not in _DEFAULTS:
        raise InputError(
            f"Unknown recipe value '{key}'.{did_you_mean(key, _DEFAULTS)} A recipe has {', '.join(_DEFAULTS)}."
        )
    # By exact type, since isinstance would take True for a number.
    expected_type = type(_DEFAULTS[key])
    is_whole_number_for_float = expected_type is float and type(value) is int
    if type(value) is not expected_type and not is_whole_number_for_float:
        raise InputError(f"The recipe's {key} must be like {_DEFAULTS[key]!r}, not {value!r}.")
    if key in _CHOICES and value not in _CHOICES[key]:
        raise InputError(f"The recipe's {key} cannot be '{value}'. Choose {', '.join(_CHOICES[key])}.")
    if expected_type in (int, float):
        _check_range(key, value)


def _check_range(key: str, value: float) -> None:
    minimum = _MINIMUMS.get(key, _DEFAULT_MINIMUM)
    maximum = _MAXIMUMS.get(key, _DEFAULT_MAXIMUM)
    if value > maximum:
        raise InputError(f"The recipe's {key} cannot be {value}. Give one of at most {maximum}.")
    if not value >= minimum:  # which also catches NaN
        raise InputError(f"The recipe's {key} cannot be {value}. Give one of at least {minimum}.")
