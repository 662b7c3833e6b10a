"""From a report's sentences to its findings: all that depends on more than one sentence."""

import tomllib
from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hilum.extraction import Certainty, Extraction
from hilum.findings.addenda import apply_addenda
from hilum.findings.finding import Finding
from hilum.findings.mentions import Mention
from hilum.findings.sentence_findings import SentenceComposer
from hilum.findings.sentences import Sentence
from hilum.ontology import Kind, Linker
from hilum.reports import ADDENDUM, title_of

_LANGUAGES = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
_FOREIGN_DENIALS = frozenset(_LANGUAGES["denials"])
_ENGLISH = frozenset(_LANGUAGES["english"])
_TELLING_WORDS = _FOREIGN_DENIALS | _ENGLISH | frozenset(_LANGUAGES["common"])
_SENTENCES_KEPT = 25_000


class Status(StrEnum):
    READ = "read"
    EMPTY = "empty"
    UNRECOGNISED = "unrecognised"


class ReportFindings(NamedTuple):
    status: Status
    findings: list[tuple[Sentence, Finding]]  # in order, each with the sentence that states it


class _Composed(NamedTuple):
    """What a sentence gives by itself."""

    mentions: list[Mention]
    findings: tuple[Finding, ...] | None  # None if they depend on the sentence before
    telling_words: frozenset[str]
    in_chest: bool
    outside_chest: bool


class ReportComposer:
    """Equal sentences are composed once, for as long as their extractions stay the same."""

    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._ontology = linker.ontology
        self.sentences = SentenceComposer(linker)
        self._composed = lru_cache(maxsize=_SENTENCES_KEPT)(self._compose_alone)
        concepts = self._ontology.concepts.values()
        self._outside = {concept for concept in concepts if self._ontology.has_flag(concept, "outsideChest")}
        thorax = self._ontology.concepts[Kind.ANATOMY, "thorax"]
        self._of_chest = {part for part in self._ontology.of_kind(Kind.ANATOMY) if thorax in self._ontology.above(part)}
        for disorder in self._ontology.of_kind(Kind.DISORDER):
            homes = self._ontology.homes(disorder)
            if homes and self._of_chest.issuperset(homes):
                self._of_chest.add(disorder)

    def compose(
        self, text: str, sentences: Sequence[Sentence], extractions: Mapping[str, Extraction]
    ) -> ReportFindings:
        if not sentences:
            return ReportFindings(Status.EMPTY, [])
        composed = [self._composed(extractions[sentence.text]) for sentence in sentences]
        if self._is_foreign(composed) or self._is_other_body_part(text, composed):
            return ReportFindings(Status.UNRECOGNISED, [])
        findings = self._in_context(sentences, composed)
        if any(sentence.section == ADDENDUM for sentence in sentences):
            findings = apply_addenda(findings, self._ontology)
        is_recognised = any(finding.link.disorders != (self._linker.unclassified,) for _, finding in findings)
        return ReportFindings(Status.READ if is_recognised else Status.UNRECOGNISED, findings)

    def _in_context(self, sentences: Sequence[Sentence], composed: list[_Composed]) -> list[tuple[Sentence, Finding]]:
        stated: list[tuple[Sentence, Finding]] = []
        latest: tuple[Finding, ...] = ()
        for sentence, alone in zip(sentences, composed, strict=True):
            if alone.findings is not None:
                latest = alone.findings
            else:
                continues_section = bool(stated) and stated[-1][0].section == sentence.section
                latest = self.sentences.findings(sentence.text, alone.mentions, latest if continues_section else ())
                withdrawn = [finding.refers_to for finding in latest if finding.certainty is Certainty.ABSENT]
                stated = [(place, finding) for place, finding in stated if finding not in withdrawn]
            stated += [(sentence, finding) for finding in latest]
        return stated

    def _compose_alone(self, sentence: Extraction) -> _Composed:
        mentions = self.sentences.mentions(sentence)
        scan = self._linker.lexicon.scan(sentence.text)
        named = [concept for term in scan.terms for concept in term.concepts]
        return _Composed(
            mentions,
            None if self.sentences.looks_back(mentions) else self.sentences.findings(sentence.text, mentions),
            _TELLING_WORDS.intersection(map(str.lower, scan.words)),
            not self._of_chest.isdisjoint(named),
            not self._outside.isdisjoint(named),
        )

    @staticmethod
    def _is_foreign(composed: list[_Composed]) -> bool:
        words = {word for sentence in composed for word in sentence.telling_words}
        return len(words & _ENGLISH) < 2 and (len(words - _ENGLISH) >= 3 or not words.isdisjoint(_FOREIGN_DENIALS))

    def _is_other_body_part(self, text: str, composed: list[_Composed]) -> bool:
        if any(sentence.in_chest for sentence in composed):
            return False
        title = {concept for term in self._linker.lexicon.concepts_in(title_of(text)) for concept in term}
        outside = any(sentence.outside_chest for sentence in composed) or not self._outside.isdisjoint(title)
        return outside and self._of_chest.isdisjoint(title)
