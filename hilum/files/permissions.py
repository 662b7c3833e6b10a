"""What hilum writes is patient data, so it is its owner's alone, unless it is written in a group's folder.

A group's folder has the setgid bit and is closed to everyone else, as after `chmod 2770` or `chmod 2750`.
"""

import stat
from contextlib import suppress
from pathlib import Path

_READ_AND_WRITE = 0o666


def make_folder(path: Path) -> None:
    """Make a folder, and any that are missing above it. One that exists is left as it is."""
    if not path.is_dir():
        make_folder(path.absolute().parent)
        path.mkdir(mode=stat.S_IRWXU, exist_ok=True)
        protect(path)


def make_file(path: Path) -> None:
    """Make an empty file, for a library that would make it readable by all. One that exists is left as it is."""
    if not path.exists():
        path.touch(mode=stat.S_IRUSR | stat.S_IWUSR)
        protect(path)


def protect(path: Path) -> None:
    """Give a file, or a folder with all that it holds, the permissions that its place calls for."""
    _set_modes(path, _mode_of_folders_in(path.parent))


def is_protected(folder: Path) -> bool:
    """Whether a folder is its owner's alone, or a group's."""
    return _is_a_groups(folder) or not folder.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)


def _is_a_groups(folder: Path) -> bool:
    mode = folder.stat().st_mode
    return bool(mode & stat.S_ISGID) and not mode & stat.S_IRWXO


def _mode_of_folders_in(folder: Path) -> int:
    if _is_a_groups(folder):
        return stat.S_ISGID | stat.S_IRWXU | (folder.stat().st_mode & stat.S_IRWXG)
    return stat.S_IRWXU


def _set_modes(path: Path, folder_mode: int) -> None:
    """A folder comes after its contents, so that one which is protected is so throughout."""
    if path.is_symlink():
        return
    with suppress(OSError):  # deleted meanwhile, another user's, or on a disk with no modes
        if not path.is_dir():
            path.chmod(folder_mode & _READ_AND_WRITE)
            return
        for entry in path.iterdir():
            _set_modes(entry, folder_mode)
        path.chmod(folder_mode)
