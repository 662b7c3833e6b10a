"""What the guard knows of the graph, and of the value of an expression."""

import datetime
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import pyarrow as pa

from hilum.errors import QueryError, did_you_mean, some
from hilum.kg.schema import CHOICES, EDGES, NEVER_NULL, NODES
from hilum.ontology import Kind, Ontology


class Type(StrEnum):
    TEXT = "text"
    NUMBER = "a number"
    BOOLEAN = "true or false"
    DATE = "a date"
    LIST = "a list"
    NODE = "a node"
    EDGE = "a relationship"
    UNKNOWN = "anything"


TYPE_OF = {
    pa.string(): Type.TEXT,
    pa.float64(): Type.NUMBER,
    pa.int64(): Type.NUMBER,
    pa.bool_(): Type.BOOLEAN,
    pa.date32(): Type.DATE,
}


@dataclass(frozen=True, slots=True)
class Value:
    type: Type
    nullable: bool = False
    labels: frozenset[str] = frozenset()  # what a node or relationship may be
    item: "Value | None" = None  # of a list
    texts: tuple[str, ...] = ()  # the text that the query itself gives, in a literal or a parameter
    choices: Collection[str] | None = None  # all the text that a property can hold
    name: str = ""  # of that property
    numbers: frozenset[object] = frozenset()  # int, float, or both if it depends on the row


def constant(given: object) -> Value:
    if isinstance(given, list | tuple):
        return list_of([constant(item) for item in given])
    if isinstance(given, str):
        return Value(Type.TEXT, texts=(given,))
    if given is None:
        return Value(Type.UNKNOWN, nullable=True)
    types = {bool: Type.BOOLEAN, int: Type.NUMBER, float: Type.NUMBER, datetime.date: Type.DATE}
    if type(given) not in types:
        raise QueryError(f"A parameter is a {type(given).__name__}. Give text, a number, a date, a bool or a list.")
    return Value(types[type(given)], numbers=frozenset({type(given)} & {int, float}))


def calculated(operands: list[Value]) -> Value:
    """The result of arithmetic, which is a float if any operand is one."""
    kinds = [operand.numbers for operand in operands]
    numbers = frozenset({float}) if {float} in kinds else frozenset().union(*kinds)
    return Value(Type.NUMBER, any(operand.nullable for operand in operands), numbers=numbers)


def list_of(items: list[Value]) -> Value:
    return Value(Type.LIST, item=either(items) if items else None)


def either(values: list[Value]) -> Value:
    """A value that is one of these."""
    types = {value.type for value in values} - {Type.UNKNOWN}
    if len(types) > 1:
        raise QueryError(f"The query mixes {' and '.join(sorted(types))} in one list or column. Use one type.")
    return Value(
        types.pop() if types else Type.UNKNOWN,
        nullable=any(value.nullable for value in values),
        labels=frozenset(label for value in values for label in value.labels),
        item=next((value.item for value in values if value.item), None),
        numbers=frozenset(kind for value in values for kind in value.numbers),
        texts=tuple(text for value in values for text in value.texts),
    )


def check_comparable(one: Value, other: Value, *, equality: bool) -> None:
    if Type.UNKNOWN not in (one.type, other.type) and one.type is not other.type:
        hint = " Write a date as date('2024-01-31')." if Type.DATE in (one.type, other.type) else ""
        hint = hint or " Text, an id too, needs quotation marks, as in --param id='\"1\"'; a number has none."
        subject = f" ({one.name or other.name})" if one.name or other.name else ""
        raise QueryError(f"The query compares {one.type} with {other.type}{subject}, which never match.{hint}")
    for held, given in ((one, other), (other, one)) if equality else ():
        for text in given.texts:
            if held.choices is not None and text not in held.choices:
                hint = did_you_mean(text, held.choices) or f" It is one of {some(sorted(held.choices), 8)}."
                raise QueryError(f"No {held.name} is '{text}'.{hint}")


@dataclass(frozen=True, slots=True)
class Catalogue:
    """The properties of each kind of node and relationship in one graph, and the values that some can take."""

    properties: Mapping[str, Mapping[str, pa.DataType]]
    choices: Mapping[tuple[str, str], Collection[str]] = field(repr=False)

    @classmethod
    def of(cls, ontology: Ontology, reports: pa.Schema, sexes: Collection[str] | None = None) -> "Catalogue":
        own = dict(zip(reports.names, reports.types, strict=True))
        ids = {
            (kind.title(), "id"): {concept.id for concept in ontology.of_kind(kind)}
            for kind in (Kind.DISORDER, Kind.ANATOMY, Kind.MODIFIER)
        }
        if sexes is not None:
            ids["Report", "sex"] = {"F", "M", *sexes} - {""}
        return cls({**NODES, "Report": own, **{edge.type: types for edge, types in EDGES.items()}}, {**CHOICES, **ids})

    def property_of(self, owner: Value, name: str) -> Value:
        holders = sorted(label for label in owner.labels if name in self.properties[label])
        if not holders:
            names = {own for label in owner.labels for own in self.properties[label]}
            hint = did_you_mean(name, names) or f" It has {some(sorted(names), 20) or 'none'}."
            raise QueryError(f"{' or '.join(sorted(owner.labels))} has no property '{name}'.{hint}")
        choices = [self.choices.get((label, name)) for label in holders]
        return Value(
            either([Value(TYPE_OF[self.properties[label][name]]) for label in holders]).type,
            nullable=owner.nullable or any(name not in NEVER_NULL[label] for label in owner.labels),
            choices=None if None in choices else {choice for own in choices for choice in own or ()},
            numbers=frozenset({float if self.properties[holders[0]][name] == pa.float64() else int}),
            name=f"{' or '.join(holders)}.{name}",
        )
