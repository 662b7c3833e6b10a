"""Check the patterns that stand inside expressions."""

from typing import Any

from lark import Token, Tree

from hilum.errors import QueryError
from hilum.kg.guard.checker import Checker
from hilum.kg.guard.correlation import check_correlation
from hilum.kg.guard.parsing import Node
from hilum.kg.guard.patterns import check_match
from hilum.kg.guard.values import INTEGER, Scope, Type, Value


def check_subquery(checker: Checker, scope: Scope, opening: Token, *body: Any) -> Value:
    """EXISTS { … } and COUNT { … }, whose body is MATCH clauses, or else paths and a WHERE."""
    if body[0].data == "paths":
        paths, where = body
        matches: list[list[Any]] = [[None, paths, where]]
        is_one_plain_match = False
    else:
        matches = [match.children for match in body]
        first_is_optional = body[0].children[0] is not None
        is_one_plain_match = len(body) == 1 and not first_is_optional

    inner_scope = scope
    for optional, paths, where in matches:
        inner_scope = check_match(checker, inner_scope, paths, where, is_optional=optional is not None, is_nested=True)
        check_correlation(checker, where, scope)

    if opening.lower().startswith("count"):
        checker.note_difference("COUNT {} drops the rows that count zero. Use OPTIONAL MATCH with count()")
        return INTEGER
    if not is_one_plain_match:
        checker.note_difference("EXISTS takes one plain MATCH, as in EXISTS { MATCH (f)-->(g) WHERE … }")
    return Value(Type.BOOLEAN)


def check_pattern_test(checker: Checker, scope: Scope, *elements: Node) -> Value:
    """As in `WHERE (f)-[:LOCATED_AT]->()`, which may define no variable."""
    unnamed_path: Node = Tree("path", [None, *elements])
    paths: Node = Tree("paths", [unnamed_path])
    inner_scope = check_match(checker, scope, paths, where=None, is_optional=False, is_nested=True)
    new_names = inner_scope.keys() - scope.keys()
    if new_names:
        raise QueryError(f"The variable '{min(new_names)}' is not defined. Wrap the pattern in EXISTS {{ MATCH … }}.")
    return Value(Type.BOOLEAN)
