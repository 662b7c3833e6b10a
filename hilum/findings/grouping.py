"""Which of a feature's phrases are said of one place: "large on the right, and small on the left"."""

import re
from typing import NamedTuple

from hilum.ontology import size_in_mm

_PARTS_A_LIST = re.compile(r"(?i)[,;(/&]|\b(?:and|or|with|but|while|whereas|plus|as well as)\b")
_JOINS_ITEMS = re.compile(r"(?i)\s*(?:,|,? ?(?:and|&))\s*(?:(?:in|on|at) )?(?:the )?")
_RESPECTIVELY = re.compile(r"(?i)\brespectively\b")

Phrases = tuple[str, ...]


class PlacedPhrase(NamedTuple):
    start: int  # characters into the sentence
    end: int
    words: str


def grouped(phrases: list[PlacedPhrase], text: str) -> tuple[Phrases, ...]:
    """The phrases of a sentence, cut at commas and at words such as "and", or paired off by "respectively"."""
    if len(phrases) > 1 and _RESPECTIVELY.search(text):
        return _paired_off(phrases, text) or _cut_at_commas(phrases, text)
    return _cut_at_commas(phrases, text)


def _cut_at_commas(phrases: list[PlacedPhrase], text: str) -> tuple[Phrases, ...]:
    groups: list[Phrases] = []
    previous_end = 0
    for start, end, words in phrases:
        gap = text[previous_end:start]
        is_size_in_brackets = gap.strip() == "(" and size_in_mm(words)
        if groups and (is_size_in_brackets or not _PARTS_A_LIST.search(gap)):
            groups[-1] += (words,)
        else:
            groups.append((words,))
        previous_end = end
    return tuple(groups)


def _paired_off(phrases: list[PlacedPhrase], text: str) -> tuple[Phrases, ...]:
    """The first items of the lists together, then the second. None, unless two lists are equally long."""
    lists: list[list[str]] = []
    previous_end = 0
    for start, end, words in phrases:
        if lists and _JOINS_ITEMS.fullmatch(text, previous_end, start):
            lists[-1].append(words)
        else:
            lists.append([words])
        previous_end = end
    length = max(map(len, lists))
    parallel = [items for items in lists if len(items) == length]
    if length < 2 or len(parallel) < 2:
        return ()
    said_of_all = [words for items in lists if len(items) < length for words in items]
    return tuple((*items, *said_of_all) for items in zip(*parallel, strict=True))
