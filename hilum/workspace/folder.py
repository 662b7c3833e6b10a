"""A workspace's files: where each lies, the settings, and the one record of which batches count."""

import json
import logging
import os
import shutil
import tomllib
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

import filelock
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from hilum.errors import InputError, reason_of
from hilum.files import read_text, replacing
from hilum.ontology import SHIPPED

FORMAT = 1
EMBEDDED = "embedded"
_QUORUM = 2  # how many reviewers must agree
_SETTINGS = "hilum.toml"
_TEMPLATE = Path(__file__).with_name("template")


def new_id() -> str:
    return uuid.uuid4().hex[:16]


@dataclass(frozen=True, slots=True, kw_only=True)
class State:
    """Replacing this one small file commits a change. Any file that it does not lead to is a leftover."""

    id: str = field(default_factory=new_id)  # not in the settings, or a git clone could pass for this workspace
    extractor: str = "bert"
    model: str | None = None  # the digest of the workspace's copy of the model, once it has read a report
    batches: list[str] = field(default_factory=list)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.ontology, self.labels, self.data = (self.path / name for name in ("ontology", "labels", "data"))
        self.batches, self.models, self.index = (self.data / name for name in ("batches", "models", "index"))
        self.unfinished = self.data / "unfinished"  # the batches of an add that does not count yet
        self.datasets = self.data / "datasets"  # those that the pages export

    def exists(self) -> bool:
        return (self.path / _SETTINGS).is_file()

    def create(self, graph: str, state: State) -> None:
        with _writing(self.path):
            self.data.mkdir(parents=True, exist_ok=True)
            for name in ("ontology", "labels"):
                for source in (own for own in (_TEMPLATE / name).rglob("*") if own.is_file()):
                    if not (target := self.path / source.relative_to(_TEMPLATE)).exists():
                        target.parent.mkdir(parents=True, exist_ok=True)
                        shutil.copyfile(source, target)
            with (self.path / ".gitignore").open("a", encoding="utf-8") as ignored:
                ignored.write("\n" * bool(ignored.tell()) + read_text(_TEMPLATE / "gitignore"))
        self.commit(state)
        self.set_graph(graph)

    @property
    def ontology_folders(self) -> list[Path]:
        return [SHIPPED, self.ontology]

    @property
    def graph(self) -> str:
        return self._settings()[0]

    @property
    def quorum(self) -> int:
        return self._settings()[1]

    def _settings(self) -> tuple[str, int]:
        path = self.path / _SETTINGS
        if not self.exists():
            raise InputError(
                f"{self.path} is not a workspace. Name one with -w DIR, or make one with `hilum init DIR`."
            )
        try:
            settings = tomllib.loads(read_text(path))
            version, graph, quorum = settings["format"], str(settings["graph"]), int(settings.get("quorum", _QUORUM))
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f'{path} is damaged. It needs two lines: format = {FORMAT} and graph = "embedded".'
            ) from error
        if version != FORMAT:
            raise InputError(
                f"{self.path} is a workspace of format {version}; this hilum reads {FORMAT}. Upgrade hilum."
            )
        return graph, quorum

    def set_graph(self, graph: str) -> None:
        quorum = self.quorum if self.exists() else _QUORUM
        with replacing(self.path / _SETTINGS) as draft:
            draft.write_text(f"format = {FORMAT}\ngraph = {json.dumps(graph)}\nquorum = {quorum}\n", encoding="utf-8")

    def state(self) -> State:
        path = self.data / "state.json"
        if not path.exists() and not any(self.batches.glob("*")):  # as in a git clone
            return State()
        try:
            return State(**json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                f"{path} cannot be read ({reason_of(error)}). Restore it from a backup; the reports are intact."
            ) from error

    def commit(self, state: State) -> None:
        with replacing(self.data / "state.json") as draft:
            draft.write_text(json.dumps(asdict(state), indent=2) + "\n", encoding="utf-8")

    def read_table(self, name: str, columns: list[str]) -> pd.DataFrame:
        """One of the small tables beside the batches, which is empty until it is first written."""
        path = self.data / f"{name}.parquet"
        return read_parquet(path).to_pandas() if path.exists() else pd.DataFrame(columns=columns, dtype=str)

    def stamp(self, name: str) -> int:
        """Changes whenever that table does."""
        path = self.data / f"{name}.parquet"
        return path.stat().st_mtime_ns if path.exists() else 0

    def write_table(self, name: str, table: pd.DataFrame) -> None:
        with replacing(self.data / f"{name}.parquet") as draft:
            table.to_parquet(draft, index=False, write_page_checksum=True)

    def model_of(self, state: State) -> Path | None:
        return self.models / state.model if state.model else None

    @contextmanager
    def locked(self) -> Iterator[State]:
        """Keep other processes from changing the workspace. The system frees the lock of one that is killed."""
        with _writing(self.path):
            for folder in (self.batches, self.models, self.index, self.unfinished):
                folder.mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(self.data / "lock")
            try:
                lock.acquire(timeout=2)
            except filelock.Timeout:
                logging.getLogger("hilum").warning("Waiting for another hilum command in this workspace…")
                lock.acquire()
        try:
            if not (self.data / "state.json").exists():
                self.commit(self.state())
            with _writing(self.path):
                yield self.state()
        finally:
            lock.release()

    def sweep(self, folder: Path, keep: set[str]) -> None:
        """Delete what no longer counts. Call it under the lock."""
        for path in (path for path in folder.iterdir() if path.name not in keep):
            try:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            except OSError:  # Windows keeps a file that is being read; the next sweep takes it
                continue


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path} cannot be used: {error.strerror or error}. Check its free space and permissions."
        ) from error


def as_parquet(table: pa.Table) -> bytes:
    content = pa.BufferOutputStream()
    pq.write_table(table, content, compression="zstd", write_page_checksum=True)
    return bytes(content.getvalue())


def write_files(path: Path, files: Mapping[str, bytes]) -> None:
    """A folder that appears whole, or not at all."""
    with replacing(path) as draft:
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            with (draft / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())


def read_parquet(path: Path, without: Iterable[str] = ()) -> pa.Table:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            return file.read([name for name in file.schema_arrow.names if name not in without])
    except MemoryError:  # Arrow's is an ArrowException too, and no sign of damage
        raise
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path} is missing or damaged ({reason_of(error)}). Restore it from a backup.") from error
