"""Rule-based captions (Zhang et al., 2023): a sentence for each finding, and then one for each group that is normal."""

from collections.abc import Collection

from hilum.captioning.claims import Claims, read_claims
from hilum.captioning.codes import PRESENT, UNCERTAIN, Cell, Code, without_details
from hilum.captioning.wording import Wording, with_known_slots
from hilum.files import plain_name
from hilum.labeling import Labeler, LabelSet

_UNREADABLE_FILM = "nondiagnostic"  # the label, beside which nothing can be denied


class Rules:
    """Decides what a draft says, and says it in the sentences of a `Wording`.

    A wording knows each label by the plain name of its column. `deniable` are the columns whose negative cells mean
    that the finding is not there.

    Attributes:
        phrases: By column, the noun phrase for the label.
        claims: Of every normal sentence, and of each cell's sentence with no side and no grade.
    """

    def __init__(self, wording: Wording, labeler: Labeler, label_set: LabelSet, deniable: Collection[str]) -> None:
        self.wording = wording
        self._deniable = {plain_name(column) for column in deniable}
        listed = {name: phrases for group in wording.groups for name, phrases in group.findings.items()}
        places = {name: place for place, name in enumerate(listed)}
        labels = sorted(label_set.finding_labels, key=lambda label: places.get(plain_name(label.column), len(places)))
        candidates = {label.column: listed.get(plain_name(label.column), [label.name.lower()]) for label in labels}

        texts = [sentence.text for group in wording.groups for sentence in group.normal]
        for column, phrases in candidates.items():
            for value in (PRESENT, UNCERTAIN):
                texts += [wording.sentence(phrase, Cell(column, value)) for phrase in phrases]
        self.claims = read_claims(labeler, label_set, texts)
        self.phrases = {column: self._first_that_reads_back(column, phrases) for column, phrases in candidates.items()}

    def caption(self, code: Code) -> str:
        return self.joined([*map(self.sentence, self.findings(code)), *self.normal_sentences(code)])

    def joined(self, sentences: list[str]) -> str:
        return " ".join(dict.fromkeys(sentences)) or self.wording.nothing

    def sentence(self, cell: Cell) -> str:
        return self.wording.sentence(self.phrases[cell.column], cell)

    def claims_of(self, cell: Cell) -> Claims:
        return self.claims[self.sentence(cell.without_details())]

    def findings(self, code: Code) -> list[Cell]:
        """The cells that get a sentence, in order. "An old fracture" already says that there is a fracture."""
        cells = sorted(without_details(code), key=lambda cell: (-len(self.claims_of(cell).asserted_cells), cell))
        stated: set[Cell] = set()
        needed = set()
        for cell in cells:
            if cell not in stated:
                needed.add(cell.column)
                stated |= self.claims_of(cell).asserted_cells
        findings = []
        for column, phrase in self.phrases.items():
            if column in needed:
                findings += with_known_slots(phrase, [cell for cell in code if cell.column == column])
        return findings

    def normal_sentences(self, code: Code) -> list[str]:
        """Those whose labels are all known to be negative. Of several that share a label, only the first."""
        if any(plain_name(cell.column) == _UNREADABLE_FILM for cell in code):
            return []
        negative = self._deniable - {plain_name(cell.column) for cell in code}
        texts = []
        for group in self.wording.groups:
            for sentence in group.normal:
                if negative.issuperset(sentence.if_negative) and not self._contradicts(sentence.text, code):
                    texts.append(sentence.text)
                    negative -= set(sentence.if_negative)
        return texts

    def _contradicts(self, text: str, code: Code) -> bool:
        """Whether a text denies one of the code's labels, or something that a reader would take for the same."""
        claims = self.claims[text]
        if any(cell.column in claims.denied_labels for cell in code):
            return True
        asserted_disorders = {disorder for cell in code for disorder in self.claims_of(cell).asserted_disorders}
        return any(
            disorder in asserted_disorders and claims.denied_disorders.intersection(alike)
            for disorder, alike in self.wording.alike.items()
        )

    def _first_that_reads_back(self, column: str, phrases: list[str]) -> str:
        """One name may mean different things in two sets, so the wording may have several phrases for it."""
        cells = [Cell(column, PRESENT), Cell(column, UNCERTAIN)]
        for phrase in phrases:
            if all(cell in self.claims[self.wording.sentence(phrase, cell)].asserted_cells for cell in cells):
                return phrase
        return phrases[0]
