"""The lines of a text file that may be too large to hold in memory."""

import codecs
import io
from collections.abc import Iterator
from pathlib import PurePath
from typing import IO

from hilum.errors import InputError
from hilum.files.blank_rows import limiting_blank_rows
from hilum.files.bytes_and_text import decode

_BLOCK_BYTES = 2**20
_MAX_LINE_BYTES = 2**30
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def lines_of(path: PurePath, stream: IO[bytes]) -> Iterator[str]:
    """Each line with a line feed at its end, whether CR, LF or both ended it. `path` names the file in errors."""
    return limiting_blank_rows(path, _lines_in_stream(path, stream), str.strip)


def lines_in_text(text: str, *, newline: str) -> Iterator[str]:
    """One at a time. `io.StringIO` would copy the text at four bytes a character. `newline` is as for `open`."""
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline=newline)


def _lines_in_stream(path: PurePath, stream: IO[bytes]) -> Iterator[str]:
    is_utf_16 = stream.read(2) in _UTF_16_MARKS
    stream.seek(0)
    if is_utf_16:  # whose line ends are not single bytes, at which it could be cut into blocks
        yield from io.TextIOWrapper(stream, "utf-16")
        return
    for block in _blocks_of_lines(path, stream):
        yield from io.StringIO(decode(path, block), newline=None)


def _blocks_of_lines(path: PurePath, stream: IO[bytes]) -> Iterator[bytes]:
    unfinished = bytearray()
    while block := stream.read(_BLOCK_BYTES):
        end = max(block.rfind(b"\n"), block.rfind(b"\r", 0, -1)) + 1  # a last CR may have its LF in the next block
        if end and len(block) == _BLOCK_BYTES:
            yield bytes(unfinished) + block[:end]
            unfinished = bytearray(block[end:])
        else:
            unfinished += block
        if len(unfinished) > _MAX_LINE_BYTES:
            raise InputError(f"{path} has a line of more than 1 GB. Export it in smaller parts.")
    if unfinished:
        yield bytes(unfinished)
