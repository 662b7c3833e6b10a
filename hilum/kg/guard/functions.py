"""The functions that a query may call, and the check of a call."""

import datetime
from dataclasses import replace
from typing import Any, NamedTuple

from lark import Token, Tree

from hilum.errors import QueryError, did_you_mean
from hilum.kg.guard.checker import Checker
from hilum.kg.guard.operators import MIXED_NUMBERS, check_alternatives
from hilum.kg.guard.parsing import Node, name_of
from hilum.kg.guard.values import INTEGER, ONLY_FLOAT, ONLY_INT, Scope, Type, Value


class _Signature(NamedTuple):
    """Of a function with one argument."""

    takes: Type
    gives: Type | None  # None: the type of its argument
    number_types: frozenset[type] | None = None  # None: those of its argument


_AGGREGATES = {
    "count": _Signature(Type.UNKNOWN, Type.NUMBER, ONLY_INT),
    "collect": _Signature(Type.UNKNOWN, Type.LIST),
    "sum": _Signature(Type.NUMBER, Type.NUMBER),
    "avg": _Signature(Type.NUMBER, Type.NUMBER, ONLY_FLOAT),
    "min": _Signature(Type.UNKNOWN, None),
    "max": _Signature(Type.UNKNOWN, None),
}
_IN_BOTH_STORES = _AGGREGATES | {
    "tolower": _Signature(Type.TEXT, Type.TEXT),
    "toupper": _Signature(Type.TEXT, Type.TEXT),
    "trim": _Signature(Type.TEXT, Type.TEXT),
    "abs": _Signature(Type.NUMBER, Type.NUMBER),
    "floor": _Signature(Type.NUMBER, Type.NUMBER),
    "ceil": _Signature(Type.NUMBER, Type.NUMBER),
    "size": _Signature(Type.UNKNOWN, Type.NUMBER, ONLY_INT),
    "date": _Signature(Type.TEXT, Type.DATE),
    "localdatetime": _Signature(Type.TEXT, Type.TIME),
}
# Each with the type that it gives.
_ONLY_IN_NEO4J = {
    **dict.fromkeys(["substring", "left", "right", "replace", "tostring", "type", "ltrim", "rtrim"], Type.TEXT),
    **dict.fromkeys(["tointeger", "tofloat", "round", "length", "sqrt", "stdev", "percentilecont"], Type.NUMBER),
    **dict.fromkeys(["labels", "split", "keys", "range", "tail"], Type.LIST),
    **dict.fromkeys(["head", "last", "reverse"], Type.UNKNOWN),
}
_NAMES = [*_IN_BOTH_STORES, *_ONLY_IN_NEO4J, "coalesce"]
_OTHER_NAMES_FOR_TIME = ("datetime", "timestamp", "time")
_WRITING_A_TIME = "Write a time as localdatetime('2024-01-31T14:30:00')."

_SUM_OF_NOTHING = "sum() of nothing is null there. Write coalesce(sum(…), 0)"
_NULL_WHEN_EMPTY = {
    "sum": _SUM_OF_NOTHING,
    "collect": "collect() of nothing is null there. Group by a key, and collect what cannot be null",
}


def has_aggregate(expression: Node) -> bool:
    names = [name_of(call.children[0]).lower() for call in expression.find_data("call")]
    return any(name in _AGGREGATES for name in names)


def check_call(checker: Checker, scope: Scope, name_node: Node, distinct: Token | None, *arguments: Any) -> Value:
    """The arguments are expressions, or else the one token `*`."""
    written_name = name_of(name_node)
    name = written_name.lower()
    has_expressions = bool(arguments) and isinstance(arguments[0], Tree)
    if name == "coalesce" and has_expressions:
        return _check_coalesce(checker, scope, arguments)
    if name not in _IN_BOTH_STORES and name not in _ONLY_IN_NEO4J:
        hint = f" {_WRITING_A_TIME}" if name in _OTHER_NAMES_FOR_TIME else did_you_mean(name, _NAMES)
        raise QueryError(f"Unknown function '{written_name}'.{hint} docs/cypher.md lists those that hilum runs.")
    if name == "count" and arguments == ("*",):
        return INTEGER
    if not has_expressions or (name in _IN_BOTH_STORES and len(arguments) > 1):
        raise QueryError(f"{written_name}() is given the wrong number of values.")
    if name in _ONLY_IN_NEO4J:
        checker.values(arguments, scope)
        checker.note_difference(f"{written_name}() is missing there, or counts or answers differently")
        return Value(_ONLY_IN_NEO4J[name], nullable=True)
    argument = checker.typed(arguments[0], scope, _IN_BOTH_STORES[name].takes)
    if name in _AGGREGATES:
        return _check_aggregate(checker, name, argument)
    return _check_scalar_function(checker, name, argument)


def _check_aggregate(checker: Checker, name: str, argument: Value) -> Value:
    may_be_empty = argument.nullable or not checker.is_grouped
    if may_be_empty and name in _NULL_WHEN_EMPTY:
        checker.note_difference(_NULL_WHEN_EMPTY[name])
    if name == "collect":
        return Value(Type.LIST, item=replace(argument, nullable=False))
    return _result_of(name, argument, nullable=may_be_empty and name != "count")


def _check_scalar_function(checker: Checker, name: str, argument: Value) -> Value:
    if name == "date":
        _check_dates(argument.texts)
    if name == "localdatetime":
        _check_times(argument.texts)
    if name in ("floor", "ceil") and argument.number_types != ONLY_FLOAT:
        checker.note_difference(MIXED_NUMBERS)
    return _result_of(name, argument, nullable=argument.nullable)


def _result_of(name: str, argument: Value, *, nullable: bool) -> Value:
    signature = _IN_BOTH_STORES[name]
    return Value(
        signature.gives or argument.type,
        nullable=nullable,
        number_types=signature.number_types or argument.number_types,
    )


def _check_dates(texts: tuple[str, ...]) -> None:
    if not texts or not all(_is_iso_date(text) for text in texts):
        raise QueryError("date() takes a day written as in date('2024-01-31').")


def _is_iso_date(text: str) -> bool:
    try:
        return datetime.date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def _check_times(texts: tuple[str, ...]) -> None:
    if not texts or not all(_is_iso_time(text) for text in texts):
        raise QueryError(f"localdatetime() takes a day and a time, with seconds and no time zone. {_WRITING_A_TIME}")


def _is_iso_time(text: str) -> bool:
    try:
        return datetime.datetime.fromisoformat(text).replace(tzinfo=None).isoformat(timespec="seconds") == text
    except ValueError:
        return False


def _check_coalesce(checker: Checker, scope: Scope, arguments: tuple[Node, ...]) -> Value:
    noted_before = len(checker.differences)
    values = checker.values(arguments, scope)
    if _is_call_or_zero(arguments):  # coalesce(sum(…), 0) is the same in both stores
        noted_inside = checker.differences[noted_before:]
        checker.differences[noted_before:] = [note for note in noted_inside if note != _SUM_OF_NOTHING]
    result = check_alternatives(checker, values)
    return replace(result, nullable=all(value.nullable for value in values))


def _is_call_or_zero(arguments: tuple[Node, ...]) -> bool:
    """Whether these are just a call and then the number 0."""
    if [argument.data for argument in arguments] != ["call", "number"]:
        return False
    default = str(arguments[-1].children[0])
    return float(default) == 0
