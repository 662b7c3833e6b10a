"""Parse a query, or say why it cannot be run."""

import re
from functools import cache
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedInput

from hilum.errors import QueryError, did_you_mean

MAX_CHARACTERS, MAX_DEPTH = 20_000, 120

Node = Tree[Token]

_WRITES = {"create", "merge", "set", "delete", "detach", "remove", "drop", "alter", "foreach", "insert"}
_REACHES_OUT = {"call", "load", "copy", "export", "import", "install", "attach", "use", "show", "begin", "checkpoint"}
_KEYWORDS = ["MATCH", "OPTIONAL", "WHERE", "RETURN", "WITH", "UNWIND", "ORDER", "LIMIT", "DISTINCT", "CONTAINS"]
_QUOTED_OR_COMMENT = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|(//[^\r\n]*|/\*.*?\*/)""", re.DOTALL)


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("cypher.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", propagate_positions=True)


def parse(cypher: str) -> tuple[str, Node]:
    """The query with its comments blanked, which is the text to run, and its tree."""
    if len(cypher) > MAX_CHARACTERS:
        raise QueryError(f"The query is longer than {MAX_CHARACTERS:,} characters. Pass long lists as parameters.")
    # The stores end comments by rules of their own, so neither is shown any.
    text = _QUOTED_OR_COMMENT.sub(lambda found: re.sub(r"[^\n]", " ", found[0]) if found[1] else found[0], cypher)
    if re.search(r"\\[uU]|[\x00-\x08\ud800-\udfff]", text):
        raise QueryError(
            "The query holds a \\u escape or a control character. Type the character, or pass a parameter."
        )
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        raise QueryError(_explain(text, error)) from error
    level, depth = [tree], 0
    while level := [child for node in level for child in node.children if isinstance(child, Tree)]:
        if (depth := depth + 1) > MAX_DEPTH:
            raise QueryError(f"The query nests more than {MAX_DEPTH} levels deep. Use IN with a list for many values.")
    return text, tree


def _explain(text: str, error: UnexpectedInput) -> str:
    at_end = getattr(getattr(error, "token", None), "type", "") == "$END"
    found = re.match(r"\w+|\S", text[error.pos_in_stream or 0 :])
    if at_end or not found:
        return "The query ends too soon. Close every bracket, and finish with RETURN."
    word = found[0]
    if word.lower() in _WRITES:
        return f"Queries are read-only, so {word.upper()} is refused. Reports come in through `hilum add`."
    if word.lower() in _REACHES_OUT:
        return f"{word.upper()} is refused: a query may only read the graph, and cannot reach files or the network."
    hint = " Write <> for 'not equal'." if word == "!" else did_you_mean(word, set(_KEYWORDS) - {word.upper()})
    return (
        f"The query cannot be read at '{word}' (line {error.line}, column {error.column}).{hint} "
        "docs/cypher.md lists the Cypher that hilum runs."
    )


def name_of(node: Node) -> str:
    return str(node.children[0]).strip("`")
