"""The state of the check of one query."""

from collections.abc import Callable, Iterable, Mapping

from hilum.errors import QueryError
from hilum.kg.guard.catalogue import Catalogue
from hilum.kg.guard.parsing import Node
from hilum.kg.guard.reach import ReachTracker
from hilum.kg.guard.values import Scope, Type, Value

# It is called with the checker, the scope and then the children of the expression's node.
ExpressionCheck = Callable[..., Value]


class Checker:
    """Hands each expression to the check for its kind, and gathers what the checks find."""

    def __init__(
        self, catalogue: Catalogue, parameters: Mapping[str, object], checks: Mapping[str, ExpressionCheck]
    ) -> None:
        self.catalogue = catalogue
        self.parameters = parameters
        self._checks = checks
        self.used_parameters: set[str] = set()
        self.used_properties: set[tuple[str, str]] = set()  # node label or relationship type, and name
        self.used_edge_types: set[str] = set()
        self.tracker = ReachTracker()
        self.differences: list[str] = []
        self.is_grouped = False  # whether the projection being checked has a grouping key

    def note_difference(self, difference: str) -> None:
        """Record how the embedded store, called "it", would answer differently from Neo4j, and what to do instead."""
        self.differences.append(difference)

    def value(self, expression: Node, scope: Scope) -> Value:
        """Check an expression, and say what is known of its value."""
        check = self._checks[expression.data]
        return check(self, scope, *expression.children)

    def values(self, expressions: Iterable[Node], scope: Scope) -> list[Value]:
        return [self.value(expression, scope) for expression in expressions]

    def typed(self, expression: Node, scope: Scope, *types: Type) -> Value:
        """The value of an expression that must have one of these types. A message names the first."""
        value = self.value(expression, scope)
        if value.type in types or value.type is Type.UNKNOWN or Type.UNKNOWN in types:
            return value
        subject = value.name or "a value"
        raise QueryError(f"In line {expression.meta.line}, {subject} is {value.type} where {types[0]} is needed.")

    def property_of(self, owner: Value, name: str) -> Value:
        self.used_properties.update((label, name) for label in owner.labels)
        return self.catalogue.property_of(owner, name)

    def check_where(self, where: Node | None, scope: Scope) -> None:
        if where:
            self.typed(where.children[0], scope, Type.BOOLEAN)

    def bind(self, scope: Scope, name: str, value: Value) -> Scope:
        """A copy of the scope, with this variable in it."""
        if any(other != name and other.lower() == name.lower() for other in scope):
            self.note_difference(f"it ignores the case of variables. Rename '{name}'")
        return scope | {name: value}
