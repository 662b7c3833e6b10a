"""From whole reports to their findings: what depends on more than one sentence."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hilum.extraction import Certainty, Extraction, split_sentences
from hilum.labeling.findings import Finding, FindingReader
from hilum.labeling.mentions import Mention
from hilum.ontology import Kind, Linker
from hilum.reports import ADDENDUM, Section, title_of

_FOREIGN = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
_FOREIGN_DENIALS, _ENGLISH = frozenset(_FOREIGN["denials"]), frozenset(_FOREIGN["english"])
_TELLING_WORDS = _FOREIGN_DENIALS | _ENGLISH | frozenset(_FOREIGN["common"])
_SENTENCES_KEPT, _OTHER_SPACE = 25_000, re.compile(r"[^\S ]")
_CORRECTS = re.compile(r"(?i)\b(?:not|rather than|instead|should (?:read|be|say)|in fact|actually|correct\w*)\b")
_THE_REST = re.compile(r"(?i)\b(?:otherwise|elsewhere|remain(?:der|ing)|rest of|no (?:other|new|further|additional))\b")


class Status(StrEnum):
    READ = "read"
    EMPTY = "empty"
    UNRECOGNISED = "unrecognised"


class Sentence(NamedTuple):
    text: str  # on one line, but as long as it is in the report
    start: int
    section: str


class Stated(NamedTuple):
    """A finding, at its place in a report."""

    finding: Finding
    offset: int  # of its sentence
    section: str
    position: int  # among the findings of its sentence


class Reading(NamedTuple):
    status: Status
    findings: list[Stated]


def sentence_spans(text: str, sections: Iterable[Section]) -> list[Section]:
    """Each sentence, as a stretch of its section."""
    return [Section(name, *span) for name, start, end in sections for span in split_sentences(text, start, end)]


def sentences_at(text: str, spans: Iterable[Section]) -> list[Sentence]:
    flat = text if text.isprintable() else _OTHER_SPACE.sub(" ", text)
    return [Sentence(flat[start:end], start, name) for name, start, end in spans]


class _Linked(NamedTuple):
    mentions: list[Mention]
    findings: tuple[Finding, ...] | None  # None if they depend on the sentence before
    telling_words: frozenset[str]
    in_chest: bool
    outside_chest: bool


class ReportReader:
    """Links equal sentences once, for as long as their extractions stay the same."""

    def __init__(self, linker: Linker) -> None:
        self._linker, self._ontology = linker, linker.ontology
        self._outside = {
            own for own in self._ontology.concepts.values() if self._ontology.has_flag(own, "outsideChest")
        }
        self.findings = FindingReader(linker)
        self._link = lru_cache(maxsize=_SENTENCES_KEPT)(self._link_sentence)
        thorax = self._ontology.concepts[Kind.ANATOMY, "thorax"]
        self._of_chest = {part for part in self._ontology.of_kind(Kind.ANATOMY) if thorax in self._ontology.above(part)}
        self._of_chest |= {
            disorder
            for disorder in self._ontology.of_kind(Kind.DISORDER)
            if (homes := self._ontology.homes(disorder)) and self._of_chest.issuperset(homes)
        }

    def read(self, text: str, sentences: Sequence[Sentence], extractions: Mapping[str, Extraction]) -> Reading:
        if not sentences:
            return Reading(Status.EMPTY, [])
        linked = [self._link(extractions[sentence.text]) for sentence in sentences]
        if self._is_foreign(linked) or self._is_other_body_part(text, linked):
            return Reading(Status.UNRECOGNISED, [])
        stated: list[Stated] = []
        found: tuple[Finding, ...] = ()
        for sentence, own in zip(sentences, linked, strict=True):
            if own.findings is None:
                before = found if stated and stated[-1].section == sentence.section else ()
                found = self.findings.read(sentence.text, own.mentions, before)
                for withdrawn in (finding.withdraws for finding in found if finding.certainty is Certainty.ABSENT):
                    stated = [earlier for earlier in stated if earlier.finding is not withdrawn]
            else:
                found = own.findings
            stated += [Stated(finding, sentence.start, sentence.section, n) for n, finding in enumerate(found)]
        if any(sentence.section == ADDENDUM for sentence in sentences):
            stated = self._amended(stated)
        known = any(own.finding.meaning.link.disorders != (self._linker.unclassified,) for own in stated)
        return Reading(Status.READ if known else Status.UNRECOGNISED, stated)

    def _link_sentence(self, sentence: Extraction) -> _Linked:
        mentions, scan = self.findings.mentions(sentence), self._linker.lexicon.scan(sentence.text)
        named = [concept for term in scan.terms for concept in term.concepts]
        return _Linked(
            mentions,
            None if self.findings.looks_back(mentions) else self.findings.read(sentence.text, mentions),
            _TELLING_WORDS.intersection(map(str.lower, scan.words)),
            not self._of_chest.isdisjoint(named),
            not self._outside.isdisjoint(named),
        )

    @staticmethod
    def _is_foreign(linked: list[_Linked]) -> bool:
        words = {word for own in linked for word in own.telling_words}
        return len(words & _ENGLISH) < 2 and (len(words - _ENGLISH) >= 3 or not words.isdisjoint(_FOREIGN_DENIALS))

    def _is_other_body_part(self, text: str, linked: list[_Linked]) -> bool:
        if any(own.in_chest for own in linked):
            return False
        title = {concept for term in self._linker.lexicon.concepts_in(title_of(text)) for concept in term}
        outside = any(own.outside_chest for own in linked) or not self._outside.isdisjoint(title)
        return outside and self._of_chest.isdisjoint(title)

    def _amended(self, stated: list[Stated]) -> list[Stated]:
        """An addendum overrides what came before it, for the findings that it mentions."""
        addenda = [own for own in stated if own.section == ADDENDUM]
        return [
            own
            for own in stated
            if not any(
                (own.section != ADDENDUM or own.offset < later.offset) and self._overrides(later.finding, own.finding)
                for later in addenda
            )
        ]

    def _overrides(self, later: Finding, earlier: Finding) -> bool:
        other_side = later.meaning.side in ("left", "right") and earlier.meaning.side not in (None, later.meaning.side)
        corrects_side = other_side and later.certainty is not Certainty.ABSENT and _CORRECTS.search(later.sentence)
        if (other_side or later.certainty is earlier.certainty) and not corrects_side:
            return False
        if later.certainty is Certainty.ABSENT and _THE_REST.search(later.sentence):  # "no other fracture"
            return False
        if later.meaning.link.is_vague:  # "the heart is normal" withdraws cardiomegaly, but "otherwise normal" nothing
            homes = {site for disorder in earlier.meaning.link.disorders for site in self._ontology.homes(disorder)}
            if not later.meaning.link.plain or homes.isdisjoint(later.meaning.link.stated_sites):
                return False
        return not self._ontology.above(*earlier.meaning.link.disorders).isdisjoint(later.meaning.link.disorders)
