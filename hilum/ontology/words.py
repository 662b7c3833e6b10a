"""One spelling for each word of a term."""

import re

from hilum.words import WORD

# A number, a run of letters, a run of underscores, or any other single mark.
SILENT = frozenset("-‐‑–'’")  # "air-fluid level" is "air fluid level"
_BRITISH_VOWELS = re.compile(r"[ao]e(?=\w\w)")


def spell(word: str) -> str:
    """A word in lower case and American spelling, with every number alike.

    >>> [spell(word) for word in ("Oedema", "haemothorax", "12")]
    ['edema', 'hemothorax', '0']
    """
    if word[0].isdigit():
        return "0"
    return _BRITISH_VOWELS.sub("e", word.lower())


def spelling(phrase: str) -> tuple[str, ...]:
    """The words of a phrase as `spell` gives them, without hyphens and apostrophes."""
    return tuple(spell(word) for word in WORD.findall(phrase) if word not in SILENT)
