"""The one definition of a word, shared by the terms, the markup and both extractors."""

import re

WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|_+|\S")
SILENT = frozenset("-‐‑–'’")  # "air-fluid level" is "air fluid level"


def spell(word: str) -> str:
    """A word in lower case and American spelling, with every number alike.

    >>> [spell(word) for word in ("Oedema", "haemothorax", "12")]
    ['edema', 'hemothorax', '0']
    """
    return "0" if word[0].isdigit() else re.sub(r"[ao]e(?=\w\w)", "e", word.lower())


def spelling(phrase: str) -> tuple[str, ...]:
    return tuple(spell(word) for word in WORD.findall(phrase) if word not in SILENT)
