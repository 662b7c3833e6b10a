"""Read a file's bytes or text, and say in plain words why that failed."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

import charset_normalizer

from hilum.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]

# What the libraries raise for a file that is damaged, or is not what its name says.
_PARSER_ERRORS = (
    EOFError,
    KeyError,
    NotImplementedError,
    RecursionError,
    SyntaxError,
    TypeError,
    ValueError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


@contextmanager
def explaining_read_errors(path: PurePath) -> Iterator[None]:
    """Turn a failure to open or parse `path` inside the block into an `InputError` that names the file."""
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist. Check the name and the folder.") from error
    except OSError as error:
        reason = error.strerror or "it is damaged"
        raise InputError(f"{path} cannot be read: {reason}. Check the file.") from error
    except _PARSER_ERRORS as error:
        raise InputError(f"{path} is not a valid {path.suffix} file. Export it again, or correct its name.") from error


def read_bytes(path: Path) -> bytes:
    with explaining_read_errors(path):
        return path.read_bytes()


def read_text(path: Path) -> str:
    return decode(path, read_bytes(path))


def decode(path: PurePath, content: bytes) -> str:
    """A text file's content, saved as UTF-8, UTF-16 or Windows-1252. `path` names the file in errors."""
    best_match = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if best_match is None:
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
    return str(best_match)
