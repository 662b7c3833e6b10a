"""The words that a retrieved sentence may hold. vocabulary.toml has the lists."""

import tomllib
from pathlib import Path

from Stemmer import Stemmer

from hilum.ontology.words import spelling

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

Stems = frozenset[str]


def stems(text: str) -> Stems:
    """
    >>> stems("Enlarged hearts") == stems("heart enlargement")
    True
    """
    words = spelling(text.lower().replace("within normal limits", "normal"))  # but no part of that phrase alone
    return frozenset(Stemmer("english").stemWords(words))  # a stemmer cannot be shared between threads


GENERAL = stems(_LISTS["general"])
HEDGING = stems(_LISTS["hedging"])
DENYING = stems(_LISTS["denying"])
BESIDE_A_DENIAL = stems(_LISTS["beside_a_denial"])
