"""A report's sentences, each with its place."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from hilum.extraction import split_sentences
from hilum.reports import Section

_OTHER_SPACE = re.compile(r"[^\S ]")


class Sentence(NamedTuple):
    text: str  # on one line, but as long as it is in the report
    start: int
    section: str


def sentence_spans(text: str, sections: Iterable[Section]) -> list[Section]:
    """Each sentence, as a stretch of its section."""
    return [Section(name, *span) for name, start, end in sections for span in split_sentences(text, start, end)]


def sentences_at(text: str, spans: Iterable[Section]) -> list[Sentence]:
    flat = text if text.isprintable() else _OTHER_SPACE.sub(" ", text)
    return [Sentence(flat[start:end], start, name) for name, start, end in spans]
