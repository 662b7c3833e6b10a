"""Parquet files that notice damage, in folders that appear whole or not at all."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from hilum.errors import InputError, reason_of
from hilum.files import replacing

_RESTORE = "Restore it from a backup."


def as_parquet(table: pa.Table) -> bytes:
    content = pa.BufferOutputStream()
    pq.write_table(table, content, compression="zstd", write_page_checksum=True)
    return bytes(content.getvalue())


def read_parquet(path: Path, without: Collection[str] = (), *, remedy: str = _RESTORE) -> pa.Table:
    with explaining_damage(path, remedy), pq.ParquetFile(path, page_checksum_verification=True) as file:
        return file.read([name for name in file.schema_arrow.names if name not in without])


@contextmanager
def explaining_damage(path: Path, remedy: str = _RESTORE) -> Iterator[None]:
    try:
        yield
    except MemoryError:  # Arrow's is an ArrowException too, and no sign of damage
        raise
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path} is missing or damaged ({reason_of(error)}). {remedy}") from error


def write_folder(path: Path, files: Mapping[str, bytes]) -> None:
    with replacing(path) as draft:
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            with (draft / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
