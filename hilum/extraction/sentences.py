"""Split a section into sentences: first at the line breaks that end one, then at the full stops."""

import re
from collections.abc import Iterator
from itertools import pairwise

from hilum.extraction.abbreviations import ABBREVIATIONS
from hilum.ontology import WORD

MAX_WORDS = 80  # a longer sentence is read in parts, so that each fits the model's window

Span = tuple[int, int]

_LIST_MARK = r"(?:\(?\d{1,2}[.)](?!\d)|\(?[a-h]\)|[-*•·–>]+(?!\d))"
_STARTS_ITEM = re.compile(rf"{_LIST_MARK}|[^\W\d_][\w /()-]{{0,30}}(?::|\?\s|\s[-–=]\s)")
_LEADING_MARKS = re.compile(rf"(?:[\s.,;:]*{_LIST_MARK})?(?:[\s,;:]|\.(?!\d))*")
_NOT_ABBREVIATED = "".join(
    [rf"(?<!\b(?i:{word})\.)" for word in ABBREVIATIONS["inside"]]
    + [rf"(?!(?<=\b(?i:{word})\.)\s+(?!no\b)[a-z])" for word in ABBREVIATIONS["anywhere"]]
)
# "?" is a hedge, and "Effusion? No" is one sentence. Each choice starts with its mark, which is quick to find.
_SENTENCE_END = re.compile(
    rf"""[.!。\s](?:
        (?<=[.!])(?=[.!)\]"'”’]*\s){_NOT_ABBREVIATED}(?:(?<![\s.][A-Za-z]\.)|(?=\s+(?:No|The|There)\b))[.!)\]"'”’]*
        | (?<=。)
        | (?<=[A-Za-z]{{3}}\.)(?=[A-Za-z]{{2}}) | (?<=[a-z]\.)(?=[A-Z]|\d\.\s)  # no space after the stop
        | (?<=\s)(?=\d)(?:(?=\d\)\s) | (?<=[.;]\s)(?=\d{{1,2}}[.)]\s?[^\W\d_]))  # a list inside a line
    )""",
    re.VERBOSE,
)
_LETTER = re.compile(r"[^\W\d_]")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
# A line that ends with one of these, or comes before one of those, is not finished.
_DANGLING = re.compile(
    r"(?i)(?:[,:/(-]|\b(?:a|an|the|of|or|and|nor|not|is|are|be|been|has|have|was|in|at|to|for|with|without|on|from|by"
    r"|any|may|could|cannot|versus|possible|focal|pleural|pulmonary|acute|large|definite|new|evidence)|(?<![:?=-]\s)"
    r"(?<![:?=-])\bno)$"
)
_CONTINUING = re.compile(r"(?i)(?:or|and|nor|of|is|are|has|have|was|were|cannot|seen|identified|noted|which)\b")
_WRAP_WIDTH = 55
# "No evidence of:" governs the bullets under it.
_LEADS_INTO_LIST = re.compile(r"(?i)\b(?:of|for|no|without|following|includes?)\s*:$")


def split_sentences(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """Where each sentence of `text[start:end]` starts and ends.

    >>> split_sentences("1. A 3.5 cm mass. 2. No focal\\n consolidation")
    [(3, 17), (21, 44)]
    """
    return [(start + first, start + stop) for first, stop in _split(text[start:end])]


def _split(text: str) -> Iterator[Span]:
    for start, end in _paragraphs(text) if "\n" in text or "\r" in text else [(0, len(text))]:
        for stop in _SENTENCE_END.finditer(text, start, end):
            yield from _trimmed(text, start, stop.end())
            start = stop.end()
        yield from _trimmed(text, start, end)


def _paragraphs(text: str) -> Iterator[Span]:
    """Runs of lines that are joined by hard wraps."""
    lines = list(_LINE.finditer(text))
    start = lines[0].start() if lines else 0
    in_list = False
    for line, following in pairwise(lines):
        in_list = (in_list or bool(_LEADS_INTO_LIST.search(line[0][-20:]))) and following[0][0] in "-*•·–"
        gap = text[line.end() : following.start()]
        if max(gap.count("\n"), gap.count("\r")) > 1 or not (in_list or _wraps(line[0], following[0])):
            yield start, line.end()
            start = following.start()
    if lines:
        yield start, lines[-1].end()


def _wraps(line: str, following: str) -> bool:
    if _STARTS_ITEM.match(following):
        return False
    if _DANGLING.search(line[-20:]) or _CONTINUING.match(following):
        return True
    if re.match(r"[A-Z][a-z]|No\b|NO\b|A\s", following):
        return False
    lower_case_after_capital = following[0].islower() and not line.islower()
    return len(line) >= _WRAP_WIDTH or lower_case_after_capital or (following.endswith(".") and ":" not in line)


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    """The sentence without its list mark, in parts if it is very long, or nothing if it has no word."""
    marks = _LEADING_MARKS.match(text, start, end)
    start = marks.end() if marks else start
    sentence = text[start:end].rstrip()
    if not _LETTER.search(sentence):
        return
    words = (
        list(WORD.finditer(sentence)) if len(sentence) > MAX_WORDS and len(WORD.findall(sentence)) > MAX_WORDS else []
    )
    first = 0
    while len(words) - first > MAX_WORDS:
        window = range(first + MAX_WORDS // 2, first + MAX_WORDS + 1)
        stop = max(window, key=lambda position: (_ease_of_cut(words[position - 1][0], words[position][0]), position))
        yield start + words[first].start(), start + words[stop - 1].end()
        first = stop
    yield start + (words[first].start() if first else 0), start + len(sentence)


def _ease_of_cut(before: str, after: str) -> int:
    """A cut before "no" or "there" parts no cue from its finding."""
    if before == ";" or after.lower() in ("no", "there", "but") or after.istitle():
        return 2
    return int(before == ",")
