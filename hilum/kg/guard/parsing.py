"""Parse a query, or say why it cannot be run."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Tree, UnexpectedInput, UnexpectedToken

from hilum.errors import QueryError, did_you_mean

MAX_CHARACTERS = 20_000
MAX_DEPTH = 120

# The children of a node are those that its rule in cypher.lark names: nodes, tokens, and None for what is left out.
Node = Tree[Any]

_WRITES = {"create", "merge", "set", "delete", "detach", "remove", "drop", "alter", "foreach", "insert"}
_REACHES_OUT = {"call", "load", "copy", "export", "import", "install", "attach", "use", "show", "begin", "checkpoint"}
_KEYWORDS = {"MATCH", "OPTIONAL", "WHERE", "RETURN", "WITH", "UNWIND", "ORDER", "LIMIT", "DISTINCT", "CONTAINS"}
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`"""
_COMMENT = r"//[^\r\n]*|/\*.*?\*/"
_QUOTED_OR_COMMENT = re.compile(f"{_QUOTED}|(?P<comment>{_COMMENT})", re.DOTALL)
_ESCAPE_OR_CONTROL = re.compile(r"\\[uU]|[\x00-\x08\ud800-\udfff]")


def parse(cypher: str) -> tuple[str, Node]:
    """The query with its comments blanked, and its tree."""
    if len(cypher) > MAX_CHARACTERS:
        raise QueryError(f"The query is longer than {MAX_CHARACTERS:,} characters. Pass long lists as parameters.")
    # The stores end comments by rules of their own, so neither is shown any.
    text = _QUOTED_OR_COMMENT.sub(_blank_if_comment, cypher)
    if _ESCAPE_OR_CONTROL.search(text):
        raise QueryError(
            "The query holds a \\u escape or a control character. Type the character, or pass a parameter."
        )
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        raise QueryError(_explain(text, error)) from error
    if _depth_of(tree) > MAX_DEPTH:
        raise QueryError(f"The query nests more than {MAX_DEPTH} levels deep. Use IN with a list for many values.")
    return text, tree


def name_of(node: Node) -> str:
    """The text of a `name` node, without its backticks."""
    return str(node.children[0]).strip("`")


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("cypher.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", propagate_positions=True)


def _blank_if_comment(found: re.Match[str]) -> str:
    if found["comment"]:
        return re.sub(r"[^\n]", " ", found[0])  # which keeps the lines and columns of what follows
    return found[0]


def _depth_of(tree: Node) -> int:
    """How many levels lie below the root. It does not recurse, since the tree may be too deep for that."""
    depth = 0
    level = [tree]
    while level := [child for node in level for child in node.children if isinstance(child, Tree)]:
        depth += 1
    return depth


def _explain(text: str, error: UnexpectedInput) -> str:
    is_at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    position = error.pos_in_stream or 0
    found = re.match(r"\w+|\S", text[position:])
    if is_at_end or not found:
        return "The query ends too soon. Close every bracket, and finish with RETURN."
    word = found[0]
    if word.lower() in _WRITES:
        return f"Queries are read-only, so {word.upper()} is refused. Reports come in through `hilum add`."
    if word.lower() in _REACHES_OUT:
        return f"{word.upper()} is refused: a query may only read the graph, and cannot reach files or the network."
    hint = " Write <> for 'not equal'." if word == "!" else did_you_mean(word, _KEYWORDS - {word.upper()})
    return (
        f"The query cannot be read at '{word}' (line {error.line}, column {error.column}).{hint} "
        "docs/cypher.md lists the Cypher that hilum runs."
    )
