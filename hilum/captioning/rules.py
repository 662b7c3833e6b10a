"""Rule-based captions (Zhang et al., 2023): a sentence for each finding, and one for each group that is normal."""

from collections.abc import Iterable

from hilum.captioning.claims import Claims, read_claims
from hilum.captioning.codes import PRESENT, UNCERTAIN, Cell, Code
from hilum.captioning.wording import LabelGroup, Wording
from hilum.files import plain_name
from hilum.labeling import Labeler, LabelSet


class Rules:
    """Writes drafts in the sentences of a `Wording`, which knows each label by the plain name of its column.

    Attributes:
        sentences: The sentence that states each cell.
        claims: Of every sentence of the wording.
    """

    def __init__(self, wording: Wording, labeler: Labeler, label_set: LabelSet) -> None:
        self._wording = wording
        self._column_of = {plain_name(label.column): label.column for label in label_set.finding_labels}
        phrases = {name: listed for group in wording.groups for name, listed in group.findings.items()}
        self._ungrouped = [name for name in self._column_of if name not in phrases]

        candidates = _candidate_sentences(wording, phrases, label_set)
        finding_texts = [text for texts in candidates.values() for text in texts]
        normal_texts = [sentence.text for group in wording.groups for sentence in group.normal]
        self.claims = read_claims(labeler, label_set, finding_texts + normal_texts)
        self.sentences = {cell: self._first_that_reads_back(cell, texts) for cell, texts in candidates.items()}

    def caption(self, code: Code) -> str:
        draft = []
        for group in self._wording.groups:
            draft += self._finding_sentences(group.findings, code)
            draft += self._normal_sentences(group, code)
        draft += self._finding_sentences(self._ungrouped, code)
        return " ".join(dict.fromkeys(draft)) or self._wording.nothing

    def contradicts(self, claims: Claims, code: Code) -> bool:
        """Whether a text denies one of the code's labels, or something that a reader would take for the same."""
        if any(column in claims.denied_labels for column, _ in code):
            return True
        asserted_disorders: set[str] = set()
        for cell in code:
            asserted_disorders |= self.claims[self.sentences[cell]].asserted_disorders
        for disorder, alike in self._wording.alike.items():
            if disorder in asserted_disorders and claims.denied_disorders.intersection(alike):
                return True
        return False

    def _first_that_reads_back(self, cell: Cell, texts: list[str]) -> str:
        """One name may mean different things in two sets, so the wording may have several phrases for it."""
        for text in texts:
            if cell in self.claims[text].asserted_cells:
                return text
        return texts[0]

    def _finding_sentences(self, names: Iterable[str], code: Code) -> list[str]:
        values = dict(code)
        columns = [self._column_of[name] for name in names if name in self._column_of]
        return [self.sentences[column, values[column]] for column in columns if column in values]

    def _normal_sentences(self, group: LabelGroup, code: Code) -> list[str]:
        """Of several that share a label, only the first."""
        values = dict(code)
        texts = []
        covered: set[str] = set()
        for sentence in group.normal:
            names = sentence.if_negative
            are_negative = all(name in self._column_of and self._column_of[name] not in values for name in names)
            if are_negative and covered.isdisjoint(names) and not self.contradicts(self.claims[sentence.text], code):
                texts.append(sentence.text)
                covered.update(names)
        return texts


def _candidate_sentences(wording: Wording, phrases: dict[str, list[str]], label_set: LabelSet) -> dict[Cell, list[str]]:
    """For each cell, a sentence for each of its label's phrases. A label that has none is called by its name."""
    candidates = {}
    for label in label_set.finding_labels:
        label_phrases = phrases.get(plain_name(label.column), [label.name.lower()])
        candidates[label.column, PRESENT] = [wording.present.replace("{}", phrase) for phrase in label_phrases]
        candidates[label.column, UNCERTAIN] = [wording.uncertain.replace("{}", phrase) for phrase in label_phrases]
    return candidates
