"""Temporary folders for patient data, which go even if the process is killed."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hilum.files.permissions import protect

# Its input ends when the process that started it dies, however that happens. Only a line calls the deletion off.
_WATCHER = "import shutil, sys; sys.stdin.readline() or shutil.rmtree(sys.argv[1], ignore_errors=True)"


@contextmanager
def scratch_folder(parent: Path, prefix: str = "tmp") -> Iterator[Path]:
    """A protected folder that is deleted after the block."""
    with tempfile.TemporaryDirectory(dir=parent, prefix=prefix) as name:
        protect(Path(name))
        yield Path(name)


@contextmanager
def deleted_if_killed(folder: Path) -> Iterator[None]:
    """Start a small process that deletes the folder if this one dies inside the block."""
    command = [sys.executable, "-I", "-S", "-c", _WATCHER, str(folder.resolve())]
    # In a session of its own, it outlives a signal to this process's whole group.
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as watcher:
        try:
            yield
        finally:
            watcher.communicate(b"\n")
