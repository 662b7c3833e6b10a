"""From a report's sentences to its findings: all that depends on more than one sentence."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from hilum.extraction import Certainty, Extraction
from hilum.findings.addenda import apply_addenda
from hilum.findings.finding import Finding
from hilum.findings.learnt_links import LearntLinks
from hilum.findings.mentions import Mention
from hilum.findings.recommendations import Recommendation, recommendations_in
from hilum.findings.sentence_findings import SentenceComposer
from hilum.findings.shared_impression import as_of_its_own_exam, attribute
from hilum.ontology import Concept, Kind, Linker
from hilum.reports.parsing import ADDENDUM, ParsedReport, Role, Sentence, Status

_SENTENCES_KEPT = 25_000


class ReportFindings(NamedTuple):
    status: Status
    findings: list[tuple[Sentence, Finding]]  # in order, each with the sentence that states it
    recommendations: Sequence[Recommendation] = ()
    before_addenda: Sequence[tuple[Sentence, Finding]] = ()  # the findings, with those that an addendum overrides


class _Composed(NamedTuple):
    """What a sentence gives by itself."""

    mentions: list[Mention]
    findings: tuple[Finding, ...]
    looks_back: bool  # then its findings depend on the sentence before


class ReportComposer:
    """Equal sentences are composed once, for as long as their extractions stay the same."""

    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._ontology = linker.ontology
        self._unclassified = linker.unclassified
        self._abnormality = self._ontology.concepts[Kind.DISORDER, "abnormality"]
        self.sentences = SentenceComposer(linker)
        self._learnt_links = LearntLinks(linker)
        self._composed = lru_cache(maxsize=_SENTENCES_KEPT)(self._compose_alone)

    def compose(self, report: ParsedReport, extractions: Mapping[str, Extraction]) -> ReportFindings:
        if report.status is not Status.READ:
            return ReportFindings(report.status, [])
        sentences = report.film_sentences
        before_addenda = self._in_context(sentences, extractions)
        undecided: list[Finding] = []
        if any(sentence.is_shared for sentence in sentences):
            before_addenda, undecided = attribute(
                before_addenda, self._of_other_exam(report, extractions), self._ontology
            )
        findings = before_addenda
        if any(sentence.section == ADDENDUM for sentence in sentences):
            findings = apply_addenda(findings, self._ontology)
        is_flagged = bool(undecided) or self._is_in_doubt(report, extractions, findings)
        findings = self._learnt_links.added_to(findings)  # last, so that no guess decides the status
        if is_flagged:
            return ReportFindings(Status.UNRECOGNISED, findings, (), before_addenda)
        recommendations = recommendations_in(report.sentences, extractions, findings, self._linker)
        return ReportFindings(Status.READ, findings, recommendations, before_addenda)

    def _in_context(
        self, sentences: Sequence[Sentence], extractions: Mapping[str, Extraction]
    ) -> list[tuple[Sentence, Finding]]:
        stated: list[tuple[Sentence, Finding]] = []
        latest: tuple[Finding, ...] = ()
        for sentence in sentences:
            alone = self._composed(extractions[sentence.text])
            if not alone.looks_back:
                latest = alone.findings
            else:
                continues_section = bool(stated) and stated[-1][0].section == sentence.section
                latest = self.sentences.findings(sentence.text, alone.mentions, latest if continues_section else ())
                for finding in latest:
                    stated = _with_reference_applied(stated, finding)
            stated += [(sentence, finding) for finding in latest]
        return stated

    def _of_other_exam(self, report: ParsedReport, extractions: Mapping[str, Extraction]) -> list[Finding]:
        sentences = [sentence for sentence in report.sentences if sentence.role is Role.OTHER_EXAM]
        its_own = {sentence.text: as_of_its_own_exam(extractions[sentence.text]) for sentence in sentences}
        return [finding for _, finding in self._in_context(sentences, its_own)]

    def _compose_alone(self, sentence: Extraction) -> _Composed:
        mentions = self.sentences.mentions(sentence)
        return _Composed(
            mentions, self.sentences.findings(sentence.text, mentions), self.sentences.looks_back(mentions)
        )

    def _is_in_doubt(
        self, report: ParsedReport, extractions: Mapping[str, Extraction], findings: list[tuple[Sentence, Finding]]
    ) -> bool:
        if all(finding.link.disorders == (self._unclassified,) for _, finding in findings):
            return True
        set_aside = [sentence for sentence in report.sentences if sentence.role is not Role.FILM]
        doubtful = [extractions[sentence.text] for sentence in set_aside if sentence.is_doubtful]
        advice = [sentence.text for sentence in report.sentences if sentence.role is Role.RECOMMENDATION]
        if advice and not self._any_abnormal(self._asserted(finding for _, finding in findings)):
            doubtful += [extractions[text] for text in advice if text in extractions]  # "CT for the nodule seen here"
        return bool(doubtful) and self._may_have_lost_a_finding(doubtful, findings)

    def _may_have_lost_a_finding(self, doubtful: list[Extraction], findings: list[tuple[Sentence, Finding]]) -> bool:
        """Whether text that was set aside without confidence asserts an abnormality that the rest does not."""
        set_aside = [finding for sentence in doubtful for finding in self._composed(sentence).findings]
        kept = self._asserted(finding for _, finding in findings)
        if self._any_abnormal(kept):  # then a mere "injury" or "abnormality" of some region adds nothing
            set_aside = [finding for finding in set_aside if not finding.link.is_vague or finding.link.modifiers]
        return self._any_abnormal(self._asserted(set_aside) - self._ontology.above(*kept))

    def _any_abnormal(self, disorders: set[Concept]) -> bool:
        return self._abnormality in self._ontology.above(*disorders)

    def _asserted(self, findings: Iterable[Finding]) -> set[Concept]:
        asserted = [finding for finding in findings if finding.certainty is not Certainty.ABSENT]
        return {disorder for finding in asserted for disorder in finding.link.disorders} - {self._unclassified}


def _with_reference_applied(stated: list[tuple[Sentence, Finding]], later: Finding) -> list[tuple[Sentence, Finding]]:
    """ "It has resolved" withdraws the finding that it refers to. With "It is moderate", both have all the details."""
    earlier = later.refers_to
    if not earlier:
        return stated
    if later.certainty is Certainty.ABSENT:
        return [(place, finding) for place, finding in stated if earlier not in (finding, finding.copy_of)]
    later.details = later.details.completed_by(earlier.details)
    chain = []  # "A nodule. It is 9 mm. It is new."
    while earlier:
        chain.append(earlier)
        earlier = earlier.refers_to
    return [
        (place, _completed(finding, later) if (finding.copy_of or finding) in chain else finding)
        for place, finding in stated
    ]


def _completed(finding: Finding, later: Finding) -> Finding:
    return replace(finding, details=finding.details.completed_by(later.details), copy_of=finding.copy_of or finding)
