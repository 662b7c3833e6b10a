"""Findings that their sentence explains away."""

from collections.abc import Mapping

from hilum.extraction import Certainty
from hilum.findings.attributes import Attributes
from hilum.findings.finding import Finding, weaker
from hilum.ontology import Kind, Linker


class Mimics:
    def __init__(self, linker: Linker, attributes: Attributes) -> None:
        self._linker = linker
        self._attributes = attributes
        self._lung_abnormality = linker.ontology.concepts[Kind.DISORDER, "lung_abnormality"]

    def explain_away(self, by_mention: Mapping[int, list[Finding]]) -> None:
        """A density that is a nipple shadow becomes absent, and one that may be becomes uncertain."""
        suggested = [
            finding for findings in by_mention.values() for finding in findings if finding.mention.suggested_by
        ]
        explanations = [(finding, finding.certainty) for finding in suggested]  # as stated, before any is weakened
        for explanation, certainty in explanations:
            if certainty is Certainty.ABSENT:
                continue
            at_most = Certainty.ABSENT if certainty is Certainty.PRESENT else Certainty.UNCERTAIN
            for position in explanation.mention.suggested_by:
                for sign in by_mention[position]:
                    if self._explains(explanation, sign):
                        sign.certainty = weaker(sign.certainty, at_most)

    def _explains(self, explanation: Finding, sign: Finding) -> bool:
        """A mimic explains anything away. A hernia explains a density in the lung, and not the collapse beside it."""
        have_flag = self._attributes.have_flag
        if have_flag(explanation.link.disorders, "explainsAway"):
            return True
        heads, _ = self._linker.read(sign.mention.feature, ())
        is_shadow = any("isShadow" in head.flags for head in heads)
        is_in_lung = self._lung_abnormality in self._linker.ontology.above(*sign.link.disorders)
        return is_shadow and is_in_lung and have_flag(explanation.link.disorders, "explainsShadow")
