"""Words that are cut short with a full stop."""

from hilum.reports.parsing.sentence_ends import ABBREVIATIONS

_ALL = frozenset(word for words in ABBREVIATIONS.values() for word in words)


def without_abbreviation_stops(words: list[str]) -> list[str]:
    """Put a hyphen for the stop of each abbreviation, which an extractor would take for the end of a denial.

    >>> without_abbreviation_stops(["No", "def", ".", "effusion", "."])
    ['No', 'def', '-', 'effusion', '.']
    """
    if "." not in words[:-1]:
        return words
    changed = list(words)
    for position in range(1, len(words) - 1):
        if words[position] == "." and words[position - 1].lower() in _ALL:
            changed[position] = "-"
    return changed
