"""Writes that are whole or nothing: a draft is written first, and then moved into place."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hilum.errors import InputError
from hilum.files.digests import digest
from hilum.files.permissions import protect
from hilum.files.scratch_folders import deleted_if_killed, scratch_folder

_DRAFT = ".hilum-"
_PREFIX_HEX_DIGITS = 8


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft's path, for a file or a folder. The draft takes the place of `path` if the block succeeds.

    What is new is protected as `permissions.py` says. A file that is replaced keeps its permissions.
    """
    try:
        with scratch_folder(path.parent, _draft_prefix(path)) as folder:
            draft = folder / path.name
            yield draft
            protect(draft)
            _move_into_place(draft, path)
    except OSError as error:
        reason = error.strerror or error
        raise InputError(f"{path} was not written: {reason}. Free some space, or choose another place.") from error


@contextmanager
def replacing_without_trace(path: Path) -> Iterator[Path]:
    """As `replacing`, for a long write of patient data outside a workspace. A killed process leaves no draft."""
    sweep_drafts(path)  # as after a power cut
    with replacing(path) as draft, deleted_if_killed(draft.parent):
        yield draft


def sweep_drafts(path: Path) -> None:
    """Delete what a killed process left of its draft for this path."""
    for leftover in path.parent.glob(f"{_draft_prefix(path)}*"):
        shutil.rmtree(leftover, ignore_errors=True)


def drafts_in(folder: Path) -> list[Path]:
    """Of any path, whether their processes are alive or not."""
    return list(folder.glob(f"{_DRAFT}*"))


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
    return f"{_DRAFT}{digest(path.name)[:_PREFIX_HEX_DIGITS]}-"
