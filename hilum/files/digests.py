"""Short hashes, by which hilum knows whether something has changed."""

from hashlib import sha256

_HEX_DIGITS = 16


def digest(*parts: str | bytes) -> str:
    encoded = [part.encode() if isinstance(part, str) else part for part in parts]
    return sha256(b"\0".join(encoded)).hexdigest()[:_HEX_DIGITS]
