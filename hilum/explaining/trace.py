"""What the pipeline made of one report, with the findings that later text withdrew."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from hilum.extraction import Certainty, Extraction
from hilum.findings import Finding
from hilum.findings.addenda import apply_addenda
from hilum.labeling import Labeler
from hilum.labeling.tables import finding_tables
from hilum.reports.parsing import ADDENDUM, ParsedReport, Sentence


class TracedFinding(NamedTuple):
    """A finding has either an id or a sentence that withdrew it."""

    finding: Finding
    id: str | None = None
    withdrawn_by: Sentence | None = None


class Trace:
    def __init__(
        self, report_id: str, parsed: ParsedReport, extractions: Mapping[str, Extraction], labeler: Labeler
    ) -> None:
        self.report_id = report_id
        self.parsed = parsed
        self.extractions = extractions
        self.linker = labeler.linker
        self.sentence_composer = labeler.composer.sentences
        (self.composed,) = labeler.compose([parsed], extractions)
        self.tables = finding_tables([report_id], [self.composed])
        self._findings: dict[Sentence, list[TracedFinding]] = defaultdict(list)
        finding_ids = self.tables["Finding"]["id"].to_pylist()
        for (sentence, finding), finding_id in zip(self.composed.findings, finding_ids, strict=True):
            self._findings[sentence].append(TracedFinding(finding, id=finding_id))
        self._add_overridden()
        self._add_resolved()

    def findings_of(self, sentence: Sentence) -> list[TracedFinding]:
        """From left to right, whether they stand or were withdrawn."""
        return sorted(self._findings.get(sentence, ()), key=lambda traced: traced.finding.mention.start)

    def _add_overridden(self) -> None:
        """Add the findings that an addendum overrides, each with the first sentence that does so by itself."""
        standing = set(self.composed.findings)
        amendments = [(place, later) for place, later in self.composed.before_addenda if place.section == ADDENDUM]
        for stated in self.composed.before_addenda:
            if stated in standing:
                continue
            sentence, finding = stated
            for place, later in amendments:
                if stated not in apply_addenda([stated, (place, later)], self.linker.ontology):
                    self._findings[sentence].append(TracedFinding(finding, withdrawn_by=place))
                    break

    def _add_resolved(self) -> None:
        """Add the findings that a sentence such as "It has resolved." refers to."""
        for place, later in self.composed.before_addenda:
            earlier = later.refers_to
            if not earlier or later.certainty is not Certainty.ABSENT:
                continue
            for sentence in self.parsed.film_sentences:
                states_it = sentence.text == earlier.sentence and sentence.start < place.start
                if states_it and not self._has(sentence, earlier):
                    self._findings[sentence].append(TracedFinding(earlier, withdrawn_by=place))

    def _has(self, sentence: Sentence, finding: Finding) -> bool:
        known = [traced.finding for traced in self.findings_of(sentence)]
        return any(other.mention == finding.mention and other.link == finding.link for other in known)
