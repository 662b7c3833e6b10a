"""The files in a folder or an archive. An archive is read in memory, so no report is left in a temporary folder."""

import io
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from hilum.errors import InputError
from hilum.files.bytes_and_text import explaining_read_errors
from hilum.files.compression import check_expansion

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_HIDDEN_PREFIXES = (".", "~$", "__MACOSX")  # "~$" starts Office's lock files
_ZIP_ENCRYPTED_FLAG = 1


class File(NamedTuple):
    name: PurePosixPath  # inside its folder or archive
    open: Callable[[], IO[bytes]]  # works only until the next file is asked for


def is_bundle(path: Path) -> bool:
    """Whether this is a folder or an archive."""
    return path.is_dir() or path.name.lower().endswith(ARCHIVES)


def files_in(path: Path) -> Iterator[File]:
    """Every file of a folder or an archive, at any depth, except the hidden ones."""
    if path.is_dir():
        files = _files_in_folder(path)
    elif path.suffix.lower() == ".zip":
        files = _files_in_zip(path)
    else:
        files = _files_in_tar(path)
    with explaining_read_errors(path):
        for file in files:
            if not _is_hidden(file.name):
                yield file


def _is_hidden(name: PurePosixPath) -> bool:
    return any(part.startswith(_HIDDEN_PREFIXES) and part != ".." for part in name.parts)


def _files_in_folder(folder: Path) -> Iterator[File]:
    for path in folder.rglob("*"):
        if path.is_file():
            name = PurePosixPath(path.relative_to(folder).as_posix())
            yield File(name, partial(_open_file, path))


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _files_in_zip(path: Path) -> Iterator[File]:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        check_expansion(path, path.stat().st_size, sum(member.file_size for member in members))
        if any(member.flag_bits & _ZIP_ENCRYPTED_FLAG for member in members):
            raise InputError(f"{path} has a password. Unpack it, and give the folder.")

        def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
            with explaining_read_errors(path):
                return io.BytesIO(archive.read(member))

        for member in members:
            name = PurePosixPath(member.filename.replace("\\", "/"))
            yield File(name, partial(open_member, member))


def _files_in_tar(path: Path) -> Iterator[File]:
    packed_bytes = path.stat().st_size
    with tarfile.open(path) as archive:

        def open_member(member: tarfile.TarInfo) -> IO[bytes]:
            with explaining_read_errors(path):
                stream = archive.extractfile(member)
                assert stream is not None  # since the member is a regular file
                return io.BytesIO(stream.read())

        for member in archive:
            unpacked_so_far = member.offset_data + member.size
            check_expansion(path, packed_bytes, unpacked_so_far)
            if member.isfile():
                yield File(PurePosixPath(member.name), partial(open_member, member))
