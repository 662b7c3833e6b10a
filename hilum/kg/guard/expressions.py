"""Which function checks each kind of expression in cypher.lark.

A check takes the checker, the scope and the children of the expression's node, and returns the expression's value.
It raises a QueryError for a wrong name or type, and notes where the embedded store would answer differently from Neo4j.
"""

from hilum.kg.guard import atoms, functions, lists, operators, subqueries
from hilum.kg.guard.checker import ExpressionCheck

EXPRESSION_CHECKS: dict[str, ExpressionCheck] = {
    "boolean": atoms.check_boolean,
    "label_test": atoms.check_label_test,
    "null": atoms.check_null,
    "number": atoms.check_number,
    "parameter": atoms.check_parameter,
    "parenthesised": atoms.check_parenthesised,
    "property": atoms.check_property,
    "string": atoms.check_string,
    "variable": atoms.check_variable,
    "call": functions.check_call,
    "comprehension": lists.check_comprehension,
    "index": lists.check_index,
    "list": lists.check_list,
    "member": lists.check_member,
    "quantifier": lists.check_quantifier,
    "add": operators.check_addition,
    "arithmetic": operators.check_arithmetic,
    "both": operators.check_logic,
    "case": operators.check_case,
    "compare": operators.check_comparison,
    "division": operators.check_division,
    "logic": operators.check_logic,
    "null_test": operators.check_null_test,
    "regex": operators.check_regex,
    "substring": operators.check_substring,
    "pattern_test": subqueries.check_pattern_test,
    "subquery": subqueries.check_subquery,
}
