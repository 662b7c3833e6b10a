"""The files in a folder or an archive. An archive is read in memory, so no report is left in a temporary folder."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from hilum.errors import InputError
from hilum.files.reading import check_expansion, read_bytes, reading

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")


class File(NamedTuple):
    name: PurePosixPath  # inside its folder or archive
    size: int
    read: Callable[[], bytes]  # only until the next file is asked for


def is_bundle(path: Path) -> bool:
    return path.is_dir() or path.name.lower().endswith(ARCHIVES)


def files_in(path: Path) -> Iterator[File]:
    """Every file, at any depth, but for hidden ones."""
    members = _in_folder if path.is_dir() else _in_zip if path.suffix.lower() == ".zip" else _in_tar
    with reading(path):
        for file in members(path):
            if not any(part.startswith(("~$", "__MACOSX", ".")) and part != ".." for part in file.name.parts):
                yield file


def _in_folder(path: Path) -> Iterator[File]:
    for file in path.rglob("*"):
        if file.is_file():
            yield File(PurePosixPath(file.relative_to(path).as_posix()), file.stat().st_size, partial(read_bytes, file))


def _in_zip(path: Path) -> Iterator[File]:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        check_expansion(path, path.stat().st_size, sum(member.file_size for member in members))
        if any(member.flag_bits & 1 for member in members):
            raise InputError(f"{path} has a password. Unpack it, and give the folder.")
        for member in members:
            read = partial(_guarded, path, partial(archive.read, member))
            yield File(PurePosixPath(member.filename.replace("\\", "/")), member.file_size, read)


def _in_tar(path: Path) -> Iterator[File]:
    packed = path.stat().st_size
    with tarfile.open(path) as archive:
        for member in archive:
            check_expansion(path, packed, member.offset_data + member.size)
            if member.isfile() and (content := archive.extractfile(member)):
                yield File(PurePosixPath(member.name), member.size, partial(_guarded, path, content.read))


def _guarded(path: Path, read: Callable[[], bytes]) -> bytes:
    with reading(path):
        return read()
