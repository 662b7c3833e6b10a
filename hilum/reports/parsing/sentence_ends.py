"""Cut a line of plain text into sentences at its full stops."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from hilum.words import MAX_WORDS, WORD

Span = tuple[int, int]

_FILE = tomllib.loads(Path(__file__).with_name("abbreviations.toml").read_text(encoding="utf-8"))
ABBREVIATIONS: dict[str, list[str]] = {place: words.split() for place, words in _FILE.items()}

_MOST_CHARACTERS = 1_000  # of a sentence, however few its words
_MEANS_FRACTURE = r"\#\ (?i:of|in|at|through|involving|noted|seen)\b"  # "# of the left clavicle"
_LIST_MARK = rf"(?!{_MEANS_FRACTURE})(?:\(?\d{{1,2}}[.)](?!\d)|\(?[a-h]\)|[-*•·–>#]{{1,3}}(?!\d))"
_LEADING_MARKS = re.compile(rf"(?:[ .,;:]{{0,9}}{_LIST_MARK})?(?:[ ,;:]|\.(?!\d))*")
_NOT_ABBREVIATED = "".join(
    [rf"(?<!\b(?i:{word})\.)" for word in ABBREVIATIONS["inside"]]
    + [rf"(?!(?<=\b(?i:{word})\.)\ (?!no\b)[a-z])" for word in ABBREVIATIONS["anywhere"]]
)
# "?" is a hedge, and "Effusion? No" is one sentence. Each choice starts with its mark, which is quick to find.
_SENTENCE_END = re.compile(
    rf"""[.!。\ ](?:
        (?<=[.!])(?=[.!)\]"'”’]{{0,6}}\ ){_NOT_ABBREVIATED}
            (?:(?<![\ .][A-Za-z]\.)|(?=\ (?i:No|The|There)\b))[.!)\]"'”’]*
        | (?<=。)
        | (?<=[A-Za-z]{{3}}\.)(?=[A-Za-z]{{2}}) | (?<=[a-z]\.)(?=[A-Z]|\d\.\ )  # no space after the stop
        | (?<=\ )(?=\d)(?:(?=\d\)\ ) | (?<=[.;]\ )(?=\d{{1,2}}[.)]\ ?[^\W\d_]))  # a list inside a line
    )""",
    re.VERBOSE,
)
_LETTER = re.compile(r"[^\W\d_]")


def split_sentences(text: str, start: int, end: int) -> Iterator[Span]:
    """Where each sentence of `text[start:end]` starts and ends.

    >>> list(split_sentences("1. A 3.5 cm mass. 2. No focal consolidation", 0, 43))
    [(3, 17), (21, 43)]
    """
    for stop in _SENTENCE_END.finditer(text, start, end):
        yield from _trimmed(text, start, stop.end())
        start = stop.end()
    yield from _trimmed(text, start, end)


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    """The sentence without its list mark, in parts if it is very long, or nothing if it has no word."""
    marks = _LEADING_MARKS.match(text, start, end)
    start = marks.end() if marks else start
    sentence = text[start:end].rstrip()
    if not _LETTER.search(sentence):
        return
    if len(sentence) <= MAX_WORDS or (len(sentence) <= _MOST_CHARACTERS and len(WORD.findall(sentence)) <= MAX_WORDS):
        yield start, start + len(sentence)
        return
    for part_start, part_end in _in_parts(sentence):
        yield start + part_start, start + min(part_end, part_start + _MOST_CHARACTERS)


def _in_parts(sentence: str) -> Iterator[Span]:
    words = list(WORD.finditer(sentence))
    first = 0
    while len(words) - first > MAX_WORDS:
        window = range(first + MAX_WORDS // 2, first + MAX_WORDS + 1)
        stop = max(window, key=lambda position: (_ease_of_cut(words[position - 1][0], words[position][0]), position))
        yield words[first].start(), words[stop - 1].end()
        first = stop
    yield words[first].start(), len(sentence)


def _ease_of_cut(before: str, after: str) -> int:
    """A cut before "no" or "there" parts no cue from its finding."""
    if before == ";" or after.lower() in ("no", "there", "but") or after.istitle():
        return 2
    return 1 if before == "," else 0
