"""The few names that the embedded store spells differently from Neo4j."""

from hilum.kg.guard.parsing import Node, name_of

_RESERVED_TYPES = {"FOR"}  # a keyword there, and one of hilum's relationship types
_FUNCTIONS = {"localdatetime": "timestamp"}


def spelt_for_embedded_store(text: str, tree: Node) -> str:
    types = [name for labels in tree.find_data("labels") for name in labels.children]
    functions = [call.children[0] for call in tree.find_data("call")]
    changes = [(name, f"`{name_of(name)}`") for name in types if name_of(name) in _RESERVED_TYPES]
    changes += [(name, _FUNCTIONS[name_of(name).lower()]) for name in functions if name_of(name).lower() in _FUNCTIONS]
    for name, spelling in sorted(changes, key=lambda change: change[0].meta.start_pos, reverse=True):
        text = text[: name.meta.start_pos] + spelling + text[name.meta.end_pos :]
    return text
