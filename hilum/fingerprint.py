"""Short hashes, by which hilum knows that something has or has not changed."""

from functools import cache
from hashlib import sha256
from pathlib import Path

_GRAPH_RESTS_ON = ("curation", "extraction", "kg", "labeling", "ontology", "ontology/data", "workspace")


def digest(*parts: str | bytes) -> str:
    return sha256(b"\0".join(part.encode() if isinstance(part, str) else part for part in parts)).hexdigest()[:16]


@cache
def code_digest() -> str:
    """Of all of hilum that a graph depends on, so that an upgrade rebuilds it."""
    files = (path for name in _GRAPH_RESTS_ON for path in sorted((Path(__file__).parent / name).glob("[!.]*.*")))
    return digest(*(path.read_bytes().replace(b"\r\n", b"\n") for path in files))
