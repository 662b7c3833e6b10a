"""A query as it may be shown to others."""

from hilum.kg.guard.parsing import parse

_LITERALS = ("string", "number")


def without_literals(cypher: str) -> str:
    """The query on one line, without its comments, and with a question mark for each text and number.

    >>> without_literals("MATCH (r:Report {id: 'A17'}) // Jo Bloggs\\n WHERE r.age > 89 RETURN r.id")
    'MATCH (r:Report {id: ?}) WHERE r.age > ? RETURN r.id'
    """
    text, tree = parse(cypher)
    literals = tree.find_pred(lambda node: node.data in _LITERALS)
    places = sorted((node.meta.start_pos, node.meta.end_pos) for node in literals)
    for start, end in reversed(places):
        text = f"{text[:start]}?{text[end:]}"
    return " ".join(text.split())
