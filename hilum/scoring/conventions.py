"""The contents of conventions.toml, which explains each."""

import re
import tomllib
from pathlib import Path

_CONVENTIONS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _ids(name: str) -> frozenset[str]:
    return frozenset(_CONVENTIONS[name].split())


def _phrases(name: str) -> re.Pattern[str]:
    on_one_line = _CONVENTIONS[name].replace("\n", "")
    return re.compile(rf"\b(?:{on_one_line})\b", re.IGNORECASE)


BROAD_DISORDERS = _ids("broad_disorders")
INCIDENTAL_DISORDERS = _ids("incidental_disorders")
IMPLIED_DISORDERS: dict[str, str] = _CONVENTIONS["implied_disorders"]
UNSCORED_DISORDERS = _ids("unscored_disorders")
BROAD_SITES = _ids("broad_sites")
OVERLAPPING_SITES: list[list[str]] = _CONVENTIONS["overlapping_sites"]
NO_CHANGE = _phrases("no_change")
EARLIER_FILM = _phrases("earlier_film")
