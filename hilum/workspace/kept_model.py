"""The workspace's copy of the model, so that no upgrade changes how its reports are read. Its name is its digest."""

import shutil
from functools import lru_cache
from pathlib import Path

from hilum.errors import InputError
from hilum.extraction.bert.model_files import files_of, model_digest
from hilum.files import replacing


def keep_model(models: Path, model: Path) -> str:
    """Copy a model into the folder of models, unless a sound copy is there. Returns its digest."""
    copy = models / model_digest(model)
    if not _is_intact(copy):
        with replacing(copy) as draft:
            draft.mkdir()
            for path in files_of(model):
                shutil.copyfile(path, draft / path.name)
    return copy.name


def check_kept_model(copy: Path) -> None:
    """A network with a few wrong bytes still loads, and gives other cells."""
    if not _is_intact(copy):
        raise InputError(
            f"The model in {copy} is missing or damaged: its model.onnx or another of its files has changed. "
            "Restore it from a backup, or run `hilum reread`, with --model if it was one of your own."
        )


def _is_intact(copy: Path) -> bool:
    statuses = [path.stat() for path in sorted(copy.glob("*"))]
    return _digest_of(copy, tuple((status.st_size, status.st_ctime_ns) for status in statuses)) == copy.name


@lru_cache(maxsize=8)
def _digest_of(copy: Path, stamps: tuple[tuple[int, int], ...]) -> str | None:
    """The `stamps` are for the cache: the files are read again only if they have been touched."""
    try:
        return model_digest(copy)
    except InputError:
        return None
