"""How far a query reaches: which reports must be in the graph for its rows about one report to be right.

The first MATCH that names a report, or anything of a report's, anchors each row there. The row stays with that report,
or with its patient, as long as every later pattern is tied to what the row already holds, and rows of different
anchors are never combined. In any doubt the reach is every report, which is slower but never wrong.
"""

from collections.abc import Hashable, Iterable
from enum import IntEnum
from typing import NamedTuple

from hilum.kg.guard.values import Type, Value

_OWNED_NODES = frozenset({"Subject", "Report", "Finding", "Recommendation"})  # the rest are the ontology's
_OWNED_IDS = {f"{label}.id" for label in _OWNED_NODES}
_WITHIN_A_REPORT = frozenset({"STATES", "SUGGESTS", "RECOMMENDS", "FOR"})
_WITHIN_A_PATIENT = _WITHIN_A_REPORT | {"HAS_REPORT", "FOLLOWS"}
_WITHIN_THE_ONTOLOGY = frozenset({"IS_A", "PART_OF", "SITED_IN", "NAMES"})


class Reach(IntEnum):
    REPORT = 1
    PATIENT = 2
    EVERY_REPORT = 3


class PatternNode(NamedTuple):
    key: Hashable  # the same wherever the node stands in one MATCH
    labels: frozenset[str]
    is_bound: bool  # by an earlier clause


class PatternEdge(NamedTuple):
    ends: tuple[Hashable, Hashable]
    types: frozenset[str]
    has_hops: bool


class ReachTracker:
    """Is told of a query's clauses in order."""

    def __init__(self) -> None:
        self.reach = Reach.REPORT
        self._is_anchored = False

    def start_query(self) -> None:
        """Each side of a UNION has rows of its own."""
        self._is_anchored = False

    def note_match(self, nodes: list[PatternNode], edges: list[PatternEdge], *, may_anchor: bool) -> None:
        """An OPTIONAL MATCH or a subquery may not anchor, since what it fails to find would depend on every report."""
        for edge in edges:
            if edge.has_hops and not (edge.types <= _WITHIN_A_PATIENT or edge.types <= _WITHIN_THE_ONTOLOGY):
                self._widen(Reach.EVERY_REPORT)  # it may pass through a concept, to any report
            if edge.types & (_WITHIN_A_PATIENT - _WITHIN_A_REPORT):
                self._widen(Reach.PATIENT)

        owned = [node for node in nodes if node.labels & _OWNED_NODES]
        if any("Subject" in node.labels for node in owned):
            self._widen(Reach.PATIENT)
        anchors = {node.key for node in owned if node.is_bound and node.labels <= _OWNED_NODES}
        if owned and may_anchor and not self._is_anchored:
            anchors = {owned[0].key}
            self._is_anchored = True
        tied = _tied_to(anchors, edges)
        if any(node.key not in tied for node in owned):
            self._widen(Reach.EVERY_REPORT)

    def note_aggregation(self, keys: Iterable[Value]) -> None:
        """A key that may be null gathers the rows of every report that has none."""
        if self._is_anchored and not any(names_its_owner(key) and not key.nullable for key in keys):
            self._widen(Reach.EVERY_REPORT)

    def note_skip_or_limit(self) -> None:
        if self._is_anchored:
            self._widen(Reach.EVERY_REPORT)

    def _widen(self, reach: Reach) -> None:
        self.reach = max(self.reach, reach)


def names_its_owner(value: Value) -> bool:
    """Whether this is a patient, a report or a part of a report, or else its id."""
    if value.type is Type.NODE:
        return bool(value.labels) and value.labels <= _OWNED_NODES
    return value.name in _OWNED_IDS


def _tied_to(anchors: set[Hashable], edges: list[PatternEdge]) -> set[Hashable]:
    """The anchors, and the nodes that the pattern joins to them without passing through the ontology."""
    ties = [edge.ends for edge in edges if edge.types <= _WITHIN_A_PATIENT]
    tied = set(anchors)
    while further := {end for ends in ties if not tied.isdisjoint(ends) for end in ends} - tied:
        tied |= further
    return tied
