"""Limit how far a compressed file may expand, so that a small one cannot fill the memory."""

import gzip
import io
import shutil
from pathlib import PurePath
from typing import IO, Any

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
    unpacked = io.BytesIO()
    shutil.copyfileobj(unpacking(path, io.BytesIO(content)), unpacked)
    return unpacked.getvalue()


def unpacking(path: PurePath, packed: IO[bytes]) -> IO[bytes]:
    """A .gz file's content as a stream, which fails at the limit."""
    return io.BufferedReader(_LimitedGzipFile(path, packed))


class _LimitedGzipFile(io.RawIOBase):
    def __init__(self, path: PurePath, packed: IO[bytes]) -> None:
        self._path = path
        self._packed_bytes = packed.seek(0, io.SEEK_END)
        packed.seek(0)
        self._file = gzip.GzipFile(fileobj=packed, mode="rb")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(buffer)
        check_expansion(self._path, self._packed_bytes, self._file.tell())
        return count


def _max_unpacked_bytes(packed_bytes: int) -> int:
    return max(_ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * packed_bytes)
