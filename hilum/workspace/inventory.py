"""What a workspace should have, so that a file which is lost, emptied or put back from an older copy is noticed.

Each file that changes holds a revision, which only grows. It is recorded after the change, so a kill between the two
raises no alarm. For the same reason, ask what is recorded before reading the file.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import filelock

from hilum.errors import InputError, reason_of
from hilum.files import replacing
from hilum.files.permissions import make_file

_FORMAT = 1


class Inventory:
    def __init__(self, data: Path) -> None:
        self.path = data / "inventory.json"

    def revisions(self) -> dict[str, int]:
        """By the name of a file in the data folder."""
        try:
            saved = json.loads(self.path.read_bytes())
            return {name: int(revision) for name, revision in saved["revisions"].items()}
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{self.path} cannot be read ({reason_of(error)}). "
                "Restore it from a backup, or delete it, and hilum records the files as they are now."
            ) from error

    def record(self, revisions: Mapping[str, int]) -> None:
        if not _newer(revisions, self.revisions()):
            return
        with self.locked():
            recorded = self.revisions()
            content = {"format": _FORMAT, "revisions": recorded | _newer(revisions, recorded)}
            with replacing(self.path) as draft:
                draft.write_text(json.dumps(content, indent=2, sort_keys=True) + "\n", encoding="utf-8")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A lock of its own, since reviewers write to the logs while an add holds the workspace's."""
        lock_file = self.path.with_suffix(".lock")
        make_file(lock_file)
        with filelock.FileLock(lock_file):
            yield

    def check(self, found: Mapping[str, int], expected: Mapping[str, int]) -> None:
        """Stop if any of the files that were looked at is behind its record. One that is missing has revision 0."""
        behind = [name for name, revision in found.items() if revision < expected.get(name, 0)]
        if behind:
            faults = [f"{self.path.with_name(name)} is {_fault(found[name])}" for name in behind]
            raise InputError(
                f"{', and '.join(faults)}. Going on would lose work, so hilum has stopped. Restore it from a backup. "
                f"To accept the loss of what no backup holds, delete {self.path}."
            )


class WatchedFile:
    """One file of the inventory. Make this before reading the file."""

    def __init__(self, path: Path) -> None:
        self._name = path.name
        self._inventory = Inventory(path.parent)
        self.expected = self._inventory.revisions().get(self._name, 0)

    def check(self, revision: int) -> None:
        self._inventory.check({self._name: revision}, {self._name: self.expected})

    def record(self, revision: int) -> None:
        if revision > self.expected:
            self._inventory.record({self._name: revision})


def _newer(revisions: Mapping[str, int], recorded: Mapping[str, int]) -> dict[str, int]:
    return {name: revision for name, revision in revisions.items() if revision > recorded.get(name, 0)}


def _fault(revision: int) -> str:
    return "older than the one that this workspace last wrote" if revision else "missing or empty"
