"""A label set is a folder of .cypher files, one a label, with an optional set.toml."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from hilum.errors import InputError, did_you_mean
from hilum.files import read_text
from hilum.labeling.label import SHIPPED_SETS, Label, parse_label

DEFAULT_SET = "zhang2023"
_SETTINGS = {"description": str, "extends": str, "order": list, "exempt": list}


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelSet:
    name: str
    labels: tuple[Label, ...]
    exempt: frozenset[str] = frozenset()  # from the rule on the fewest subjects

    @property
    def columns(self) -> list[str]:
        return [label.column for label in self.labels]

    @property
    def finding_labels(self) -> list[Label]:
        """All but the label that says "normal", and the numeric ones."""
        return [label for label in self.labels if not label.is_normal and not label.is_numeric]

    def without_numeric_labels(self) -> "LabelSet":
        return self.with_labels(label for label in self.labels if not label.is_numeric)

    def with_labels(self, labels: Iterable[Label]) -> "LabelSet":
        return replace(self, labels=tuple(labels))


def label_set_names(site_folder: Path | None = None) -> list[str]:
    parents = [SHIPPED_SETS, site_folder] if site_folder else [SHIPPED_SETS]
    return sorted({folder.name for parent in parents for folder in parent.glob("[!.]*") if folder.is_dir()})


def load_label_set(chosen: str | Path, site_folder: Path | None = None) -> LabelSet:
    """A set by its name, among the shipped ones and those in `site_folder`, or by the path of a folder or file."""
    if isinstance(chosen, str) and chosen in label_set_names():
        site_adds_to_it = site_folder and (site_folder / chosen).is_dir()
        if not site_adds_to_it:
            return _load_shipped(chosen)
    return _load(chosen, site_folder, ())


@cache
def _load_shipped(name: str) -> LabelSet:
    return _load(name, None, ())


def _load(chosen: str | Path, site_folder: Path | None, extended_by: tuple[Path, ...]) -> LabelSet:
    path = _locate(chosen, site_folder, extended_by)
    if not path.is_dir():
        return LabelSet(name=path.stem, labels=(_read_label(path),))
    if path.resolve() in extended_by:
        raise InputError(f"The label set {path} extends itself. Remove one 'extends' from the set.toml files.")
    settings = _read_settings(path / "set.toml")

    # A site's folder that has a shipped set's name adds to that set.
    has_shipped_name = path.parent == site_folder and (SHIPPED_SETS / path.name).is_dir()
    base_name = settings.get("extends", path.name if has_shipped_name else None)
    base = _load(base_name, site_folder, (*extended_by, path.resolve())) if base_name else LabelSet(name="", labels=())
    labels = {label.column: label for label in (*base.labels, *_read_labels(path))}
    if not labels:
        raise InputError(f"{path} holds no .cypher files. Write one for each label.")

    order = settings.get("order", [])
    exempt = settings.get("exempt", [])
    for column in (*order, *exempt):
        if column not in labels:
            raise InputError(f"{path / 'set.toml'} names the unknown label '{column}'.{did_you_mean(column, labels)}")
    ordered = tuple(labels[column] for column in dict.fromkeys([*order, *labels]))
    return LabelSet(name=path.resolve().name, labels=ordered, exempt=base.exempt | set(exempt))


def _locate(chosen: str | Path, site_folder: Path | None, extended_by: tuple[Path, ...]) -> Path:
    """The set's folder, or its one file."""
    names = label_set_names(site_folder)
    path = Path(chosen)
    if chosen in names:
        path = SHIPPED_SETS / chosen
        # A site's set that extends its own name means the shipped one.
        if site_folder and (site_folder / chosen).is_dir() and (site_folder / chosen).resolve() not in extended_by[-1:]:
            path = site_folder / chosen
    if not path.is_dir() and path.suffix != ".cypher":
        raise InputError(
            f"There is no label set '{chosen}'.{did_you_mean(str(chosen), names)} "
            f"Choose {', '.join(names)}, or give a folder of .cypher files."
        )
    return path


def _read_settings(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        settings = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
    for key, value in settings.items():
        if key not in _SETTINGS:
            raise InputError(f"{path} has '{key}'.{did_you_mean(key, _SETTINGS)} It may have {', '.join(_SETTINGS)}.")
        if not isinstance(value, _SETTINGS[key]) or not all(isinstance(item, str) for item in value):
            expected = "text" if _SETTINGS[key] is str else "a list of names"
            raise InputError(f"In {path}, '{key}' must be {expected}.")
    return settings


def _read_labels(folder: Path) -> list[Label]:
    labels: dict[str, Label] = {}
    for path in sorted(folder.glob("[!.]*.cypher")):
        label = _read_label(path)
        if label.column in labels:
            raise InputError(
                f"{labels[label.column].path} and {path} both give the column '{label.column}'. Rename one."
            )
        labels[label.column] = label
    return list(labels.values())


def _read_label(path: Path) -> Label:
    return parse_label(read_text(path), path)
