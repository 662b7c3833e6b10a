"""The embedded store links to an OpenSSL 3 that its wheels leave out. Find a copy, or say what to install."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path

from hilum.errors import StoreError

# What the store's library asks for, each with the name that python.org's Python gives the same file.
_WINDOWS_NAMES = {"libcrypto-3-x64.dll": "libcrypto-3.dll", "libssl-3-x64.dll": "libssl-3.dll"}
_LINUX_NAMES = ("libcrypto.so.3", "libssl.so.3")
_MACOS_NAMES = ("libcrypto.3.dylib", "libssl.3.dylib")
_VERSION_DIGITS = 16


@cache
def load_store_library() -> None:
    """Import the store's compiled library, whose own loader would hide why that failed."""
    if sys.platform == "win32":
        on_path = [Path(folder) for folder in os.get_exec_path()]
        cache_folder = Path(os.environ.get("LOCALAPPDATA", Path.home()), "hilum")
        for folder in windows_folders(Path(sys.base_prefix), on_path, cache_folder):
            os.add_dll_directory(str(folder))
    try:
        _import_library()
    except ImportError as error:
        advice = remedy(sys.platform, Path(sys.base_prefix))
        raise StoreError(f"The embedded graph store cannot be loaded: {error}. {advice}") from error


def _import_library() -> None:
    try:
        import_module("ladybug._lbug")
    except ImportError:
        # An older Linux has no OpenSSL 3, but conda's Python brings one. Once loaded, it is found by name.
        libraries = Path(sys.base_prefix, "lib")
        if not _holds(libraries, _LINUX_NAMES):
            raise
        for name in _LINUX_NAMES:
            ctypes.CDLL(str(libraries / name))
        import_module("ladybug._lbug")


def windows_folders(python: Path, on_path: list[Path], cache_folder: Path) -> list[Path]:
    """The folders in which Windows should look for OpenSSL. Python's copy is preferred to any other program's."""
    python_libraries = python / "DLLs"
    for folder in (python_libraries, python / "Library" / "bin"):
        if _holds(folder, _WINDOWS_NAMES.keys()):
            return [folder]
    if _holds(python_libraries, _WINDOWS_NAMES.values()):
        return [_copy_under_wanted_names(python_libraries, cache_folder), python_libraries]
    for folder in on_path:
        if folder.is_absolute() and _holds(folder, _WINDOWS_NAMES.keys()):
            return [folder]
    return []


def _copy_under_wanted_names(source: Path, cache_folder: Path) -> Path:
    # Named for its content, so that an upgrade of Python brings a fresh copy.
    version = sha256((source / "libssl-3.dll").read_bytes()).hexdigest()[:_VERSION_DIGITS]
    target = cache_folder / f"openssl-{version}"
    target.mkdir(parents=True, exist_ok=True)
    for wanted, present in _WINDOWS_NAMES.items():
        if not (target / wanted).exists():
            draft = shutil.copyfile(source / present, target / f"{wanted}.{os.getpid()}")
            draft.replace(target / wanted)
    return target


def remedy(platform: str, python: Path) -> str:
    """How to get OpenSSL 3 on a platform, given the folder in which Python is installed."""
    if platform == "win32":
        return (
            "It needs OpenSSL 3 (libssl-3-x64.dll). Install Python 3.11.5 or later from python.org, which has it, "
            "or put the `bin` folder of a 64-bit OpenSSL 3 on the PATH."
        )
    if platform != "darwin":
        return (
            "It needs OpenSSL 3 (libssl.so.3). Install the package libssl3 (Debian, Ubuntu) or openssl3-libs "
            "(EPEL for RHEL 8), or use conda-forge's Python, which has it."
        )
    homebrew = "It needs OpenSSL 3. Run `brew install openssl@3`"
    if _holds(python / "lib", _MACOS_NAMES):  # macOS takes another folder only as a process starts
        return f"{homebrew}, or use Python's copy: `export DYLD_FALLBACK_LIBRARY_PATH='{python / 'lib'}'`."
    return f"{homebrew}."


def _holds(folder: Path, names: Iterable[str]) -> bool:
    return all(os.path.isfile(folder / name) for name in names)  # noqa: PTH113 (it never raises)
