"""Multiply annotated sentences: swap in the ontology's terms, add typos and masks, and run sentences together."""

import random
import re
import string
from collections import defaultdict
from collections.abc import Callable, Sequence

from hilum.extraction.records import Entity, EntityType, Extraction, Relation
from hilum.extraction.sentences import MAX_WORDS
from hilum.ontology import WORD, Concept, Kind, Linker

_SWAP, _INVENT, _TYPO, _MASK, _JOIN, _NO_STOP, _NO_COMMAS = 0.3, 0.03, 0.02, 0.012, 0.12, 0.25, 0.04
_ADJECTIVE_ENDING = re.compile(r"(?:ed|al|ar|ic|ous|ive|ary|ly|ing|ent|ac|y)$")


class Augmenter:
    def __init__(self, sentences: Sequence[Extraction], linker: Linker, rng: random.Random) -> None:
        self._sentences, self._linker, self._rng = sentences, linker, rng
        written: dict[object, list[str]] = defaultdict(list)
        for sentence in sentences:
            for position, entity in enumerate(sentence.entities):
                words = sentence.words_of(position).lower()
                written[self._slot(entity.type, words)].append(words)
        types = {Kind.ANATOMY: EntityType.ANATOMY, Kind.MODIFIER: EntityType.ADJECTIVE}
        known = {words for phrases in written.values() for words in phrases}
        for concept in linker.ontology.concepts.values():
            for term in (term.lower() for term in concept.terms if term.lower() not in known):
                written[self._slot(types.get(concept.kind, EntityType.FEATURE), term)].append(term)
        written.pop(None, None)
        # Common phrases come up more often than rare ones, but less so than in the corpus.
        self._fillers = {
            slot: [words for words in sorted(set(phrases)) for _ in range(round(phrases.count(words) ** 0.5))]
            for slot, phrases in written.items()
        }

    def _slot(self, type_: EntityType, words: str) -> object:
        """What a phrase can be swapped with while its sentence keeps its meaning for the model, or None."""
        terms = self._linker.lexicon.concepts_in(words)
        ontology = self._linker.ontology
        concepts: tuple[Concept, ...] = terms[-1] if len(terms) == 1 else ()
        above = {concept.id for concept in ontology.above(*concepts)}
        shape = bool(_ADJECTIVE_ENDING.search(words))
        if type_ is EntityType.FEATURE:
            if not self._linker.stands_alone(concepts) or "resolved" in above or above & {"mimic", "technical_fault"}:
                return None
            return type_, "device" in above, words.endswith(("ed", "ous", "ic", "al", "ive"))
        if type_ is EntityType.ADJECTIVE:
            if not concepts or above & {"change", "side", "malpositioned", "well_placed", "broken", "other", "paired"}:
                return None
            return type_, words.endswith("ly")
        return (type_, shape, "side" in above) if concepts or type_ is EntityType.LOCATION else None

    def vary(self, sentence: Extraction) -> Extraction:
        rng = self._rng
        varied = self._reword(sentence)
        if rng.random() < _JOIN:
            other = self._reword(rng.choice(self._sentences))
            if len(WORD.findall(varied.text + other.text)) < MAX_WORDS // 2 and varied.text.endswith("."):
                varied = _joined(varied, rng.choice([". ", "; ", "; ", " "] if _opens(other) else [". ", "; "]), other)
        if rng.random() < _NO_STOP and varied.text.endswith(".") and varied.entities:
            return varied._replace(text=varied.text[: max(len(varied.text) - 1, varied.entities[-1].end)])
        return varied

    def _reword(self, sentence: Extraction) -> Extraction:
        rng = self._rng
        swap, drop_commas = rng.choice([0, _SWAP, 2 * _SWAP]), rng.random() < _NO_COMMAS
        is_list = len({entity.certainty for entity in sentence.entities} - {None}) == 1

        def between(text: str) -> str:
            return self._with_noise(text.replace(",", "") if drop_commas and is_list else text, masks=True)

        def inside(type_: EntityType, words: str) -> str:
            fillers = self._fillers.get(self._slot(type_, words.lower()))
            if fillers and rng.random() < _INVENT:  # so that a term that nobody has seen is read from its place
                return self._invented()
            return self._with_noise(rng.choice(fillers) if fillers and rng.random() < swap else words, masks=False)

        return _rewritten(sentence, between, inside)

    def _invented(self) -> str:
        syllables = (
            self._rng.choice("bcdfglmnprstvz") + self._rng.choice("aeiou") for _ in range(self._rng.randint(2, 4))
        )
        return "".join(syllables) + self._rng.choice(["", "", "n", "sis", "ma", "tion", "l"])

    def _with_noise(self, text: str, *, masks: bool) -> str:
        def noisy(found: re.Match[str]) -> str:
            word, chance = found[0], self._rng.random()
            if masks and chance < _MASK and word.lower() in _MASKABLE:
                return "XXXX"
            return self._typo(word) if chance > 1 - _TYPO and len(word) > 4 else word

        return re.sub(r"[A-Za-z]+", noisy, text)

    def _typo(self, word: str) -> str:
        at = self._rng.randrange(1, len(word) - 1)
        slips = ["", word[at] * 2, self._rng.choice(string.ascii_lowercase)]
        swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        return self._rng.choice([swapped, *(word[:at] + slip + word[at + 1 :] for slip in slips)])


# Words whose loss changes no annotation.
_MASKABLE = {"the", "a", "is", "are", "seen", "noted", "there", "in", "of", "evidence", "again", "appears", "prior"}


def _opens(sentence: Extraction) -> bool:
    """Whether the sentence's start is plain even with no stop before it."""
    return sentence.text.startswith(("No ", "There ", "The "))


def _rewritten(
    sentence: Extraction, between: Callable[[str], str], inside: Callable[[EntityType, str], str]
) -> Extraction:
    text, entities, done = "", [], 0
    for position, entity in enumerate(sentence.entities):
        text += between(sentence.text[done : entity.start])
        text += " " if text[-1:].isalnum() else ""
        words = inside(entity.type, sentence.words_of(position))
        entities.append(Entity(entity.type, len(text), len(text) + len(words), entity.certainty))
        text += words + (" " if sentence.text[entity.end : entity.end + 1].isalnum() else "")
        done = entity.end
    return Extraction(text + between(sentence.text[done:]), tuple(entities), sentence.relations)


def _joined(first: Extraction, mark: str, second: Extraction) -> Extraction:
    opening = first.text[: max([len(first.text) - 1, *(entity.end for entity in first.entities)])] + mark
    shift, count = len(opening), len(first.entities)
    return Extraction(
        opening + second.text,
        first.entities + tuple(e._replace(start=e.start + shift, end=e.end + shift) for e in second.entities),
        first.relations + tuple(Relation(source + count, feature + count) for source, feature in second.relations),
    )
