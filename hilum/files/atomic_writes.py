"""Writes that are whole or nothing: a draft is written first, and then moved into place."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hilum.errors import InputError
from hilum.files.digests import digest

_PREFIX_HEX_DIGITS = 8


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft's path, for a file or a folder. The draft takes the place of `path` if the block succeeds."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=_draft_prefix(path)) as folder:
            draft = Path(folder, path.name)
            yield draft
            _move_into_place(draft, path)
    except OSError as error:
        reason = error.strerror or error
        raise InputError(f"{path} was not written: {reason}. Free some space, or choose another place.") from error


def sweep_drafts(path: Path) -> None:
    """Delete what a killed process left of its draft for this path."""
    for leftover in path.parent.glob(f"{_draft_prefix(path)}*"):
        shutil.rmtree(leftover, ignore_errors=True)


def _move_into_place(draft: Path, path: Path) -> None:
    if draft.is_file():
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
    elif path.is_dir():
        # No system replaces a folder in one step. The old one is deleted with the draft's temporary folder.
        path.replace(draft.parent / f"{path.name}.old")
    draft.replace(path)


def _draft_prefix(path: Path) -> str:
    return f".hilum-{digest(path.name)[:_PREFIX_HEX_DIGITS]}-"
