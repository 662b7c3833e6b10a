"""Retrieved captions (Zhang et al., 2023): what the rules would say, in a site's own sentences.

A sentence is never edited, so it cannot be broken. It is used only if it says just what a rule's sentence does.
"""

import re
from collections.abc import Iterable
from functools import cache

from hilum.captioning.claims import read_claims
from hilum.captioning.codes import UNCERTAIN, Cell, Code, without_details
from hilum.captioning.rules import Rules
from hilum.captioning.training_reports import TrainingReports
from hilum.captioning.vocabulary import BESIDE_A_DENIAL, DENYING, GENERAL, HEDGING, Stems, stems
from hilum.captioning.wording import has_side_slot
from hilum.labeling import Labeler, LabelSet

_NAMES_ALTERNATIVES = re.compile(r"/|\bor\b")


class Retrieval:
    """Writes the drafts of some `codes`. They are given first, so that all their sentences are labelled at once."""

    def __init__(
        self, training: TrainingReports, rules: Rules, labeler: Labeler, label_set: LabelSet, codes: Iterable[Code]
    ) -> None:
        self._rules = rules
        self._typical = cache(training.typical_sentences)
        self._stems = {text: stems(text) for text in training.common_sentences()}
        self._finding_candidates = cache(self._in_words_of_cell)
        self._normal_candidates = cache(self._in_words_of_denials)
        texts = set()
        for code in codes:
            texts.update(self._normal_candidates(*rules.normal_sentences(code)))
            for cell in rules.findings(code):
                texts.update(self._finding_candidates(cell))
        self._claims = read_claims(labeler, label_set, sorted(texts))

    def caption(self, code: Code) -> str:
        """The sentences of the most typical report with these labels are preferred, and then the commonest."""
        typical = self._typical(without_details(code))
        findings = [self._finding_sentence(cell, typical) for cell in self._rules.findings(code)]
        return self._rules.joined(findings + self._normal_sentences(code, typical))

    def _finding_sentence(self, cell: Cell, typical: list[str]) -> str:
        fitting = (text for text in _preferring(typical, self._finding_candidates(cell)) if self._states(text, cell))
        return next(fitting, self._rules.sentence(cell))

    def _states(self, text: str, cell: Cell) -> bool:
        claims = self._claims[text]
        of_rule = self._rules.claims_of(cell)
        return (
            claims.asserted_cells == of_rule.asserted_cells
            and claims.asserted_disorders == of_rule.asserted_disorders
            and claims.sides_and_grades == ((cell.side, cell.grade),)
            and not claims.denied_disorders
        )

    def _normal_sentences(self, code: Code, typical: list[str]) -> list[str]:
        """A retrieved sentence replaces each rule's sentence that it touches on, so that nothing is denied twice."""
        unsaid = {text: self._rules.claims[text].denied_disorders for text in self._rules.normal_sentences(code)}
        texts = []
        for text in _preferring(typical, self._normal_candidates(*unsaid)):
            denied = self._claims[text].denied_disorders
            deniable = frozenset[str]().union(*unsaid.values())
            if denied and denied <= deniable and not self._claims[text].asserted_disorders:
                texts.append(text)
                unsaid = {rule: own for rule, own in unsaid.items() if own.isdisjoint(denied)}
        return [*texts, *unsaid]

    def _in_words_of_cell(self, cell: Cell) -> list[str]:
        """Where the side is not known, the rule's sentence stands, since it has a blank for it.

        So does one that allows for the other disorders of its label, as no report would.
        """
        phrase = self._rules.phrases[cell.column]
        if (has_side_slot(phrase) and not cell.side) or _NAMES_ALTERNATIVES.search(phrase):
            return []
        allowed = GENERAL | stems(f"{self._rules.sentence(cell)} {cell.side}")
        return self._in_words(allowed | HEDGING if cell.value == UNCERTAIN else allowed)

    def _in_words_of_denials(self, *denials: str) -> list[str]:
        allowed = GENERAL | DENYING | BESIDE_A_DENIAL | stems(" ".join(denials))
        return [text for text in self._in_words(allowed) if self._stems[text] & DENYING]

    def _in_words(self, allowed: Stems) -> list[str]:
        return [text for text, own in self._stems.items() if own <= allowed]


def _preferring(preferred: list[str], texts: list[str]) -> list[str]:
    return [text for text in preferred if text in texts] + texts
