"""Tell a phrase that a radiologist can judge from a scrap that the extractor took for a finding."""

import re
from enum import Enum, auto
from functools import cache
from pathlib import Path

from hilum.findings.learnt_links import is_unknown
from hilum.ontology import Linker
from hilum.ontology.phrases import Phrase
from hilum.ontology.vectors import shipped_vectors

STOP_WORDS = frozenset(Path(__file__).with_name("stop_words.txt").read_text(encoding="utf-8").split())

_WHOLE_WORDS = re.compile(r"[^\W\d_].+[^\W\d_]")
_ADJECTIVE = re.compile(r"(?:ed|al|ar|ic|ous|ive|ory|ary|ent|oid|ile|ble|que|like)$")
_ADVERB = re.compile(r"(?<!ega)(?<!oma)ly$")  # but not cardiomegaly or an anomaly


class Shape(Enum):
    FRAGMENT = auto()  # such as "dual-", "loss of", "surgical", or "enlarged" with no site
    DOUBTFUL = auto()  # an everyday word, or an adjective at a site, which may or may not be a finding
    TERM = auto()  # a noun that only a doctor would write


def shape_of(phrase: Phrase, linker: Linker) -> Shape:
    words = phrase.bare.split()
    if not _WHOLE_WORDS.fullmatch(phrase.bare) or not STOP_WORDS.isdisjoint([words[0], words[-1]]):
        return Shape.FRAGMENT
    heads, _ = linker.read(phrase.bare, ())
    if heads:  # a known word that forms nothing by itself, or nothing here
        return Shape.DOUBTFUL if phrase.organ else Shape.FRAGMENT
    if not is_unknown(linker, phrase.bare) or _ADVERB.search(words[-1]):
        return Shape.FRAGMENT
    if _ADJECTIVE.search(words[-1]):
        return Shape.DOUBTFUL if phrase.organ else Shape.FRAGMENT
    return Shape.DOUBTFUL if _everyday_words().issuperset(words) else Shape.TERM


@cache
def _everyday_words() -> frozenset[str]:
    """Those that the linker's pretrained encoder knows."""
    return frozenset(shipped_vectors().meanings.words)
