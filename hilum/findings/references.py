"""Which earlier finding a word such as "it", "one" or "the tip" stands for."""

from collections.abc import Sequence

from hilum.extraction import Certainty
from hilum.findings.attributes import Attributes
from hilum.findings.finding import Finding
from hilum.findings.mention_concepts import MentionConcepts
from hilum.ontology import Ontology


class References:
    def __init__(self, ontology: Ontology, attributes: Attributes) -> None:
        self._ontology = ontology
        self._attributes = attributes

    def antecedent(
        self, pronoun: MentionConcepts, in_sentence: Sequence[Finding], before: Sequence[Finding]
    ) -> Finding | None:
        """The latest finding of its kind, of those earlier in its sentence and those of the sentence before."""
        if not pronoun.refers_to:
            return None
        near = self._of_its_kind(pronoun, in_sentence)
        far = self._of_its_kind(pronoun, before)
        candidates = [*_asserted(far), *_asserted(near)]
        if self._names_another(pronoun):
            # It may follow a denial: "the left effusion has gone, and the one on the right remains".
            candidates = _asserted(near) or _named(near) or _asserted(far) or self._on_the_other_side(pronoun, far)
        return candidates[-1] if candidates else None

    def is_same(self, pronoun: MentionConcepts, antecedent: Finding) -> bool:
        """Whether the word is the earlier finding itself, and not another one of its kind."""
        if self._names_another(pronoun):
            return False
        if self._attributes.have_flag(antecedent.link.disorders, "hasTip"):
            return True  # a tip lies away from where the device enters
        side = self._attributes.side(pronoun.context)
        return side in (None, antecedent.details.side) and not pronoun.has_site

    def _names_another(self, pronoun: MentionConcepts) -> bool:
        return self._attributes.have_flag(tuple(pronoun.heads), "namesAnother")

    def _of_its_kind(self, pronoun: MentionConcepts, findings: Sequence[Finding]) -> list[Finding]:
        return [finding for finding in findings if pronoun.refers_to & self._ontology.above(*finding.link.disorders)]

    def _on_the_other_side(self, pronoun: MentionConcepts, denied: list[Finding]) -> list[Finding]:
        """As in "No effusion on the right. Small one on the left." After a list of denials, it could be any."""
        sides = {self._attributes.side(pronoun.context), *(finding.details.side for finding in denied)}
        return _named(denied) if len(denied) == 1 and sides == {"left", "right"} else []


def _asserted(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.certainty is not Certainty.ABSENT]


def _named(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if not finding.link.is_vague]
