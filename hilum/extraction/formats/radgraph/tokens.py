"""RadGraph's text has a space around every full stop. Close those that end no sentence, as in "1 . 5 cm"."""

import re

from hilum.reports.parsing.sentence_ends import ABBREVIATIONS, Span
from hilum.words import WORD

_ABBREVIATED = "|".join(word for words in ABBREVIATIONS.values() for word in words)
_SPACED_ABBREVIATION = re.compile(rf"(?<!\S)(?:[a-z] \. [a-z]|{_ABBREVIATED}) \.(?!\S)", re.IGNORECASE)
# Not "rib 7 . 2 . No effusion", where the second number starts the next item of a list.
_SPACED_DECIMAL = re.compile(r"(?<!\S)(?:\S*x)?\d{1,3} \. (?!\d{1,2} [.)] [^\W\d_])\d+")
# A number below 1 is a decimal even there.
_SPACED_FRACTION = re.compile(r"(?<!\S)0 \. \d+")


def rejoined(text: str) -> tuple[str, list[Span]]:
    """The text as it would be written, and where each of its tokens now lies. Each part of a decimal spans all of it.

    >>> rejoined("A 1 . 5 cm mass .")
    ('A 1.5 cm mass .', [(0, 1), (2, 5), (2, 5), (2, 5), (6, 8), (9, 13), (14, 15)])
    """
    spaced = " ".join(text.split())
    inside_a_word: set[int] = set()
    for pattern in (_SPACED_ABBREVIATION, _SPACED_DECIMAL, _SPACED_FRACTION):
        for found in pattern.finditer(spaced):
            inside_a_word.update(range(*found.span()))

    joined = ""
    spans = []
    for token in re.finditer(r"\S+", spaced):
        if joined and token.start() - 1 not in inside_a_word:
            joined += " "
        spans.append((len(joined), len(joined) + len(token[0])))
        joined += token[0]
    word_at = {position: word.span() for word in WORD.finditer(joined) for position in range(*word.span())}
    return joined, [(word_at[start][0], word_at[end - 1][1]) for start, end in spans]
