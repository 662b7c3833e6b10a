"""Tell a phrase that a radiologist can judge from a scrap that the extractor took for a finding."""

import re
from enum import Enum, auto
from functools import cache
from pathlib import Path

from hilum.findings.learnt_links import is_unknown
from hilum.ontology import Kind, Linker
from hilum.ontology.phrases import Phrase
from hilum.ontology.vectors import shipped_vectors

STOP_WORDS = frozenset(Path(__file__).with_name("stop_words.txt").read_text(encoding="utf-8").split())

# Nouns that name nothing by themselves, though a term may end in one, as "volume loss" does.
_VAGUE_WORDS = frozenset(Path(__file__).with_name("vague_words.txt").read_text(encoding="utf-8").split())
_REDACTION = r"(?:x{3,}|_{2,}|\[\*\*|\*\*\])"
_WHOLE_WORDS = re.compile(r"[^\W\d_].*[^\W\d_]")
_ADJECTIVE = re.compile(r"(?:ed|al|ar|ic|ous|ive|ory|ary|(?<!m)ent|oid|ile|ble|que|like)$")
_OTHER_ADJECTIVES = frozenset(
    "big coarse deep dense flat full high large long low mild narrow severe short small thick thin wide".split()  # noqa: SIM905
)
_ADVERB = re.compile(r"(?<!ega)(?<!oma)ly$")  # but not cardiomegaly or an anomaly


class Shape(Enum):
    FRAGMENT = auto()  # such as "dual-", "loss of", "surgical", or "enlarged" with no site
    WEAK = auto()  # an adjective at a site, or words that end in a vague noun; a rare one is usually a slip
    EVERYDAY = auto()  # a noun that may or may not be a finding
    TERM = auto()  # a noun that only a doctor would write


def shape_of(phrase: Phrase, linker: Linker) -> Shape:
    words = phrase.bare.split()
    is_broken = not _WHOLE_WORDS.fullmatch(phrase.bare) or not STOP_WORDS.isdisjoint([words[0], words[-1]])
    if is_broken or _ADVERB.search(words[-1]) or (len(words) == 1 and _is_vague(words[0])):
        return Shape.FRAGMENT
    heads, others = linker.read(phrase.bare, ())
    is_known = not is_unknown(linker, phrase.bare)
    if is_known and not heads and all(each.kind is Kind.ANATOMY or each in linker.sides for each in others):
        return Shape.FRAGMENT
    is_adjective = bool(_ADJECTIVE.search(words[-1])) or words[-1] in _OTHER_ADJECTIVES
    if not phrase.organ and (is_adjective or (heads and len(words) == 1)):
        return Shape.FRAGMENT
    if is_adjective or _is_vague(words[-1]):
        return Shape.WEAK
    return Shape.EVERYDAY if is_known or _everyday_words().issuperset(words) else Shape.TERM


def is_cut_short(feature: str, sentence: str) -> bool:
    """Whether the word that it describes, or that completes it, was blanked out when the report was de-identified.

    >>> is_cut_short("pacing", "The pacing XXXX is unchanged."), is_cut_short("effusion", "XXXX effusion.")
    (True, False)
    """
    return bool(re.search(rf"{re.escape(feature)}[\s-]+{_REDACTION}", sentence, re.IGNORECASE))


def _is_vague(word: str) -> bool:
    return word in _VAGUE_WORDS or word.removesuffix("s") in _VAGUE_WORDS


@cache
def _everyday_words() -> frozenset[str]:
    """Those that the linker's pretrained encoder knows."""
    return frozenset(shipped_vectors().meanings.words)
