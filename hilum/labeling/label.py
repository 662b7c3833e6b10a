"""A label is a .cypher file: a query, under comments that give its name, its column and its definition."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from hilum.errors import InputError, did_you_mean
from hilum.files.digests import digest
from hilum.ontology import Concept, Kind, Ontology

SHIPPED_SETS = Path(__file__).with_name("sets")
_HEADERS = ("column", "definition", "denied_by", "normal", "numeric")
_FOLDS = ("max", "min")
_COMMENT = re.compile(r"(?m)^\s*//(.*)")
_HEADER = re.compile(r"([\w-]+):\s*(.*)")


@dataclass(frozen=True, kw_only=True)
class Label:
    column: str
    name: str
    definition: str
    denied_by: tuple[str, ...]  # disorders whose plain denial also answers for this label
    is_normal: bool  # it says that nothing abnormal is there
    fold: str | None  # of a numeric label: whether a report takes the "max" or the "min" of its rows
    cypher: str
    path: Path

    @cached_property
    def digest(self) -> str:
        """Of what the label computes, which its comments and spacing do not change."""
        fold = [f"numeric: {self.fold}"] if self.fold else []
        return digest(*self._query.split(), *self.denied_by, *fold)[:10]

    @cached_property
    def review_key(self) -> str:
        """Stored reviews name it, and count for as long as it stays the same.

        A site's label means whatever its query says. A shipped one keeps its meaning when a release improves its query.
        """
        if not self.is_shipped:
            return self.digest
        set_name = self.path.parent.name
        return _shipped_review_keys().get(set_name, {}).get(self.column, f"{set_name}/{self.column}")

    @property
    def is_numeric(self) -> bool:
        """Whether its cells are any number, and not 1, 0 or -1."""
        return self.fold is not None

    @cached_property
    def is_shipped(self) -> bool:
        return SHIPPED_SETS in self.path.parents

    @cached_property
    def quoted_ids(self) -> list[str]:
        return re.findall(r"""['"](\w+)['"]""", self._query)

    def disorders(self, ontology: Ontology) -> list[Concept]:
        """Those that its query names, in order."""
        keys = [(Kind.DISORDER, quoted) for quoted in self.quoted_ids]
        return [ontology.concepts[key] for key in keys if key in ontology.concepts]

    @property
    def _query(self) -> str:
        return _COMMENT.sub("", self.cypher)


@cache
def _shipped_review_keys() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("review_keys.toml").read_text(encoding="utf-8"))


def parse_label(cypher: str, path: Path) -> Label:
    comments = [comment.strip() for comment in _COMMENT.findall(cypher)]
    headers = _headers_in(comments, path)
    column = headers.get("column") or path.stem
    if column == "report_id":
        raise InputError(f"{path} would give a second report_id column. Rename it.")
    is_normal = headers.get("normal", "").lower() in ("yes", "true")
    fold = headers["numeric"].lower() if "numeric" in headers else None
    if fold is not None and fold not in _FOLDS:
        raise InputError(f"{path} must say which of a report's numbers counts. Write // numeric: max, or min.")
    if fold and is_normal:
        raise InputError(f"{path} cannot be both numeric and the normal label. Remove one of those comments.")
    starts_with_name = comments and comments[0].partition(":")[0].lower() not in headers.keys() & _HEADERS
    return Label(
        column=column,
        name=comments[0] if starts_with_name else column,
        definition=headers.get("definition", ""),
        denied_by=tuple(re.findall(r"[^\s,]+", headers.get("denied_by", ""))),
        is_normal=is_normal,
        fold=fold,
        cypher=cypher,
        path=path,
    )


def _headers_in(comments: list[str], path: Path) -> dict[str, str]:
    matches = filter(None, map(_HEADER.fullmatch, comments))
    headers = {match[1].lower(): match[2] for match in matches}
    for unknown in headers.keys() - _HEADERS:
        hint = did_you_mean(unknown, _HEADERS)
        if hint:  # anything else is an ordinary comment
            raise InputError(f"{path} has the header '{unknown}', which hilum would not read.{hint}")
    return headers


def label_for_disorder(disorder: Concept, remark: str = "") -> Label:
    """The label that is this disorder, with all that lies below it."""
    name = " ".join(disorder.name.split())
    definition = " ".join(f"{name} of any kind. {remark}".split())
    quoted = disorder.id.replace("\\", "\\\\").replace("'", "\\'")
    cypher = (
        f"// {name}\n"
        f"// definition: {definition}\n"
        f"MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {{id: '{quoted}'}})\n"
        "RETURN f.id AS finding\n"
    )
    return parse_label(cypher, Path(f"{disorder.id}.cypher"))
