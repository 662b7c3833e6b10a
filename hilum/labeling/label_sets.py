"""A label set is a folder of .cypher files, one a label."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from hilum.errors import InputError, did_you_mean
from hilum.files import read_text

SHIPPED_SETS = Path(__file__).with_name("sets")
DEFAULT_SET = "zhang2023"


@dataclass(frozen=True, slots=True, kw_only=True)
class Label:
    column: str
    name: str
    definition: str
    denied_by: tuple[str, ...]  # disorders whose plain denial also answers for this label
    cypher: str
    path: Path


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelSet:
    name: str
    labels: tuple[Label, ...]


def load_label_set(chosen: str | Path) -> LabelSet:
    name = str(chosen)
    names = sorted(folder.name for folder in SHIPPED_SETS.iterdir())
    if name not in names:
        raise InputError(f"There is no label set '{name}'. Choose {', '.join(names)}.{did_you_mean(name, names)}")
    folder = SHIPPED_SETS / name
    labels = {label.column: label for label in map(_read_label, folder.glob("*.cypher"))}
    order = tomllib.loads(read_text(folder / "set.toml"))["order"]
    return LabelSet(name=name, labels=tuple(labels[column] for column in order))


def _read_label(path: Path) -> Label:
    cypher = read_text(path)
    comments = re.findall(r"(?m)^\s*//\s*(.*?)\s*$", cypher)
    header = {found[1]: found[2] for line in comments if (found := re.fullmatch(r"(\w+):\s*(.*)", line))}
    return Label(
        column=header.get("column", path.stem),
        name=comments[0],
        definition=header.get("definition", ""),
        denied_by=tuple(re.findall(r"[^\s,]+", header.get("denied_by", ""))),
        cypher=cypher,
        path=path,
    )
