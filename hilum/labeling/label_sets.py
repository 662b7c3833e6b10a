"""A label set is a folder of .cypher files, one a label, with an optional set.toml."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from hilum.errors import InputError, did_you_mean
from hilum.files import read_text
from hilum.files.digests import digest

SHIPPED_SETS = Path(__file__).with_name("sets")
DEFAULT_SET = "zhang2023"
_HEADERS = ("column", "definition", "denied_by", "normal")
_SETTINGS = {"description": str, "extends": str, "order": list, "exempt": list}


@dataclass(frozen=True, slots=True, kw_only=True)
class Label:
    column: str
    name: str
    definition: str
    denied_by: tuple[str, ...]  # disorders whose plain denial also answers for this label
    is_normal: bool  # it says that nothing abnormal is there
    cypher: str
    path: Path

    @property
    def digest(self) -> str:
        """Of what the label means, which its comments and spacing do not change."""
        return digest(*re.sub(r"(?m)^\s*//.*", "", self.cypher).split(), *self.denied_by)[:10]

    @property
    def is_shipped(self) -> bool:
        return SHIPPED_SETS in self.path.parents

    @property
    def quoted(self) -> list[str]:
        """The ids that its query names, in order."""
        return re.findall(r"""['"](\w+)['"]""", re.sub(r"(?m)^\s*//.*", "", self.cypher))

    def may_find(self, disorders: set[str]) -> bool:
        """A shipped label, unless it is a normal one, finds only instances of the disorders that it names."""
        return self.is_normal or not disorders.isdisjoint(self.quoted) or not self.is_shipped


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelSet:
    name: str
    labels: tuple[Label, ...]
    exempt: frozenset[str] = frozenset()  # from the rule on the fewest subjects


def label_set_names(site: Path | None = None) -> list[str]:
    folders = [folder for parent in (SHIPPED_SETS, site) if parent for folder in parent.glob("[!.]*")]
    return sorted({folder.name for folder in folders if folder.is_dir()})


def load_label_set(chosen: str | Path, site: Path | None = None) -> LabelSet:
    """A set by its name, among the shipped ones and those in the folder `site`, or by the path of a folder or file."""
    is_shipped = isinstance(chosen, str) and chosen in label_set_names() and not (site and (site / chosen).is_dir())
    return _shipped(chosen) if is_shipped else _load(chosen, site, ())


@cache
def _shipped(name: str) -> LabelSet:
    return _load(name, None, ())


def _load(chosen: str | Path, site: Path | None, extending: tuple[Path, ...]) -> LabelSet:
    names, path = label_set_names(site), Path(chosen)
    if chosen in names:
        own = site / path if site else None
        path = own if own and own.is_dir() and own.resolve() not in extending[-1:] else SHIPPED_SETS / path
    if path.suffix == ".cypher" and not path.is_dir():
        return LabelSet(name=path.stem, labels=(_read_label(path),))
    if not path.is_dir():
        raise InputError(
            f"There is no label set '{chosen}'.{did_you_mean(str(chosen), names)} "
            f"Choose {', '.join(names)}, or give a folder of .cypher files."
        )
    if path.resolve() in extending:
        raise InputError(f"The label set {path} extends itself. Remove one 'extends' from the set.toml files.")
    settings = _read_settings(path / "set.toml")
    # A site's folder that has a shipped set's name adds to that set.
    shadows = site is not None and path.parent == site and (SHIPPED_SETS / path.name).is_dir()
    extends = settings.get("extends", path.name if shadows else None)
    base = _load(extends, site, (*extending, path.resolve())) if extends else LabelSet(name="", labels=())
    labels = {label.column: label for label in (*base.labels, *_read_labels(path))}
    if not labels:
        raise InputError(f"{path} holds no .cypher files. Write one for each label.")
    for column in (*settings.get("order", ()), *settings.get("exempt", ())):
        if column not in labels:
            raise InputError(f"{path / 'set.toml'} names '{column}', which is no label.{did_you_mean(column, labels)}")
    order = dict.fromkeys([*settings.get("order", ()), *labels])
    exempt = base.exempt | set(settings.get("exempt", ()))
    return LabelSet(name=path.resolve().name, labels=tuple(labels[column] for column in order), exempt=exempt)


def _read_settings(path: Path) -> dict[str, Any]:
    try:
        settings = tomllib.loads(read_text(path)) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
    for key, value in settings.items():
        if key not in _SETTINGS:
            raise InputError(f"{path} has '{key}'.{did_you_mean(key, _SETTINGS)} It may have {', '.join(_SETTINGS)}.")
        if not isinstance(value, _SETTINGS[key]) or not all(isinstance(item, str) for item in value):
            raise InputError(f"In {path}, '{key}' must be {'text' if _SETTINGS[key] is str else 'a list of names'}.")
    return settings


def _read_labels(folder: Path) -> list[Label]:
    labels: dict[str, Label] = {}
    for label in map(_read_label, sorted(folder.glob("[!.]*.cypher"))):
        if (other := labels.setdefault(label.column, label)) is not label:
            raise InputError(f"{other.path} and {label.path} both give the column '{label.column}'. Rename one.")
    return list(labels.values())


def _read_label(path: Path) -> Label:
    return parse_label(read_text(path), path)


def parse_label(cypher: str, path: Path) -> Label:
    comments = re.findall(r"(?m)^\s*//[ \t]*(.*?)\s*$", cypher)
    header = {found[1].lower(): found[2] for line in comments if (found := re.fullmatch(r"([\w-]+):\s*(.*)", line))}
    for key in header.keys() - _HEADERS:
        if hint := did_you_mean(key, _HEADERS):
            raise InputError(f"{path} has the header '{key}', which hilum would not read.{hint}")
    column = header.get("column") or path.stem
    if column == "report_id":
        raise InputError(f"{path} would give a second report_id column. Rename it.")
    return Label(
        column=column,
        name=next((line for line in comments[:1] if not line.lower().startswith(_HEADERS)), column),
        definition=header.get("definition", ""),
        denied_by=tuple(re.findall(r"[^\s,]+", header.get("denied_by", ""))),
        is_normal=header.get("normal", "").lower() in ("yes", "true"),
        cypher=cypher,
        path=path,
    )
