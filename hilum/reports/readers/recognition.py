"""Tell a hospital system's file by how it starts, since such files come under any name."""

import codecs
import zlib
from collections.abc import Mapping
from pathlib import PurePath
from typing import IO

import pandas as pd

from hilum.errors import InputError
from hilum.reports.parsing.doubts import NOT_PROSE
from hilum.reports.readers.interface import Reader, RecordReader

_START_BYTES = 2**16
_GZIP_FORMAT = 16 + zlib.MAX_WBITS


def start_of(path: PurePath, stream: IO[bytes]) -> bytes:
    """The first bytes, unpacked and in an encoding that extends ASCII. The stream is left at its start."""
    start = stream.read(_START_BYTES)
    stream.seek(0)
    if path.suffix.lower() == ".gz":
        start = zlib.decompressobj(_GZIP_FORMAT).decompress(start, _START_BYTES)
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return start.decode("utf-16", errors="ignore").encode()
    return start.removeprefix(codecs.BOM_UTF8)


def reader_for(path: PurePath, start: bytes, readers: Mapping[str, Reader]) -> Reader | None:
    """The reader that recognises the file's start, or else the one for its ending."""
    for reader in readers.values():
        if isinstance(reader, RecordReader) and reader.recognises(start):
            return reader
    return readers.get(path.suffix.lower())


def refuse_formats_as_prose(reports: pd.DataFrame, table_name: str) -> None:
    """Refuse a table that mostly holds such text. The parser flags an odd cell of it."""
    for pattern, advice in NOT_PROSE.items():
        report_ids = reports["report_id"][reports["text"].str.contains(pattern)]
        if len(report_ids) > len(reports) / 2:
            raise InputError(f"{table_name}: the text of report '{report_ids.iloc[0]}' is {advice}.")
