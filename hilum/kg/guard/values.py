"""What the guard knows of the value of an expression, and how such values combine."""

import datetime
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum

import pyarrow as pa

from hilum.errors import QueryError, did_you_mean, some
from hilum.kg.schema import TIME

_CHOICES_SHOWN = 8


class Type(StrEnum):
    """The type of a value, worded as a message gives it."""

    TEXT = "text"
    NUMBER = "a number"
    BOOLEAN = "true or false"
    DATE = "a date"
    TIME = "a time"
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
    TIME: Type.TIME,
}

ONLY_INT: frozenset[type] = frozenset({int})
ONLY_FLOAT: frozenset[type] = frozenset({float})


@dataclass(frozen=True, slots=True)
class Value:
    """What is known of an expression before the query runs."""

    type: Type
    nullable: bool = False
    labels: frozenset[str] = frozenset()  # what a node or relationship may be
    item: "Value | None" = None  # of a list
    texts: tuple[str, ...] = ()  # the text that the query itself gives, in a literal or a parameter
    choices: Collection[str] | None = None  # all the text that a property can hold
    name: str = ""  # of that property
    number_types: frozenset[object] = frozenset()  # int, float, or both if it depends on the row


NULL = Value(Type.UNKNOWN, nullable=True)
INTEGER = Value(Type.NUMBER, number_types=ONLY_INT)
FLOAT = Value(Type.NUMBER, number_types=ONLY_FLOAT)
_SCALARS = {bool: Value(Type.BOOLEAN), int: INTEGER, float: FLOAT, datetime.date: Value(Type.DATE)}

Scope = dict[str, Value]  # the variables that are defined, by name


def constant(given: object) -> Value:
    """The value of a literal or a parameter."""
    if isinstance(given, list | tuple):
        return list_of([constant(item) for item in given])
    if isinstance(given, str):
        return Value(Type.TEXT, texts=(given,))
    if given is None:
        return NULL
    if isinstance(given, datetime.datetime):
        if given.tzinfo:
            raise QueryError("A parameter has a time zone, and the reports' times have none. Give the local time.")
        return Value(Type.TIME)
    if type(given) not in _SCALARS:
        raise QueryError(f"A parameter is a {type(given).__name__}. Give text, a number, a date, a bool or a list.")
    return _SCALARS[type(given)]


def any_nullable(values: list[Value]) -> bool:
    return any(value.nullable for value in values)


def calculated(operands: list[Value]) -> Value:
    """The result of arithmetic, which is a float if any operand is one."""
    if any(operand.number_types == ONLY_FLOAT for operand in operands):
        return Value(Type.NUMBER, nullable=any_nullable(operands), number_types=ONLY_FLOAT)
    return Value(Type.NUMBER, nullable=any_nullable(operands), number_types=_all_number_types(operands))


def list_of(items: list[Value]) -> Value:
    return Value(Type.LIST, item=either(items) if items else None)


def either(values: list[Value]) -> Value:
    """A value that is one of these."""
    types = {value.type for value in values} - {Type.UNKNOWN}
    if len(types) > 1:
        raise QueryError(f"The query mixes {' and '.join(sorted(types))} in one list or column. Use one type.")
    items = [value.item for value in values if value.item]
    return Value(
        types.pop() if types else Type.UNKNOWN,
        nullable=any_nullable(values),
        labels=frozenset(label for value in values for label in value.labels),
        item=_item_of_either(items),
        number_types=_all_number_types(values),
        texts=tuple(text for value in values for text in value.texts),
    )


def _item_of_either(items: list[Value]) -> Value | None:
    """An item of one of several lists is not known to be any one property."""
    if len(items) > 1:
        return replace(items[0], name="", labels=frozenset(label for item in items for label in item.labels))
    return items[0] if items else None


def _all_number_types(values: list[Value]) -> frozenset[object]:
    return frozenset(number_type for value in values for number_type in value.number_types)


def check_comparable(left: Value, right: Value, *, equality: bool) -> None:
    """Refuse a comparison that can never be true: of two types, or for equality with text that no row holds."""
    if Type.UNKNOWN not in (left.type, right.type) and left.type is not right.type:
        raise _type_mismatch(left, right)
    if equality:
        _check_choices(left, right.texts)
        _check_choices(right, left.texts)


def _type_mismatch(left: Value, right: Value) -> QueryError:
    if Type.TIME in (left.type, right.type):
        remedy = "Write a time as localdatetime('2024-01-31T14:30:00'), or compare the report's date with a date."
    elif Type.DATE in (left.type, right.type):
        remedy = "Write a date as date('2024-01-31')."
    else:
        remedy = "Text, including an id, needs quotation marks, as in --param id='\"1\"'; a number has none."
    name = left.name or right.name
    subject = f" ({name})" if name else ""
    return QueryError(f"The query compares {left.type} with {right.type}{subject}, which never match. {remedy}")


def _check_choices(value: Value, texts: tuple[str, ...]) -> None:
    if value.choices is None:
        return
    for text in texts:
        if text not in value.choices:
            hint = did_you_mean(text, value.choices) or f" It is one of {some(sorted(value.choices), _CHOICES_SHOWN)}."
            raise QueryError(f"{value.name} is never '{text}'.{hint}")
