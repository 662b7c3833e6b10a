"""Multiply annotated sentences: swap in the ontology's terms, lengthen lists, add slips, and run sentences together."""

import random
import re
import string
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise

from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Relation
from hilum.extraction.sentences import MAX_WORDS
from hilum.ontology import WORD, Concept, Kind, Linker

# Chances, for a sentence:
_JOIN, _NO_STOP, _NO_COMMAS, _LIST_SLIP, _LONGER_LIST, _MORE_ADJECTIVES = 0.1, 0.25, 0.04, 0.12, 0.15, 0.1
# and for a word or an entity:
_SWAP, _INVENT, _TYPO, _MASK = 0.3, 0.03, 0.02, 0.02
# Words whose loss changes no annotation.
_MASKABLE = {"the", "a", "is", "are", "seen", "noted", "there", "in", "of", "evidence", "again", "appears", "prior"}
_ADJECTIVE_ENDING = re.compile(r"(?:ed|al|ar|ic|ous|ive|ary|ly|ing|ent|ac|y)$")
_DISEASE, _PLAIN_ADJECTIVE = (EntityType.FEATURE, False, False), (EntityType.ADJECTIVE, False)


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
            slot: [words for words in sorted(set(phrases)) for _ in range(round(phrases.count(words) ** 0.6))]
            for slot, phrases in written.items()
        }

    def _slot(self, type_: EntityType, words: str) -> object:
        """What a phrase can be swapped with while its sentence keeps its meaning for the model, or None."""
        terms = self._linker.lexicon.concepts_in(words)
        concepts: tuple[Concept, ...] = terms[-1] if len(terms) == 1 else ()
        above = {concept.id for concept in self._linker.ontology.above(*concepts)}
        if type_ is EntityType.FEATURE:
            if not self._linker.stands_alone(concepts) or above & {"resolved", "mimic", "technical_fault"}:
                return None
            return type_, "device" in above, words.endswith(("ed", "ous", "ic", "al", "ive"))
        if type_ is EntityType.ADJECTIVE:
            if not concepts or above & {"change", "side", "malpositioned", "well_placed", "broken", "other", "paired"}:
                return None
            return type_, words.endswith("ly")
        is_adjective = bool(_ADJECTIVE_ENDING.search(words))
        return (type_, is_adjective, "side" in above) if concepts or type_ is EntityType.LOCATION else None

    def vary(self, sentence: Extraction) -> Extraction:
        rng = self._rng
        varied = self._reword(sentence)
        if rng.random() < _JOIN:
            other = self._reword(rng.choice(self._sentences))
            if len(WORD.findall(varied.text + other.text)) < MAX_WORDS // 2 and varied.text.endswith("."):
                opens_plainly = other.text.startswith(("No ", "There ", "The "))
                varied = _joined(varied, rng.choice([". ", "; ", " "] if opens_plainly else [". ", "; "]), other)
        if rng.random() < _NO_STOP and varied.text.endswith(".") and varied.entities:
            return varied._replace(text=varied.text[: max(len(varied.text) - 1, varied.entities[-1].end)])
        return varied

    def _reword(self, sentence: Extraction) -> Extraction:
        rng = self._rng
        if rng.random() < _LONGER_LIST:
            sentence = self._with_longer_list(sentence)
        if rng.random() < _MORE_ADJECTIVES:
            sentence = self._with_another_adjective(sentence)
        swap = rng.choice([0, _SWAP, 2 * _SWAP])
        all_denied = {entity.certainty for entity in sentence.entities} - {None} == {Certainty.ABSENT}
        comma = "" if all_denied and rng.random() < _NO_COMMAS else ","
        or_ = rng.choice([", ", ", ", " of ", "/"]) if all_denied and rng.random() < _LIST_SLIP else None

        def between(text: str) -> str:
            return self._with_noise(or_ if or_ and text in (" or ", ", or ") else text.replace(",", comma), masks=True)

        def inside(type_: EntityType, words: str) -> str:
            fillers = self._fillers.get(self._slot(type_, words.lower()))
            if fillers and rng.random() < _INVENT:  # so that a term that nobody has seen is read from its place
                return self._invented()
            return self._with_noise(rng.choice(fillers) if fillers and rng.random() < swap else words, masks=False)

        return _rewritten(sentence, between, inside)

    def _with_longer_list(self, sentence: Extraction) -> Extraction:
        """Add an item to "no A, B or C", after one that a comma or an "or" already follows."""
        entities = sentence.entities
        features = [n for n, entity in enumerate(entities) if entity.certainty]
        listed = [
            n
            for n, following in pairwise(features)
            if entities[n].certainty is entities[following].certainty is not Certainty.PRESENT
            and sentence.text[entities[n].end : entities[n + 1].start] in (", ", " or ", ", or ")
            and self._slot(EntityType.FEATURE, sentence.words_of(n).lower()) == _DISEASE
        ]
        if not listed:
            return sentence
        last = self._rng.choice(listed)
        longer = _inserted(sentence, last, ", ", self._rng.choice(self._fillers[_DISEASE]))
        # Whatever suggests the item before it suggests this one too.
        suggesting = [s for s, feature in longer.relations if feature == last and longer.entities[s].certainty]
        return longer._replace(relations=(*longer.relations, *(Relation(source, last + 1) for source in suggesting)))

    def _with_another_adjective(self, sentence: Extraction) -> Extraction:
        entities = sentence.entities
        before_nouns = [
            n
            for n, entity in enumerate(entities[:-1])
            if self._slot(entity.type, sentence.words_of(n).lower()) == _PLAIN_ADJECTIVE
            and sentence.text[entity.end : entities[n + 1].start] == " "
        ]
        if not before_nouns:
            return sentence
        last, mark = self._rng.choice(before_nouns), self._rng.choice([", ", ", ", " "])
        longer = _inserted(sentence, last, mark, self._rng.choice(self._fillers[_PLAIN_ADJECTIVE]))
        described = [feature for source, feature in longer.relations if source == last]
        return longer._replace(relations=(*longer.relations, *(Relation(last + 1, feature) for feature in described)))

    def _invented(self) -> str:
        rng = self._rng
        syllables = (rng.choice("bcdfglmnprstvz") + rng.choice("aeiou") for _ in range(rng.randint(2, 4)))
        return "".join(syllables) + rng.choice(["", "", "n", "sis", "ma", "tion", "l"])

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


def _shifted(entities: Sequence[Entity], by: int) -> tuple[Entity, ...]:
    return tuple(entity._replace(start=entity.start + by, end=entity.end + by) for entity in entities)


def _inserted(sentence: Extraction, after: int, mark: str, words: str) -> Extraction:
    """The sentence with one more entity, of the same type and certainty as the one that it follows."""
    text, entities, relations, _ = sentence
    at, added = entities[after].end, mark + words
    new = entities[after]._replace(start=at + len(mark), end=at + len(added))
    return Extraction(
        text[:at] + added + text[at:],
        (*entities[: after + 1], new, *_shifted(entities[after + 1 :], len(added))),
        tuple(Relation(source + (source > after), feature + (feature > after)) for source, feature in relations),
    )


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
    count = len(first.entities)
    return Extraction(
        opening + second.text,
        first.entities + _shifted(second.entities, len(opening)),
        first.relations + tuple(Relation(source + count, feature + count) for source, feature in second.relations),
    )
