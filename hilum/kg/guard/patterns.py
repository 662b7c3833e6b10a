"""Check the paths of a MATCH against the graph's schema."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from hilum.errors import QueryError, did_you_mean
from hilum.kg.guard.checker import Checker
from hilum.kg.guard.correlation import check_correlation
from hilum.kg.guard.parsing import Node, name_of
from hilum.kg.guard.reach import PatternEdge, PatternNode
from hilum.kg.guard.values import Scope, Type, Value, check_comparable
from hilum.kg.schema import EDGE_TYPES, EDGES, NODES, Edge

_HIERARCHIES = {"IS_A", "PART_OF"}  # they have no cycles, and are shallow


class _Element(NamedTuple):
    """A node or a relationship of a path."""

    value: Value
    variable: Node | None
    properties: Node | None  # as in {id: 'lung'}
    has_hops: bool = False


class _EdgeSyntax(NamedTuple):
    """A relationship as it is written. In `-->`, all that would stand in square brackets is None."""

    line: int
    points_left: bool
    points_right: bool
    variable: Node | None = None
    types: Node | None = None
    hops: Node | None = None
    properties: Node | None = None


def check_match(
    checker: Checker, scope: Scope, paths: Node, where: Node | None, *, is_optional: bool, is_nested: bool = False
) -> Scope:
    """Check a MATCH clause, and return the scope after it."""
    inner_scope = scope
    elements: list[_Element] = []
    edge_types: Counter[str] = Counter()
    checked_paths = []
    for path in paths.children:
        path_variable, *steps = path.children
        nodes, edges = _check_path(checker, inner_scope, steps)
        for edge in edges:
            edge_types.update(edge.value.labels)
        elements += nodes + edges
        checked_paths.append((nodes, edges))
        inner_scope = _bind_path(checker, inner_scope, nodes + edges, path_variable)
    _note_repeated_type(checker, edge_types)
    checker.used_edge_types.update(edge_types)
    _note_reach(checker, scope, checked_paths, may_anchor=not is_optional and not is_nested)
    for element in elements:
        _check_properties(checker, inner_scope, element)
    checker.check_where(where, inner_scope)
    if is_optional:
        check_correlation(checker, where, scope)

    new_variables = {
        name: replace(value, nullable=is_optional) for name, value in inner_scope.items() if name not in scope
    }
    # A MATCH narrows down the labels of the variables that it shares. One that may find nothing does not.
    old_variables = scope if is_optional else inner_scope
    return old_variables | new_variables


def _check_path(checker: Checker, scope: Scope, steps: list[Node]) -> tuple[list[_Element], list[_Element]]:
    """The nodes and the relationships of a path, in which they stand by turns."""
    nodes = [_check_node(checker, scope, step) for step in steps if step.data == "node"]
    written_edges = [_read_edge(step) for step in steps if step.data == "edge"]
    if not written_edges and nodes[0].value.labels == NODES.keys():
        raise QueryError("A node on its own needs a label, as in (r:Report). `hilum query --schema` lists them.")
    edges = []
    for position, written in enumerate(written_edges):
        types = _known_labels(written.types, frozenset(EDGE_TYPES), "relationship type")
        if written.hops and not _follows_hierarchy(written, types):
            checker.note_difference("a path of varying length must be a directed, unnamed IS_A or PART_OF")
            value = Value(Type.UNKNOWN, labels=types)
        else:
            before = nodes[position]
            after = nodes[position + 1]
            fitting = _fitting_edges(written, types, before.value, after.value)
            nodes[position] = _narrowed(before, {edge.source for edge in fitting})
            nodes[position + 1] = _narrowed(after, {edge.target for edge in fitting})
            value = Value(Type.EDGE, labels=frozenset(edge.type for edge in fitting))
        edges.append(_Element(value, written.variable, written.properties, has_hops=written.hops is not None))
    return nodes, edges


def _check_node(checker: Checker, scope: Scope, node: Node) -> _Element:
    variable, written_labels, properties = node.children
    known = scope.get(name_of(variable)) if variable else None
    if known and known.type is not Type.NODE:
        raise QueryError(f"'{name_of(variable)}' is {known.type}, and cannot also be a node. Rename one.")
    labels = _known_labels(written_labels, frozenset(NODES), "node label")
    if written_labels and len(labels) > 1:
        checker.note_difference("it reads two labels on a node as 'either'. Give each node one label")
    if known is None:
        return _Element(Value(Type.NODE, labels=labels), variable, properties)
    name = name_of(variable)
    if labels.isdisjoint(known.labels):
        raise QueryError(f"'{name}' is already a {' or '.join(sorted(known.labels))}. Use another name.")
    if known.nullable:
        checker.note_difference(
            f"it matches differently from '{name}', which OPTIONAL MATCH may leave null. "
            "Put the whole path in that OPTIONAL MATCH"
        )
    return _Element(replace(known, labels=labels & known.labels), variable, properties)


def _known_labels(written: Node | None, known: frozenset[str], what: str) -> frozenset[str]:
    """The node labels or relationship types that are written, or all of them if none is."""
    if written is None:
        return known
    names = frozenset(name_of(name) for name in written.children)
    unknown = sorted(names - known)
    if unknown:
        hint = did_you_mean(unknown[0], known) or f" Choose from {', '.join(sorted(known))}."
        raise QueryError(f"Unknown {what} '{unknown[0]}'.{hint}")
    return names


def _read_edge(edge: Node) -> _EdgeSyntax:
    left_arrow, detail, right_arrow = edge.children
    in_brackets = detail.children if detail else []
    return _EdgeSyntax(edge.meta.line, bool(left_arrow), bool(right_arrow), *in_brackets)


def _follows_hierarchy(written: _EdgeSyntax, types: frozenset[str]) -> bool:
    is_directed = written.points_left != written.points_right
    return is_directed and types <= _HIERARCHIES and written.variable is None


def _fitting_edges(written: _EdgeSyntax, types: frozenset[str], before: Value, after: Value) -> list[Edge]:
    """The schema's edges that can join two nodes, each turned so that its source is the node before it."""
    forward = [edge for edge in EDGES if edge.type in types]
    backward = [Edge(edge.target, edge.type, edge.source) for edge in forward]
    if written.points_left == written.points_right:
        candidates = forward + backward
    elif written.points_left:
        candidates = backward
    else:
        candidates = forward
    fitting = [edge for edge in candidates if edge.source in before.labels and edge.target in after.labels]
    if not fitting:
        shapes = ", ".join(f"({edge.source})-[:{edge.type}]->({edge.target})" for edge in forward)
        raise QueryError(f"The relationship in line {written.line} can match nothing. The graph has {shapes}.")
    return fitting


def _narrowed(node: _Element, labels: set[str]) -> _Element:
    return node._replace(value=replace(node.value, labels=frozenset(labels)))


def _bind_path(checker: Checker, scope: Scope, elements: list[_Element], path_variable: Node | None) -> Scope:
    for element in elements:
        if element.variable:
            scope = checker.bind(scope, name_of(element.variable), element.value)
    if path_variable:
        checker.note_difference("its paths have another form. Return the ids of the nodes")
        scope = checker.bind(scope, name_of(path_variable), Value(Type.UNKNOWN))
    return scope


def _note_reach(
    checker: Checker, scope: Scope, paths: list[tuple[list[_Element], list[_Element]]], *, may_anchor: bool
) -> None:
    pattern_nodes = []
    pattern_edges = []
    for nodes, edges in paths:
        keys = [name_of(node.variable) if node.variable else object() for node in nodes]
        for key, node in zip(keys, nodes, strict=True):
            pattern_nodes.append(PatternNode(key, node.value.labels, is_bound=key in scope))
        for ends, edge in zip(pairwise(keys), edges, strict=True):
            pattern_edges.append(PatternEdge(ends, edge.value.labels, edge.has_hops))
    checker.tracker.note_match(pattern_nodes, pattern_edges, may_anchor=may_anchor)


def _note_repeated_type(checker: Checker, edge_types: Counter[str]) -> None:
    repeated = [edge_type for edge_type, times in edge_types.items() if times > 1]
    if repeated:
        checker.note_difference(
            f"it lets one {repeated[0]} relationship match twice in a pattern. "
            "Give each its own MATCH, and add a condition such as a.id <> b.id"
        )


def _check_properties(checker: Checker, scope: Scope, element: _Element) -> None:
    if element.properties is None:
        return
    for entry in element.properties.children:
        name, expression = entry.children
        stored = checker.property_of(element.value, name_of(name))
        check_comparable(stored, checker.value(expression, scope), equality=True)
