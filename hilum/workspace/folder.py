"""The layout of a workspace: where each file lies, the lock, and the one record of which batches count."""

import json
import logging
import os
import re
import shlex
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import filelock
import pandas as pd

from hilum.errors import InputError, reason_of
from hilum.files import read_text, replacing
from hilum.files.permissions import is_protected, make_file, make_folder, protect
from hilum.files.scratch_folders import deleted_if_killed, scratch_folder
from hilum.workspace.database import revision_of_database
from hilum.workspace.inventory import Inventory, WatchedFile
from hilum.workspace.kept_model import check_kept_model
from hilum.workspace.settings import FORMAT, Settings
from hilum.workspace.tables import read_table_file, revision_of_table, write_table_file

_TEMPLATE = Path(__file__).with_name("template")
_SECONDS_BEFORE_SAYING_SO = 2


def new_id() -> str:
    return uuid.uuid4().hex[:16]


@dataclass(frozen=True, slots=True, kw_only=True)
class State:
    """Replacing this one small file commits a change. Any file that it does not lead to is a leftover."""

    format: int = FORMAT
    id: str = field(default_factory=new_id)  # not in the settings, or a git clone could pass for this workspace
    extractor: str = "bert"
    model: str | None = None  # the digest of the workspace's copy of the model, once it has read a report
    parser: str | None = None  # the digest of the parser that read all of the reports, if one did
    batches: list[str] = field(default_factory=list)
    revision: int = field(default=1, compare=False)  # for the inventory


class Folder:
    def __init__(self, path: Path, finish_removal: Callable[["Folder"], None] | None = None) -> None:
        """`finish_removal` is called under the lock, whenever a removal turns out to have been interrupted."""
        self._finish_removal = finish_removal
        self.path = path.resolve()
        self.settings_file = self.path / "hilum.toml"
        self.ontology = self.path / "ontology"
        self.labels = self.path / "labels"
        self.data = self.path / "data"
        self.batches = self.data / "batches"
        self.models = self.data / "models"
        self.index = self.data / "index"
        self.unfinished = self.data / "unfinished"  # the batches of an add that does not count yet
        self.datasets = self.data / "datasets"  # those that the pages export
        self.finetuned = self.data / "finetuned"
        self.decision_log = self.data / "decisions.sqlite"
        self.removal_log = self.data / "removals.sqlite"
        self.unfinished_removal = self.data / "removing.json"
        self.inventory = Inventory(self.data)
        self._state_file = self.data / "state.json"

    def exists(self) -> bool:
        with _explaining_file_errors(self.path):
            return self.settings_file.is_file()

    def has_foreign_data(self) -> bool:
        return any(path != self._state_file and path.stem != self.inventory.path.stem for path in self.data.glob("*"))

    def create(self, settings: Settings, state: State) -> None:
        with _explaining_file_errors(self.path):
            make_folder(self.data)
            for source in (*_TEMPLATE.glob("ontology/**/*.*"), *_TEMPLATE.glob("labels/**/*.*")):
                target = self.path / source.relative_to(_TEMPLATE)
                if not target.exists():
                    make_folder(target.parent)
                    make_file(target)
                    shutil.copyfile(source, target)
            with (self.path / ".gitignore").open("a", encoding="utf-8") as ignored:
                if ignored.tell():
                    ignored.write("\n")
                ignored.write(read_text(_TEMPLATE / "gitignore"))
        self.commit(state)
        settings.write(self.settings_file)

    def protect_data(self) -> None:
        """Close the data to other users, if an earlier release or a copy left it open."""
        with _explaining_file_errors(self.path):
            if not self.data.exists() or is_protected(self.data):
                return
            protect(self.data.resolve())
            if os.name == "posix" and not is_protected(self.data):
                logging.getLogger("hilum").warning(
                    "Other users of this machine can read %s. Its owner should run: chmod -R go= %s",
                    self.data,
                    shlex.quote(str(self.data)),
                )

    @contextmanager
    def uploading(self) -> Iterator[Path]:
        """A folder for files that are about to be added. It is not in the machine's temporary folder."""
        with _explaining_file_errors(self.path):
            make_folder(self.unfinished)
            with scratch_folder(self.unfinished) as folder, deleted_if_killed(folder):
                yield folder

    def settings(self) -> Settings:
        with _explaining_file_errors(self.path):
            return Settings.read(self.settings_file)

    def mark_format(self) -> None:
        """Say in the settings that the data is of this hilum's format, and keep the rest as it was written."""
        settings = re.sub(r"(?m)^(\s*format\s*=\s*)\d+", rf"\g<1>{FORMAT}", read_text(self.settings_file))
        with replacing(self.settings_file) as draft:
            draft.write_text(settings, encoding="utf-8", newline="")

    def state(self) -> State:
        watched = WatchedFile(self._state_file)
        if not self._state_file.exists() and not any(self.batches.glob("*")):  # as in a git clone
            watched.check(0)
            return State()
        try:
            state = State(**{"format": 1, **json.loads(self._state_file.read_bytes())})
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                f"{self._state_file} cannot be read ({reason_of(error)}). "
                "Restore it from a backup; the reports are intact."
            ) from error
        watched.check(state.revision)
        return state

    def commit(self, state: State) -> None:
        watched = WatchedFile(self._state_file)
        state = replace(state, revision=max(state.revision, watched.expected) + 1)
        with replacing(self._state_file) as draft:
            draft.write_text(json.dumps(asdict(state), indent=2) + "\n", encoding="utf-8")
        watched.record(state.revision)

    def check_inventory(self) -> None:
        """Stop if a log or a table has lost anything, and record those that are not yet recorded."""
        expected = self.inventory.revisions()
        paths = sorted({*self.data.glob("*"), *(self.data / name for name in expected)})
        found = {path.name: revision_of_database(path) for path in paths if path.suffix == ".sqlite"}
        found |= {path.name: revision_of_table(path) for path in paths if path.suffix == ".parquet"}
        self.inventory.check(found, expected)
        with _explaining_file_errors(self.path):
            self.inventory.record(found)

    def model_of(self, state: State) -> Path | None:
        if not state.model:
            return None
        check_kept_model(self.models / state.model)
        return self.models / state.model

    def read_table(self, name: str, columns: list[str]) -> pd.DataFrame:
        """One of the small tables beside the batches, which is empty until it is first written."""
        table = read_table_file(self.data / f"{name}.parquet")
        return pd.DataFrame(columns=columns, dtype=str) if table is None else table

    def tables(self) -> dict[str, pd.DataFrame]:
        """All of them, by name."""
        return {path.stem: self.read_table(path.stem, []) for path in sorted(self.data.glob("*.parquet"))}

    def write_table(self, name: str, table: pd.DataFrame) -> None:
        write_table_file(self.data / f"{name}.parquet", table)

    def table_version(self, name: str) -> int:
        """Changes whenever that table does."""
        path = self.data / f"{name}.parquet"
        return path.stat().st_mtime_ns if path.exists() else 0

    @contextmanager
    def locked(self) -> Iterator[State]:
        """Keep other processes from changing the workspace. The system frees the lock of one that is killed."""
        with _explaining_file_errors(self.path):
            for folder in (self.batches, self.models, self.index, self.unfinished, self.datasets):
                make_folder(folder)
            make_file(self.data / "lock")
            lock = filelock.FileLock(self.data / "lock")
            try:
                lock.acquire(timeout=_SECONDS_BEFORE_SAYING_SO)
            except filelock.Timeout:
                logging.getLogger("hilum").warning("Waiting for another hilum command in this workspace…")
                lock.acquire()
            try:
                if not self._state_file.exists():
                    self.commit(self.state())
                if self._finish_removal and self.unfinished_removal.exists():
                    self._finish_removal(self)
                yield self.state()
            finally:
                lock.release()


def delete_all_but(folder: Path, keep: set[str]) -> None:
    """Delete what no longer counts. Call it under the lock."""
    for path in folder.iterdir():
        if path.name in keep:
            continue
        with suppress(OSError):  # Windows keeps a file that is being read; a later call takes it
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


@contextmanager
def _explaining_file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path} cannot be used: {error.strerror or error}. Check its free space and permissions."
        ) from error
