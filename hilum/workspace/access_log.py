"""Who exported or downloaded what, and whose access changed. It holds nothing about any patient."""

import getpass
import os
from pathlib import Path

import pandas as pd

from hilum.workspace.log import Log


class AccessLog:
    def __init__(self, path: Path) -> None:
        self._log = Log(path)

    def record(self, action: str, what: str, *, by: str | None = None) -> None:
        """`by` is a reviewer in the app. Without one, it is the user of this machine who runs the command."""
        with self._log.writing() as log:
            log.append(by or system_user(), action, through="app" if by else "command", what=what)

    def table(self) -> pd.DataFrame:
        """A row an entry, oldest first: at (UTC), who, through ("app" or "command"), action and what."""
        entries = self._log.entries()
        rows = [(entry.at, entry.who, entry.body["through"], entry.action, entry.body["what"]) for entry in entries]
        return pd.DataFrame(rows, columns=["at", "who", "through", "action", "what"], dtype=str)


def system_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may run as a number that has no name
        return f"user {os.getuid()}"
