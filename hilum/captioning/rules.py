"""Rule-based captions (Zhang et al., 2023): a sentence for each finding, and one for each group that is normal."""

from collections.abc import Mapping

from hilum.captioning.reading import Code, Read, Reading
from hilum.captioning.wording import Wording
from hilum.files import plain_name


class Rules:
    def __init__(self, wording: Wording, names: Mapping[str, str], read: Read) -> None:
        """`names` are those of the set's labels, by column, without its normal label."""
        self._wording, self._columns = wording, {plain_name(column): column for column in names}
        listed = {label: own for group in wording.groups for label, own in group.findings.items()}
        offers = {
            (column, value): [frame.replace("{}", own) for own in listed.get(plain_name(column), [name.lower()])]
            for column, name in names.items()
            for value, frame in {1: wording.present, -1: wording.uncertain}.items()
        }
        texts = [
            *(own for sentences in offers.values() for own in sentences),
            *(s for g in wording.groups for _, s in g.normal),
        ]
        self.readings: dict[str, Reading] = dict(zip(texts, read(texts), strict=True))
        # One name may mean different things in two sets, so of several phrases the first that reads back is used.
        self.sentences = {
            cell: next((own for own in sentences if cell in self.readings[own].asserted), sentences[0])
            for cell, sentences in offers.items()
        }
        self._unlisted = [column for key, column in self._columns.items() if key not in listed]

    def clashes(self, reading: Reading, code: Code) -> bool:
        """Whether a text denies one of the code's labels, or something that a reader would take for the same."""
        subjects = frozenset[str]().union(*(self.readings[self.sentences[cell]].subjects for cell in code))
        alike = (denied for found, denied in self._wording.alike.items() if found in subjects)
        return not reading.denied.isdisjoint(dict(code)) or any(reading.topics.intersection(own) for own in alike)

    def caption(self, code: Code) -> str:
        cells, said = dict(code), list[str]()
        for group in self._wording.groups:
            columns = (self._columns.get(label, "") for label in group.findings)
            said += [self.sentences[own, cells[own]] for own in columns if own in cells]
            covered: set[str] = set()
            for labels, sentence in group.normal:
                is_negative = all(own in self._columns and self._columns[own] not in cells for own in labels)
                if is_negative and covered.isdisjoint(labels) and not self.clashes(self.readings[sentence], code):
                    said.append(sentence)
                    covered.update(labels)
        said += [self.sentences[own, cells[own]] for own in self._unlisted if own in cells]
        return " ".join(dict.fromkeys(said)) or self._wording.nothing
