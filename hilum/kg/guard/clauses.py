"""Check a query clause by clause."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from hilum.errors import QueryError, did_you_mean
from hilum.kg.guard.expressions import Expressions, Scope, aggregates
from hilum.kg.guard.parsing import name_of, parse
from hilum.kg.guard.values import Catalogue, Type, Value, check_comparable, either
from hilum.kg.schema import EDGES, NODES, Edge

_EDGE_TYPES = frozenset(edge.type for edge in EDGES)
_HIERARCHIES = {"IS_A", "PART_OF"}  # they have no cycles, and are shallow


@dataclass(frozen=True, slots=True, kw_only=True)
class Checked:
    cypher: str
    parameters: Mapping[str, object]  # those that the query uses
    columns: Mapping[str, Value]


def check_query(cypher: str, parameters: Mapping[str, object], catalogue: Catalogue, *, embedded: bool) -> Checked:
    """Raise a QueryError unless the query only reads, names only what exists, and means here what it does in Neo4j."""
    text, tree = parse(cypher)
    checker = _Clauses(text, catalogue, parameters)
    results = [checker.query(query.children) for query in tree.children if getattr(query, "data", "") == "query"]  # type: ignore[union-attr]
    if any(list(result) != list(results[0]) for result in results):
        raise QueryError("Each side of a UNION must return the same column names in the same order. Name them with AS.")
    columns = {name: either([result[name] for result in results]) for name in results[0]}
    if embedded and checker.expressions.differences:
        raise QueryError(
            "The embedded store would not answer this as Neo4j does: "
            f"{checker.expressions.differences[0]}. docs/cypher.md lists what means the same in both."
        )
    used = {name: parameters[name] for name in checker.expressions.used_parameters}
    return Checked(cypher=text.rstrip().removesuffix(";"), parameters=used, columns=columns)


class _Clauses:
    def __init__(self, text: str, catalogue: Catalogue, parameters: Mapping[str, object]) -> None:
        self._text, self._catalogue = text, catalogue
        self.expressions = Expressions(catalogue, parameters, self.match)
        self._differences = self.expressions.differences

    def query(self, clauses: list[Any]) -> Scope:
        scope: Scope = {}
        for clause in clauses[:-1]:
            if clause.data == "match":
                scope = self.match(clause.children, scope)
            elif clause.data == "unwind":
                source, name = clause.children
                item = self.expressions.typed(source, scope, Type.LIST).item
                scope = self._bind(scope, name_of(name), item or Value(Type.UNKNOWN))
            else:
                projection, where = clause.children
                scope = self._project(projection.children, scope)
                self._where(where, scope)
        return self._project(clauses[-1].children, scope, is_result=True)

    def _bind(self, scope: Scope, name: str, value: Value) -> Scope:
        if any(other != name and other.lower() == name.lower() for other in scope):
            self._differences.append(f"it ignores the case of variables. Rename '{name}'")
        return scope | {name: value}

    def _where(self, where: Any, scope: Scope) -> None:
        if where:
            self.expressions.typed(where.children[0], scope, Type.BOOLEAN)

    def _project(self, parts: list[Any], scope: Scope, *, is_result: bool = False) -> Scope:
        _, items, order, *paging = parts
        listed = [item.children for item in items.children if item != "*"]
        projected = dict(sorted(scope.items())) if len(listed) < len(items.children) else {}
        if projected and is_result and len(scope) > 1:
            self._differences.append("it orders the columns of RETURN * otherwise. Name them")
        self.expressions.grouped = bool(projected) or not all(aggregates(expression) for expression, _ in listed)
        for expression, alias in listed:
            name = name_of(alias) if alias else self._text[expression.meta.start_pos : expression.meta.end_pos]
            if name in projected:
                raise QueryError(f"Two columns are called '{name}'. Rename one with AS.")
            projected = self._bind(projected, name, self.expressions.value(expression, scope))
        for sort in order.children if order else ():
            self.expressions.value(sort.children[0], scope | projected)
        for bound in filter(None, paging):
            self.expressions.typed(bound.children[0], {}, Type.NUMBER)
        return projected

    def match(self, parts: list[Any], scope: Scope) -> Scope:
        optional, paths, where = parts
        inner, types = dict(scope), Counter[str]()
        conditions: list[tuple[Value, Any]] = []
        for path in paths.children:
            name, *elements = path.children
            nodes = [self._node(node, inner) for node in elements[::2]]
            edges = [self._edge(edge, nodes, position) for position, edge in enumerate(elements[1::2])]
            if not edges and len(nodes[0].labels) == len(NODES):
                raise QueryError(
                    "A node on its own needs a label, as in (r:Report). `hilum query --schema` lists them."
                )
            types.update(type_ for edge in edges for type_ in edge.labels)
            details = [edge.children[1] for edge in elements[1::2]]
            for value, element in [*zip(nodes, elements[::2], strict=True), *zip(edges, details, strict=True)]:
                if element and element.children[0]:
                    inner = self._bind(inner, name_of(element.children[0]), value)
                if element and element.children[-1]:
                    conditions += [(value, entry.children) for entry in element.children[-1].children]
            if name:
                self._differences.append("its paths have another form. Return the ids of the nodes")
                inner = self._bind(inner, name_of(name), Value(Type.UNKNOWN))
        if twice := [type_ for type_, times in types.items() if times > 1]:
            self._differences.append(
                f"it lets one {twice[0]} relationship match twice in a pattern. "
                "Give each its own MATCH, and add a condition such as a.id <> b.id"
            )
        for owner, (key, expression) in conditions:
            held = self._catalogue.property_of(owner, name_of(key))
            check_comparable(held, self.expressions.value(expression, inner), equality=True)
        self._where(where, inner)
        if optional:
            self.expressions.check_correlation(where, scope)
        new = {name: replace(value, nullable=bool(optional)) for name, value in inner.items() if name not in scope}
        return (scope if optional else inner) | new

    def _node(self, node: Any, scope: Scope) -> Value:
        name, written, _ = node.children
        known = scope.get(name_of(name)) if name else None
        if known and known.type is not Type.NODE:
            raise QueryError(f"'{name_of(name)}' is {known.type}, and cannot also be a node. Rename one.")
        labels = self._labels(written, frozenset(NODES), "node label")
        if written and len(labels) > 1:
            self._differences.append("it reads two labels on a node as 'either'. Give each node one label")
        if known and not labels & known.labels:
            raise QueryError(f"'{name_of(name)}' is already a {' or '.join(sorted(known.labels))}. Use another name.")
        if known and known.nullable:
            self._differences.append(
                f"it matches otherwise from '{name_of(name)}', which OPTIONAL MATCH may leave null. "
                "Put the whole path in that OPTIONAL MATCH"
            )
        return replace(known, labels=labels & known.labels) if known else Value(Type.NODE, labels=labels)

    @staticmethod
    def _labels(written: Any, known: frozenset[str], what: str) -> frozenset[str]:
        names = frozenset(map(name_of, written.children)) if written else known
        for name in names - known:
            hint = did_you_mean(name, known) or f" There are {', '.join(sorted(known))}."
            raise QueryError(f"There is no {what} '{name}'.{hint}")
        return names

    def _edge(self, edge: Any, nodes: list[Value], position: int) -> Value:
        """Check the relationship between two of a path's nodes, and narrow down what they can be."""
        left, detail, right = edge.children
        name, written, hops, _ = detail.children if detail else (None,) * 4
        types = self._labels(written, _EDGE_TYPES, "relationship type")
        ways = [own for own in EDGES if own.type in types]
        turned = [Edge(own.target, own.type, own.source) for own in ways]
        directed = bool(left) != bool(right)
        if hops and not (directed and types <= _HIERARCHIES and not name):
            self._differences.append("a path of varying length must be a directed, unnamed IS_A or PART_OF")
            return Value(Type.UNKNOWN, labels=types)
        before, after = nodes[position], nodes[position + 1]
        allowed = (turned if left else ways) if directed else ways + turned
        fits = [own for own in allowed if own.source in before.labels and own.target in after.labels]
        if not fits:
            shapes = ", ".join(f"({own.source})-[:{own.type}]->({own.target})" for own in ways)
            raise QueryError(f"The relationship in line {edge.meta.line} can match nothing. The graph has {shapes}.")
        nodes[position] = replace(before, labels=frozenset(own.source for own in fits))
        nodes[position + 1] = replace(after, labels=frozenset(own.target for own in fits))
        return Value(Type.EDGE, labels=frozenset(own.type for own in fits))
