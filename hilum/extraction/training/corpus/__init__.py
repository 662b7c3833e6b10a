"""The project's own sentences, model-written and model-labelled."""

from pathlib import Path
from typing import Literal

from hilum.extraction.formats.markup import read_markup
from hilum.extraction.records import Extraction


def read_corpus(part: Literal["train", "test"]) -> list[Extraction]:
    return [sentence for path in sorted(Path(__file__).with_name(part).glob("*.txt")) for sentence in read_markup(path)]


def read_plain() -> list[str]:
    """Sentences with no annotation, for distilling."""
    texts = (path.read_text(encoding="utf-8") for path in sorted(Path(__file__).with_name("plain").glob("*.txt")))
    return [line for text in texts for line in text.splitlines() if line and not line.startswith("#")]
