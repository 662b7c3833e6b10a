"""Multiply annotated sentences: swap in the ontology's terms, lengthen lists, add slips, and run sentences together."""

import random
from collections.abc import Sequence
from itertools import pairwise

from hilum.extraction.records import Certainty, EntityType, Extraction, Relation
from hilum.extraction.training.noise import invented_word, with_asides, with_noise, with_other_lengths
from hilum.extraction.training.sentence_edits import (
    joined,
    rewritten,
    with_entity_inserted,
    with_relations,
    without_full_stop,
)
from hilum.extraction.training.substitutes import DISEASE, PLAIN_ADJECTIVE, Slot, slot_of, substitutes_by_slot
from hilum.ontology import Linker
from hilum.words import MAX_WORDS, WORD

# For a sentence:
_JOIN_CHANCE = 0.1
_NO_STOP_CHANCE = 0.25
_NO_COMMAS_CHANCE = 0.04
_MISWRITTEN_OR_CHANCE = 0.12
_LONGER_LIST_CHANCE = 0.15
_MORE_ADJECTIVES_CHANCE = 0.1
# For an entity:
_SWAP_CHANCES = (0, 0.3, 0.6)  # one is drawn for the whole sentence
_INVENT_CHANCE = 0.03

_JOINED_WORD_LIMIT = MAX_WORDS // 2
_CLEAR_OPENINGS = ("No ", "There ", "The ")  # these start a statement even with no mark before them
_OR_SEPARATORS = (" or ", ", or ")
_LIST_SEPARATORS = (", ", *_OR_SEPARATORS)
_MISWRITTEN_ORS = (", ", ", ", " of ", "/")


class Augmenter:
    """Varies sentences at random, with phrases from the given ones and from the ontology."""

    def __init__(self, sentences: Sequence[Extraction], linker: Linker, rng: random.Random) -> None:
        self._sentences = sentences
        self._linker = linker
        self._rng = rng
        self._substitutes = substitutes_by_slot(sentences, linker)

    def vary(self, sentence: Extraction) -> Extraction:
        """A variation of the sentence, with annotations that fit it."""
        varied = self._reword(sentence)
        if self._rng.random() < _JOIN_CHANCE:
            varied = self._with_another_sentence(varied)
        if self._rng.random() < _NO_STOP_CHANCE and varied.text.endswith(".") and varied.entities:
            varied = without_full_stop(varied)
        return varied

    def _with_another_sentence(self, sentence: Extraction) -> Extraction:
        other = self._reword(self._rng.choice(self._sentences))
        word_count = len(WORD.findall(sentence.text + other.text))
        if word_count >= _JOINED_WORD_LIMIT or not sentence.text.endswith("."):
            return sentence
        separators = [". ", "; "]
        if other.text.startswith(_CLEAR_OPENINGS):
            separators.append(" ")
        return joined(sentence, self._rng.choice(separators), other)

    def _reword(self, sentence: Extraction) -> Extraction:
        rng = self._rng
        if rng.random() < _LONGER_LIST_CHANCE:
            sentence = self._with_longer_list(sentence)
        if rng.random() < _MORE_ADJECTIVES_CHANCE:
            sentence = self._with_another_adjective(sentence)
        swap_chance = rng.choice(_SWAP_CHANCES)
        # A list of denials means the same however badly it is punctuated.
        certainties = {entity.certainty for entity in sentence.entities if entity.certainty}
        all_denied = certainties == {Certainty.ABSENT}
        drops_commas = all_denied and rng.random() < _NO_COMMAS_CHANCE
        miswritten_or = None
        if all_denied and rng.random() < _MISWRITTEN_OR_CHANCE:
            miswritten_or = rng.choice(_MISWRITTEN_ORS)

        def rewrite_gap(text: str) -> str:
            if miswritten_or and text in _OR_SEPARATORS:
                text = miswritten_or
            elif drops_commas:
                text = text.replace(",", "")
            return with_noise(with_asides(text, rng), rng, masks=True)

        def rewrite_entity(entity_type: EntityType, words: str) -> str:
            return self._reword_entity(entity_type, words, swap_chance)

        return rewritten(sentence, rewrite_gap, rewrite_entity)

    def _reword_entity(self, entity_type: EntityType, words: str, swap_chance: float) -> str:
        slot = slot_of(entity_type, words, self._linker)
        if slot and slot in self._substitutes:
            if self._rng.random() < _INVENT_CHANCE:  # so that a term that nobody has seen is read from its place
                return invented_word(self._rng)
            if self._rng.random() < swap_chance:
                words = self._rng.choice(self._substitutes[slot])
        return with_noise(with_other_lengths(words, self._rng), self._rng, masks=False)

    def _with_longer_list(self, sentence: Extraction) -> Extraction:
        """Add an item to "no A, B or C", after one that a comma or an "or" already follows."""
        items = self._list_items(sentence)
        if not items:
            return sentence
        item = self._rng.choice(items)
        longer = with_entity_inserted(sentence, item, ", ", self._rng.choice(self._substitutes[DISEASE]))
        # Whatever suggests the item before it suggests this one too.
        suggestions = []
        for source, feature in longer.relations:
            if feature == item and longer.entities[source].certainty:
                suggestions.append(Relation(source, item + 1))
        return with_relations(longer, suggestions)

    def _list_items(self, sentence: Extraction) -> list[int]:
        """The positions of the diseases that are listed before another feature, with which they share a cue."""
        entities = sentence.entities
        features = [position for position, entity in enumerate(entities) if entity.certainty]
        items = []
        for position, following in pairwise(features):
            certainty = entities[position].certainty
            shares_cue = certainty is not Certainty.PRESENT and entities[following].certainty is certainty
            is_listed = shares_cue and _gap_after(sentence, position) in _LIST_SEPARATORS
            if is_listed and self._slot_at(sentence, position) == DISEASE:
                items.append(position)
        return items

    def _with_another_adjective(self, sentence: Extraction) -> Extraction:
        """Add an adjective after one that stands right before another entity, to describe the same features."""
        adjectives = []
        for position in range(len(sentence.entities) - 1):
            if self._slot_at(sentence, position) == PLAIN_ADJECTIVE and _gap_after(sentence, position) == " ":
                adjectives.append(position)
        if not adjectives:
            return sentence
        adjective = self._rng.choice(adjectives)
        separator = self._rng.choice([", ", ", ", " "])
        words = self._rng.choice(self._substitutes[PLAIN_ADJECTIVE])
        longer = with_entity_inserted(sentence, adjective, separator, words)
        described = [feature for source, feature in longer.relations if source == adjective]
        return with_relations(longer, [Relation(adjective + 1, feature) for feature in described])

    def _slot_at(self, sentence: Extraction, position: int) -> Slot | None:
        return slot_of(sentence.entities[position].type, sentence.words_of(position), self._linker)


def _gap_after(sentence: Extraction, position: int) -> str:
    """The text between this entity and the next."""
    return sentence.text[sentence.entities[position].end : sentence.entities[position + 1].start]
