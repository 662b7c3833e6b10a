"""hilum.toml, which marks a folder as a workspace."""

import json
import tomllib
from dataclasses import dataclass
from pathlib import Path

from hilum.errors import InputError, reason_of
from hilum.files import read_text, replacing

FORMAT = 2
EMBEDDED = "embedded"
_QUORUM = 2


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    format: int = FORMAT
    graph: str = EMBEDDED  # or the address of a Neo4j database
    quorum: int = _QUORUM  # how many reviewers must agree

    @classmethod
    def read(cls, path: Path) -> "Settings":
        if not path.is_file():
            raise InputError(
                f"{path.parent} is not a workspace. Name one with -w DIR, or make one with `hilum init DIR`."
            )
        try:
            saved = tomllib.loads(read_text(path))
            version = saved["format"]
            settings = cls(format=version, graph=str(saved["graph"]), quorum=int(saved.get("quorum", _QUORUM)))
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f'{path} is damaged ({reason_of(error)}). It needs two lines: format = {FORMAT} and graph = "embedded".'
            ) from error
        if version not in range(1, FORMAT + 1):
            raise InputError(
                f"{path.parent} is a workspace of format {version}; this hilum reads {FORMAT}. Upgrade hilum."
            )
        return settings

    def write(self, path: Path) -> None:
        text = f"format = {self.format}\ngraph = {json.dumps(self.graph)}\nquorum = {self.quorum}\n"
        with replacing(path) as draft:
            draft.write_text(text, encoding="utf-8")
