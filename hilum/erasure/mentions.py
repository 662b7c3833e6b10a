"""The ids of what is being removed, where they stand in a text about something else."""

import re
from collections.abc import Iterable, Iterator

import pandas as pd

from hilum.workspace.folder import Folder

REMOVED = "[removed]"
_SHORTEST_ID = 5  # characters; a shorter one is more likely a size, a year or a word
_TOKEN = re.compile(r"[^\W_]+")


class IdFinder:
    """An id is found as whole words, in either case and with any punctuation between them.

    >>> IdFinder(["AB-0012", "7"]).masked("See ab 0012, not AB-00123, at 7 mm.")
    'See [removed], not AB-00123, at 7 mm.'
    """

    def __init__(self, ids: Iterable[str]) -> None:
        self._ids = {_tokens(given) for given in ids if len(given) >= _SHORTEST_ID} - {()}
        self._last_tokens = {tokens[-1] for tokens in self._ids}  # since many ids may start alike
        self._lengths = sorted({len(tokens) for tokens in self._ids}, reverse=True)

    def is_in(self, text: str) -> bool:
        return any(self._spans(text))

    def masked(self, text: str) -> str:
        for start, end in reversed(list(self._spans(text))):
            text = text[:start] + REMOVED + text[end:]
        return text

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        if self._last_tokens.isdisjoint(_TOKEN.findall(text.lower())):
            return
        words = list(_TOKEN.finditer(text))
        tokens = tuple(word[0].lower() for word in words)
        first = 0
        while first < len(tokens):
            runs = (tokens[first : first + length] for length in self._lengths)
            found = next((run for run in runs if run in self._ids), ())
            if found:
                yield words[first].start(), words[first + len(found) - 1].end()
            first += len(found) or 1


def reports_mentioning(finder: IdFinder, reports: pd.DataFrame) -> list[str]:
    """In their text or details. Their own ids are others', however alike."""
    mentions = pd.Series(False, reports.index)
    for _, column in reports.drop(columns=["report_id", "patient_id"]).items():
        mentions |= column.isin([value for value in column.unique() if finder.is_in(value)])
    return reports["report_id"][mentions].tolist()


def own_files_mentioning(finder: IdFinder, folder: Folder) -> list[str]:
    """Among the site's labels and terms, which hilum does not edit."""
    files = [path for path in (*folder.labels.glob("*/*"), *folder.ontology.glob("*.ttl")) if path.is_file()]
    return sorted(str(path) for path in files if finder.is_in(f"{path.name} {path.read_text('utf-8', 'replace')}"))


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(token.lower() for token in _TOKEN.findall(text))
