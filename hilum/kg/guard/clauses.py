"""Check a query clause by clause."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd
from lark import Tree

from hilum.errors import QueryError
from hilum.kg.guard.catalogue import Catalogue
from hilum.kg.guard.checker import Checker
from hilum.kg.guard.expansion import check_expansion
from hilum.kg.guard.expressions import EXPRESSION_CHECKS
from hilum.kg.guard.functions import has_aggregate
from hilum.kg.guard.lists import item_of
from hilum.kg.guard.parsing import Node, name_of, parse
from hilum.kg.guard.patterns import check_match
from hilum.kg.guard.reach import Reach, names_its_owner
from hilum.kg.guard.spelling import spelt_for_embedded_store
from hilum.kg.guard.values import Scope, Type, Value, either


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckedQuery:
    """A query that the guard has passed, ready to run."""

    cypher: str
    parameters: Mapping[str, object]  # those that the query uses
    columns: Mapping[str, Value]
    id_columns: frozenset[str]  # those that always hold a matched patient, report or part of a report, or its id
    reach: Reach
    report_properties: frozenset[str]  # those that it reads
    edge_types: frozenset[str]  # those that it may follow


def check_query(cypher: str, parameters: Mapping[str, object], catalogue: Catalogue, *, embedded: bool) -> CheckedQuery:
    """Raise a QueryError unless the query only reads, names only what exists, and means here what it does in Neo4j."""
    text, tree = parse(cypher)
    checker = Checker(catalogue, parameters, EXPRESSION_CHECKS)
    union_sides = [child for child in tree.children if isinstance(child, Tree)]
    sides = [_check_clauses(checker, text, side) for side in union_sides]
    columns = _union_columns(sides)
    if embedded and checker.differences:
        raise QueryError(
            "The embedded store would not answer this as Neo4j does: "
            f"{checker.differences[0]}. docs/cypher.md lists what means the same in both."
        )
    if embedded:
        check_expansion(tree)
    text_to_run = spelt_for_embedded_store(text, tree) if embedded else text
    return CheckedQuery(
        cypher=text_to_run.rstrip().removesuffix(";"),
        parameters={name: _for_the_stores(parameters[name]) for name in checker.used_parameters},
        columns=columns,
        id_columns=frozenset(name for name in columns if all(names_its_owner(side[name]) for side in sides)),
        reach=checker.tracker.reach,
        report_properties=frozenset(name for label, name in checker.used_properties if label == "Report"),
        edge_types=frozenset(checker.used_edge_types),
    )


def _for_the_stores(parameter: object) -> object:
    """A time from an earlier result is pandas' own kind of datetime."""
    if isinstance(parameter, list | tuple):
        return [_for_the_stores(item) for item in parameter]
    return parameter.to_pydatetime() if isinstance(parameter, pd.Timestamp) else parameter


def _union_columns(sides: list[Scope]) -> Scope:
    names = list(sides[0])
    if any(list(side) != names for side in sides):
        raise QueryError("Each side of a UNION must return the same column names in the same order. Name them with AS.")
    columns = {}
    for name in names:
        columns[name] = either([side[name] for side in sides])
    return columns


def _check_clauses(checker: Checker, text: str, query: Node) -> Scope:
    """Check a query that has no UNION, and return its columns."""
    *clauses, returned = query.children
    scope: Scope = {}
    checker.tracker.start_query()
    for clause in clauses:
        if clause.data == "match":
            optional, paths, where = clause.children
            scope = check_match(checker, scope, paths, where, is_optional=optional is not None)
        elif clause.data == "unwind":
            source, variable = clause.children
            scope = checker.bind(scope, name_of(variable), item_of(checker, scope, source))
        else:  # WITH
            projection, where = clause.children
            scope = _check_projection(checker, text, scope, projection, is_returned=False)
            checker.check_where(where, scope)
    return _check_projection(checker, text, scope, returned, is_returned=True)


def _check_projection(checker: Checker, text: str, scope: Scope, projection: Node, *, is_returned: bool) -> Scope:
    """Check what follows WITH or RETURN, and return its columns."""
    _distinct, items, order, skip, limit = projection.children
    listed = [item.children for item in items.children if item != "*"]
    has_star = len(listed) < len(items.children)
    columns = {name: scope[name] for name in sorted(scope)} if has_star else {}
    if is_returned and len(columns) > 1:
        checker.note_difference("it orders the columns of RETURN * differently. Name them")
    checker.is_grouped = bool(columns) or not all(has_aggregate(expression) for expression, _ in listed)
    keys = list(columns.values())
    for expression, alias in listed:
        name = name_of(alias) if alias else text[expression.meta.start_pos : expression.meta.end_pos]
        if name in columns:
            raise QueryError(f"Two columns are called '{name}'. Rename one with AS.")
        columns = checker.bind(columns, name, checker.value(expression, scope))
        if not has_aggregate(expression):
            keys.append(columns[name])
    if len(keys) < len(columns):
        checker.tracker.note_aggregation(keys)
    if order:
        sort_keys = [sort.children[0] for sort in order.children]
        checker.values(sort_keys, scope | columns)
    for row_count in (skip, limit):
        if row_count:
            checker.typed(row_count.children[0], {}, Type.NUMBER)
            checker.tracker.note_skip_or_limit()
    return columns
