"""Check logic, comparisons, arithmetic and CASE."""

import re
from dataclasses import replace
from typing import Any

from hilum.errors import QueryError
from hilum.kg.guard.checker import Checker
from hilum.kg.guard.parsing import Node
from hilum.kg.guard.values import (
    NULL,
    ONLY_FLOAT,
    Scope,
    Type,
    Value,
    any_nullable,
    calculated,
    check_comparable,
    either,
)

MIXED_NUMBERS = "it mixes whole numbers and fractions differently. Write the whole ones as in 1.0"

# What Java's regular expressions have, which Neo4j uses, and RE2's have not, which the embedded store uses.
_JAVA_ONLY = re.compile(
    r"""
      \(\?(?![ism]+\)|:)  # look-around, and other special groups
    | \\[^dDwWsSb\W]      # back-references, and the rarer escapes
    | [*+?}]\+            # possessive repeats
    | && | \[[^\]]*\[     # operations on character classes
    """,
    re.VERBOSE,
)
_ESCAPED_BACKSLASH = "\\\\"


def check_logic(checker: Checker, scope: Scope, *operands: Node) -> Value:
    """AND, OR, XOR and NOT."""
    values = [checker.typed(operand, scope, Type.BOOLEAN) for operand in operands]
    return Value(Type.BOOLEAN, nullable=any_nullable(values))


def check_null_test(checker: Checker, scope: Scope, operand: Node) -> Value:
    checker.value(operand, scope)
    return Value(Type.BOOLEAN)


def check_comparison(checker: Checker, scope: Scope, left_node: Node, comparator: Node, right_node: Node) -> Value:
    left = checker.value(left_node, scope)
    right = checker.value(right_node, scope)
    if "null" in (left_node.data, right_node.data):
        raise QueryError("A comparison with null is never true. Write IS NULL or IS NOT NULL.")
    is_equality = comparator.children[0] in ("=", "<>")
    check_comparable(left, right, equality=is_equality)
    compares_lists = Type.LIST in (left.type, right.type)
    orders_nodes = bool(left.labels) and not is_equality
    if compares_lists or orders_nodes:
        checker.note_difference("it compares lists and nodes differently. Compare ids, or a list's size()")
    return Value(Type.BOOLEAN, nullable=left.nullable or right.nullable)


def check_substring(checker: Checker, scope: Scope, left_node: Node, right_node: Node) -> Value:
    """STARTS WITH, ENDS WITH and CONTAINS."""
    whole = checker.typed(left_node, scope, Type.TEXT)
    part = checker.typed(right_node, scope, Type.TEXT)
    if "" in part.texts:
        checker.note_difference("it never finds empty text within text. Leave the condition out")
    return Value(Type.BOOLEAN, nullable=whole.nullable or part.nullable)


def check_regex(checker: Checker, scope: Scope, text_node: Node, pattern_node: Node) -> Value:
    patterns = checker.typed(pattern_node, scope, Type.TEXT).texts
    if not patterns:
        checker.note_difference("a regular expression must be a literal or a parameter")
    for pattern in patterns:
        if _ESCAPED_BACKSLASH in pattern or _JAVA_ONLY.search(pattern):
            checker.note_difference("its regular expressions have no look-around or back-references. Use AND NOT")
            continue
        try:
            re.compile(pattern)
        except (re.error, OverflowError, RecursionError) as error:
            line = pattern_node.meta.line
            raise QueryError(f"The regular expression in line {line} is not valid. Fix it.") from error
    text = checker.typed(text_node, scope, Type.TEXT)
    return Value(Type.BOOLEAN, nullable=text.nullable)


def check_addition(checker: Checker, scope: Scope, left_node: Node, right_node: Node) -> Value:
    left = checker.value(left_node, scope)
    right = checker.value(right_node, scope)
    common_type = left.type if left.type is right.type else Type.UNKNOWN
    if common_type is Type.NUMBER:
        return calculated([left, right])
    nullable = left.nullable or right.nullable
    if common_type is not Type.TEXT or nullable:
        checker.note_difference("+ only adds two numbers, or joins two texts that cannot be null. Use coalesce()")
    return Value(common_type, nullable=nullable)


def check_arithmetic(checker: Checker, scope: Scope, *operands: Node) -> Value:
    """Subtraction, negation and multiplication."""
    return calculated([checker.typed(operand, scope, Type.NUMBER) for operand in operands])


def check_division(checker: Checker, scope: Scope, *operands: Node) -> Value:
    quotient = check_arithmetic(checker, scope, *operands)
    if len(quotient.number_types) > 1:
        checker.note_difference(MIXED_NUMBERS)
    return quotient


def check_case(checker: Checker, scope: Scope, subject_node: Node | None, *branches: Any) -> Value:
    *when_branches, else_branch = branches
    subject = checker.value(subject_node, scope) if subject_node else None
    results = []
    for branch in when_branches:
        condition, result = branch.children
        if subject:
            _check_case_option(checker, subject, checker.value(condition, scope))
        else:
            checker.typed(condition, scope, Type.BOOLEAN)
        results.append(checker.value(result, scope))
    results.append(checker.value(else_branch, scope) if else_branch else NULL)
    return check_alternatives(checker, results)


def _check_case_option(checker: Checker, subject: Value, option: Value) -> None:
    check_comparable(subject, option, equality=True)
    if option.nullable:
        checker.note_difference("CASE takes null to equal null. Write CASE WHEN … IS NULL")


def check_alternatives(checker: Checker, alternatives: list[Value]) -> Value:
    """The value of a CASE or a coalesce() that gives one of these."""
    value = either(alternatives)
    if len(value.number_types) > 1:
        # The embedded store gives them all the type of the first, so after a 1, a 0.5 would be 0.
        numbers = [alternative for alternative in alternatives if alternative.number_types]
        if numbers[0].number_types != ONLY_FLOAT:
            checker.note_difference(MIXED_NUMBERS)
    return replace(value, texts=())
