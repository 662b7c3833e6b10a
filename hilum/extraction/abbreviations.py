"""Words that are cut short with a full stop."""

import tomllib
from pathlib import Path

_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
ABBREVIATIONS: dict[str, list[str]] = {place: words.split() for place, words in _FILE.items()}
_ALL = frozenset(word for words in ABBREVIATIONS.values() for word in words)


def without_their_stops(words: list[str]) -> list[str]:
    """With a hyphen for each such stop, which an extractor would take for the end of a denial.

    >>> without_their_stops(["No", "def", ".", "effusion", "."])
    ['No', 'def', '-', 'effusion', '.']
    """
    if "." not in words[:-1]:
        return words
    return [
        "-" if word == "." and 0 < n < len(words) - 1 and words[n - 1].lower() in _ALL else word
        for n, word in enumerate(words)
    ]
