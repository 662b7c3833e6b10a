"""Check the simplest expressions: literals, parameters, variables, and their properties and labels."""

import re

from lark import Token

from hilum.errors import QueryError, did_you_mean
from hilum.kg.guard.checker import Checker
from hilum.kg.guard.parsing import Node, name_of
from hilum.kg.guard.values import FLOAT, INTEGER, NULL, Scope, Type, Value, constant
from hilum.kg.schema import NODES

_ESCAPE = re.compile(r"\\(.)")
_ESCAPED_IN_BOTH_STORES = {"\\", "'", '"'}


def check_number(checker: Checker, scope: Scope, token: Token) -> Value:
    if re.match(r"0\d", token):
        raise QueryError(f"{token} starts with a zero. Drop it, or put quotation marks around an id.")
    return FLOAT if "." in token else INTEGER


def check_boolean(checker: Checker, scope: Scope, token: Token) -> Value:
    return Value(Type.BOOLEAN)


def check_null(checker: Checker, scope: Scope) -> Value:
    return NULL


def check_string(checker: Checker, scope: Scope, token: Token) -> Value:
    text = token[1:-1]  # without its quotation marks
    if not _ESCAPED_IN_BOTH_STORES.issuperset(_ESCAPE.findall(text)):
        checker.note_difference("it reads backslashes differently. Double them, or pass the text as a parameter")
    return constant(_ESCAPE.sub(_unescape, text))


def _unescape(escape: re.Match[str]) -> str:
    character = escape[1]
    return character if character in _ESCAPED_IN_BOTH_STORES else escape[0]


def check_parameter(checker: Checker, scope: Scope, token: Token) -> Value:
    name = token.removeprefix("$")
    if name not in checker.parameters:
        hint = did_you_mean(name, checker.parameters)
        raise QueryError(f"The parameter ${name} has no value.{hint} Give one, as with --param {name}=VALUE.")
    checker.used_parameters.add(name)
    return constant(checker.parameters[name])


def check_variable(checker: Checker, scope: Scope, name_node: Node) -> Value:
    name = name_of(name_node)
    if name not in scope:
        hint = did_you_mean(name, scope) or " Text needs quotation marks, and WITH drops what it omits."
        raise QueryError(f"The variable '{name}' is not defined.{hint}")
    return scope[name]


def check_parenthesised(checker: Checker, scope: Scope, inner: Node) -> Value:
    return checker.value(inner, scope)


def check_property(checker: Checker, scope: Scope, owner: Node, name_node: Node) -> Value:
    owner_value = checker.typed(owner, scope, Type.NODE, Type.EDGE, Type.DATE, Type.TIME)
    if owner_value.labels:
        return checker.property_of(owner_value, name_of(name_node))
    if owner_value.type is Type.TIME:
        checker.note_difference("it has no parts of times, such as .hour. Compare with localdatetime('…')")
    else:
        checker.note_difference("it has no parts of dates, such as .year. Compare with date('2024-01-01')")
    return Value(Type.UNKNOWN, nullable=True)


def check_label_test(checker: Checker, scope: Scope, variable: Node, label_node: Node) -> Value:
    """As in `WHERE n:Report`."""
    checker.typed(variable, scope, Type.NODE)
    label = name_of(label_node)
    if label not in NODES:
        raise QueryError(f"Unknown node label '{label}'.{did_you_mean(label, NODES)}")
    checker.note_difference("it cannot test a label in WHERE. Put the label in the pattern")
    return Value(Type.BOOLEAN)
