"""Refuse a query that the embedded store would take too long to plan, since its time limit does not stop planning.

It works on expressions with every alias written out, and goes through some parts of a CASE more than once. So a short
query can double its work with each WITH, or each level of CASE.
"""

from lark import Tree

from hilum.errors import QueryError
from hilum.kg.guard.parsing import Node, name_of

_MOST_NODES = 100_000  # about a second of planning
_PASSES_OVER_A_RESULT = 2  # of a THEN; an ELSE gets one


def check_expansion(query: Node) -> None:
    if _size_of(query, {}) > _MOST_NODES:
        raise QueryError(
            "The embedded store would take too long to plan the query. Nest fewer CASEs, as one can have many WHENs, "
            "and use a value fewer times in those that are calculated from it."
        )


def _size_of(node: object, aliases: dict[str, int]) -> int:
    """The number of nodes that the store goes through. `aliases` gathers the largest size that each name has had."""
    if not isinstance(node, Tree):
        return 0
    if node.data == "variable":
        return aliases.get(name_of(node.children[0]).lower(), 1)
    sizes = [_size_of(child, aliases) for child in node.children]
    if node.data in ("item", "unwind") and node.children[1]:
        alias = name_of(node.children[1]).lower()
        aliases[alias] = max(sizes[0], aliases.get(alias, 1))
    elif node.data == "when":
        sizes[1] *= _PASSES_OVER_A_RESULT
    elif node.data == "case":
        _subject, *whens, _else = node.children
        sizes[0] *= len(whens)  # the subject is compared in each
    return 1 + sum(sizes)
