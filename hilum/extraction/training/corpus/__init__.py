"""The project's own sentences, model-written and model-labelled."""

from pathlib import Path
from typing import Literal

from hilum.extraction.formats.markup import read_markup
from hilum.extraction.records import Extraction

__all__ = ["read_corpus", "read_plain"]


def read_corpus(part: Literal["train", "refine", "test"]) -> list[Extraction]:
    """The annotated sentences. Those of "refine" join the others only in the second stage of training."""
    sentences = []
    for path in _files_of(part):
        sentences += read_markup(path)
    return sentences


def read_plain() -> list[str]:
    """Sentences with no annotation, for distilling."""
    sentences = []
    for path in _files_of("plain"):
        lines = path.read_text(encoding="utf-8").splitlines()
        sentences += [line for line in lines if line and not line.startswith("#")]
    return sentences


def _files_of(part: str) -> list[Path]:
    return sorted(Path(__file__).with_name(part).glob("*.txt"))
