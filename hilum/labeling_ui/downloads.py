"""The datasets that the app has exported, and each as a zip file that is made while it is sent."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

from hilum.api.workspace import Workspace
from hilum.datasets.dataset import MANIFEST, is_dataset
from hilum.errors import InputError, reason_of

DATASHEET = "datasheet.html"
ZIP = "dataset.zip"

_CHUNK_BYTES = 1 << 20
_LARGE_FILE_BYTES = 1 << 30  # safely below what a zip file can hold without its 64-bit fields


def exported_datasets(workspace: Workspace) -> list[Path]:
    """The newest first."""
    datasets = [path for path in workspace.storage.folder.datasets.glob("[!.]*") if is_dataset(path)]
    return sorted(datasets, key=lambda path: path.stat().st_mtime, reverse=True)


def dataset_named(workspace: Workspace, name: str) -> Path:
    for dataset in exported_datasets(workspace):
        if dataset.name == name:
            return dataset
    raise InputError("There is no such dataset. Choose one on the Export page.")


def check_not_blind(workspace: Workspace, reviewer: str) -> None:
    tasks = workspace.review.blind_in(reviewer)
    if tasks:
        raise InputError(f"A dataset holds labels that you must not see yet, so first finish the task {tasks[0]}.")


def zip_chunks(dataset: Path) -> Iterator[bytes]:
    """Only a chunk is in memory at a time, and nothing is written to disk."""
    pipe = _Pipe()
    try:
        version = (dataset / MANIFEST).stat().st_mtime_ns
        with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for path in sorted(path for path in dataset.rglob("*") if path.is_file()):
                name = path.relative_to(dataset.parent).as_posix()
                is_large = path.stat().st_size > _LARGE_FILE_BYTES
                with path.open("rb") as source, archive.open(name, "w", force_zip64=is_large) as member:
                    while chunk := source.read(_CHUNK_BYTES):
                        member.write(chunk)
                        yield pipe.take()
        if (dataset / MANIFEST).stat().st_mtime_ns != version:
            raise InputError(f"{dataset.name} was replaced during its download. Download it again.")
    except OSError as error:
        raise InputError(f"{dataset.name} cannot be read ({reason_of(error)}). Export it again.") from error
    yield pipe.take()


class _Pipe(io.RawIOBase):
    """It cannot seek, so `zipfile` never goes back to what has been taken."""

    def __init__(self) -> None:
        self._written: list[bytes] = []

    def write(self, content: bytes) -> int:  # type: ignore[override]
        self._written.append(bytes(content))
        return len(content)

    def take(self) -> bytes:
        written, self._written = self._written, []
        return b"".join(written)
