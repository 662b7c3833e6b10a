"""A recipe is a small TOML file of the values that differ from these defaults."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from hilum.errors import InputError, did_you_mean, some
from hilum.files import read_text

_SHIPPED = Path(__file__).with_name("recipes")
_CHOICES = {
    "network": ("plain", "pyramid", "frozen"),
    "optimizer": ("adamw", "nadam", "sgd"),
    "schedule": ("cosine", "constant"),
    "thresholds": ("f1", "image_f1"),
    "uncertain": ("mask", "positive", "negative", "half"),
    "unmentioned": ("negative", "mask"),
    "views": ("frontal", "lateral", "all"),
}
_LEAST = {"size": 32, "epochs": 1, "batch": 2, "learning_rate": 1e-12}
MAX_SIZE = 4096


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    """docs/classifiers.md explains each value."""

    name: str = ""
    network: str = "plain"
    backbone: str = "resnet50.a1_in1k"
    pretrained: bool = True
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


def load_recipe(chosen: str | Path, overrides: Mapping[str, Any]) -> Recipe:
    values: dict[str, Any] = _values(str(chosen), ()) | {"name": Path(chosen).stem} | dict(overrides)
    types = {field.name: type(field.default) for field in fields(Recipe)}
    for key, value in values.items():
        if key not in types:
            raise InputError(f"A recipe has no '{key}'.{did_you_mean(key, types)} It has {some(types, 30)}.")
        if type(value) not in (types[key], int if types[key] is float else None):
            raise InputError(f"The recipe's {key} must be like {getattr(Recipe(), key)!r}, not {value!r}.")
        if value not in _CHOICES.get(key, [value]):
            raise InputError(f"'{value}' is no choice for {key}. Choose {some(_CHOICES[key])}.")
        if type(value) in (int, float) and not _LEAST.get(key, 0) <= value <= (MAX_SIZE if key == "size" else 2**31):
            raise InputError(f"The recipe's {key} cannot be {value}. Give one of at least {_LEAST.get(key, 0)}.")
    return Recipe(**values)


def _values(chosen: str, extending: tuple[str, ...]) -> dict[str, Any]:
    shipped = {path.stem: path for path in sorted(_SHIPPED.glob("*.toml"))}
    if (chosen not in shipped and not chosen.endswith(".toml")) or chosen in extending:
        raise InputError(
            f"'{chosen}' is no recipe.{did_you_mean(chosen, shipped)} Choose {some(shipped)}, or a .toml file."
        )
    try:
        values = tomllib.loads(read_text(shipped.get(chosen, Path(chosen))))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{chosen} is not valid TOML: {error}.") from error
    base = values.pop("extends", None)
    return (_values(str(base), (*extending, chosen)) if base else {}) | values
