"""A label is a .cypher file: a query, under comments that give its name, its column and its definition."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hilum.errors import InputError, did_you_mean
from hilum.files.digests import digest
from hilum.ontology import Concept, Kind, Ontology

SHIPPED_SETS = Path(__file__).with_name("sets")
_HEADERS = ("column", "definition", "denied_by", "normal")
_COMMENT = re.compile(r"(?m)^\s*//(.*)")
_HEADER = re.compile(r"([\w-]+):\s*(.*)")


@dataclass(frozen=True, kw_only=True)
class Label:
    column: str
    name: str
    definition: str
    denied_by: tuple[str, ...]  # disorders whose plain denial also answers for this label
    is_normal: bool  # it says that nothing abnormal is there
    cypher: str
    path: Path

    @cached_property
    def digest(self) -> str:
        """Of what the label means, which its comments and spacing do not change. Stored reviews name it."""
        return digest(*self._query.split(), *self.denied_by)[:10]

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


def parse_label(cypher: str, path: Path) -> Label:
    comments = [comment.strip() for comment in _COMMENT.findall(cypher)]
    headers = _headers_in(comments, path)
    column = headers.get("column") or path.stem
    if column == "report_id":
        raise InputError(f"{path} would give a second report_id column. Rename it.")
    starts_with_name = comments and not comments[0].lower().startswith(_HEADERS)
    return Label(
        column=column,
        name=comments[0] if starts_with_name else column,
        definition=headers.get("definition", ""),
        denied_by=tuple(re.findall(r"[^\s,]+", headers.get("denied_by", ""))),
        is_normal=headers.get("normal", "").lower() in ("yes", "true"),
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
