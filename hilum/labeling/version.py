"""The keys of caches: digests that change when findings can, and not when a comment or a name in the code does."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from hilum.files import read_text
from hilum.files.digests import digest
from hilum.kg import EDGES, NODES
from hilum.ontology import SHIPPED
from hilum.ontology.vectors import WEIGHTS
from hilum.reports.parsing import parser_digest

# The digest of what the code makes of the test cases. tests/labeling/test_version.py fails, and gives the new value,
# when an edit changes that.
BEHAVIOUR = "8e56c37751533ff8-7ee45f37f52cc2a9"

_PACKAGE = Path(__file__).parents[1]
_TURTLE_TOKEN = re.compile(
    r"""(?P<comment>\#[^\r\n]*)
    | \"\"\"(?:\\.|[^\\])*?\"\"\" | '''(?:\\.|[^\\])*?''' | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | <[^>\s]*>
    | (?:\\.|[^\s"'<\#])+""",
    re.VERBOSE | re.DOTALL,
)


@cache
def pipeline_digest() -> str:
    """Of hilum's own part in a graph: its release, behaviour, parser, schema, cues, ontology and vectors."""
    files = sorted([*_PACKAGE.glob("extraction/**/*.toml"), *_PACKAGE.glob("reports/parsing/*.toml")])
    settings = [tomllib.loads(read_text(path)) for path in files]
    word_lists = [word for path in sorted(SHIPPED.parent.glob("*.txt")) for word in _without_comment_lines(path)]
    shipped_ontology = turtle_digest(read_text(path) for path in sorted(SHIPPED.glob("*.ttl")))
    networks = digest(parser_digest(), WEIGHTS.read_bytes())
    return digest(version("hilum"), BEHAVIOUR, networks, repr((NODES, EDGES, settings)), *word_lists, shipped_ontology)


def turtle_digest(documents: Iterable[str]) -> str:
    """Of what the documents say, without their comments and spacing.

    >>> turtle_digest(['a:b  a:c "#1" .  # a remark']) == turtle_digest(['a:b a:c "#1" .'])
    True
    """
    tokens = (token for document in documents for token in _TURTLE_TOKEN.finditer(document))
    return digest(*(token[0] for token in tokens if not token["comment"]))


def _without_comment_lines(path: Path) -> list[str]:
    return [word for line in read_text(path).splitlines() if not line.startswith("#") for word in line.split()]
