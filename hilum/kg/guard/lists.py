"""Check the expressions that make or read lists."""

from lark import Token

from hilum.kg.guard.checker import Checker
from hilum.kg.guard.parsing import Node, name_of
from hilum.kg.guard.values import Scope, Type, Value, check_comparable, list_of


def item_of(checker: Checker, scope: Scope, source: Node) -> Value:
    """The value of each item of an expression that must be a list."""
    return checker.typed(source, scope, Type.LIST).item or Value(Type.UNKNOWN)


def check_list(checker: Checker, scope: Scope, *items: Node) -> Value:
    return list_of(checker.values(items, scope))


def check_member(checker: Checker, scope: Scope, left: Node, right: Node) -> Value:
    """As in `x IN [1, 2]`."""
    sought = checker.value(left, scope)
    options = checker.typed(right, scope, Type.LIST)
    if options.item:
        check_comparable(sought, options.item, equality=True)
        meets_null = options.item.nullable
    else:
        meets_null = sought.nullable
    if options.nullable or meets_null:
        checker.note_difference("IN treats null differently. Give a list that is not empty and holds no null")
    return Value(Type.BOOLEAN, nullable=sought.nullable)


def check_index(checker: Checker, scope: Scope, source: Node, *positions: Node) -> Value:
    """As in `items[0]` and `items[1..3]`."""
    checker.typed(source, scope, Type.LIST)
    checker.values(positions, scope)
    checker.note_difference("its lists count from 1, not 0. Use UNWIND, or min() and max()")
    return Value(Type.UNKNOWN, nullable=True)


def check_comprehension(
    checker: Checker, scope: Scope, variable: Node, source: Node, where: Node | None, result: Node | None
) -> Value:
    """As in `[x IN items WHERE x > 1 | x * 2]`."""
    inner_scope = scope | {name_of(variable): item_of(checker, scope, source)}
    if where:
        checker.value(where.children[0], inner_scope)
    if result:
        checker.value(result, inner_scope)
    checker.note_difference("it has no list comprehensions, any() or all(). Use UNWIND or EXISTS")
    return Value(Type.LIST)


def check_quantifier(
    checker: Checker, scope: Scope, quantifier: Token, variable: Node, source: Node, where: Node
) -> Value:
    """As in `any(x IN items WHERE x > 1)`."""
    check_comprehension(checker, scope, variable, source, where, result=None)
    return Value(Type.BOOLEAN, nullable=True)
