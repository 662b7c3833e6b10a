"""The names that users give to what a workspace keeps."""

import re
from collections.abc import Container

from hilum.errors import InputError

_NAME = re.compile(r"\w[\w .-]{0,59}")
_FOLDER_NAME = re.compile(r"\w[\w-]{0,60}")


def check_name(name: str, kind: str, taken: Container[str] = (), *, is_folder: bool = False) -> None:
    """`kind` says what is being named, as in "task"."""
    if not name.strip():
        raise InputError(f"The {kind} has no name. Give it one.")
    if name in taken:
        raise InputError(f"The name '{name}' is taken. Give the {kind} another.")
    if not (_FOLDER_NAME if is_folder else _NAME).fullmatch(name):
        allowed = "letters, digits, _ and -" if is_folder else "letters, digits, spaces, _, . and -"
        raise InputError(f"'{name}' cannot be the name of a {kind}. Use up to 60 {allowed}.")
