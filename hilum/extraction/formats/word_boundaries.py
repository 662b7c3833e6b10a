"""The rule that every format shares: an entity covers whole words."""

from hilum.words import WORD


class WordBoundaries:
    """Where the words of a text start and end, in characters."""

    def __init__(self, text: str) -> None:
        words = list(WORD.finditer(text))
        self._starts = {word.start() for word in words}
        self._ends = {word.end() for word in words}

    def covers_whole_words(self, start: int, end: int) -> bool:
        return start in self._starts and end in self._ends
