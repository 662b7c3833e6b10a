"""Limit how far a compressed file may expand, so that a small one cannot fill the memory."""

import gzip
import io
from pathlib import PurePath

from hilum.errors import InputError

MAX_EXPANSION = 100  # times the packed size
_ALWAYS_ALLOWED_BYTES = 2**28


def check_expansion(path: PurePath, packed_bytes: int, unpacked_bytes: int) -> None:
    if unpacked_bytes > _max_unpacked_bytes(packed_bytes):
        raise InputError(
            f"{path} unpacks to more than {MAX_EXPANSION} times its size, which is far more than reports do. "
            "If you trust the file, unpack it yourself."
        )


def gunzip(path: PurePath, content: bytes) -> bytes:
    """Unpack a .gz file's content, but no further than the limit."""
    with gzip.open(io.BytesIO(content)) as file:
        unpacked = file.read(_max_unpacked_bytes(len(content)) + 1)
    check_expansion(path, len(content), len(unpacked))
    return unpacked


def _max_unpacked_bytes(packed_bytes: int) -> int:
    return max(_ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * packed_bytes)
