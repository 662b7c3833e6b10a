"""The sentences of the template and of the rules, from a file that a site can edit."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hilum.errors import InputError
from hilum.files import read_text

SHIPPED_WORDING = Path(__file__).with_name("wording.toml")
BLANK = "___"


@dataclass(frozen=True, slots=True, kw_only=True)
class Group:
    findings: dict[str, list[str]]  # by label, its noun phrases
    normal: list[tuple[list[str], str]]  # a sentence, after the labels that must all be in the set and negative


@dataclass(frozen=True, slots=True, kw_only=True)
class Wording:
    template: str
    present: str
    uncertain: str
    nothing: str
    groups: list[Group]
    alike: dict[str, list[str]]  # by disorder, those that a draft must not deny beside it

    @classmethod
    def load(cls, path: Path = SHIPPED_WORDING) -> "Wording":
        try:
            file: dict[str, Any] = tomllib.loads(read_text(path))
            groups = [
                Group(
                    findings={label: _listed(own) for label, own in group.get("findings", {}).items()},
                    normal=[(own["if_negative"].split(), own["say"].strip()) for own in group.get("normal", [])],
                )
                for group in file["group"]
            ]
            alike = {found: own.split() for found, own in file.get("alike", {}).items()}
            sentences = {name: " ".join(file[name].split()) for name in ("template", "present", "uncertain", "nothing")}
        except (tomllib.TOMLDecodeError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{path} cannot be used ({error}). Compare it with {SHIPPED_WORDING}.") from error
        return cls(groups=groups, alike=alike, **sentences)


def _listed(phrases: str | list[str]) -> list[str]:
    return [own.strip() for own in ([phrases] if isinstance(phrases, str) else phrases or [""])]
