"""Check the WHERE of an EXISTS or an OPTIONAL MATCH, which may read variables from outside it.

The embedded store joins a subquery on the outer values that it reads, and so loses the rows where one is null.
That is right only for a plain comparison, which null fails anyway.
"""

from hilum.kg.guard.checker import Checker
from hilum.kg.guard.parsing import Node, name_of
from hilum.kg.guard.values import Scope

# The rules of cypher.lark that a plain comparison is made of.
_PLAIN_OPERATORS = {"compare", "comparator", "member", "substring", "regex", "arithmetic", "add"}
_PLAIN_OPERANDS = {"property", "variable", "name", "number", "string", "parameter", "list"}
_PLAIN_RULES = _PLAIN_OPERATORS | _PLAIN_OPERANDS


def check_correlation(checker: Checker, where: Node | None, outer_scope: Scope) -> None:
    """Note a difference for each outer value that may be null, and that is read in more than a plain comparison."""
    if where is None:
        return
    for condition in _conjuncts(where):
        parts = list(condition.iter_subtrees())
        if all(part.data in _PLAIN_RULES for part in parts):
            continue
        for part in parts:
            name = _variable_read_by(part)
            if name in outer_scope and checker.value(part, outer_scope).nullable:
                checker.note_difference(
                    f"inside EXISTS or OPTIONAL MATCH it loses rows where '{name}' "
                    "has a null. Test for that outside, and only compare the value inside"
                )


def _conjuncts(where: Node) -> list[Node]:
    """The conditions that AND joins, from the last to the first."""
    conjuncts = []
    pending = list(where.children)
    while pending:
        condition = pending.pop()
        if condition.data in ("both", "parenthesised"):
            pending += condition.children
        else:
            conjuncts.append(condition)
    return conjuncts


def _variable_read_by(expression: Node) -> str | None:
    """The name in `f` or `f.side`, or None for any other expression."""
    if expression.data == "property":
        expression = expression.children[0]
    if expression.data == "variable":
        return name_of(expression.children[0])
    return None
