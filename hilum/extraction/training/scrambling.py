"""Unannotated text for distilling. The teacher labels it, so it may be changed more than annotated text can."""

import random
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from hilum.extraction.records import EntityType, Extraction
from hilum.extraction.training.augment import Augmenter
from hilum.extraction.training.noise import MASK
from hilum.ontology import Linker
from hilum.words import MAX_WORDS, WORD

_SHORT_SENTENCE = 60  # characters; a longer sentence is drawn less often, since real ones are mostly short
_SPLICE_CHANCE = 0.12
_SWAP_CHANCES = (0, 0, 0.25)  # one is drawn for a sentence, and holds for each of its entities
_FILLER_COUNTS = (0, 0, 1, 1, 2)  # one is drawn for a sentence
_OVERWRITE_CHANCE = 0.3  # that a filler takes the place of a word

_EARLIEST_DATE = date(1950, 1, 1)
_DATE_RANGE_DAYS = 30_000
_DATE_FORMATS = ("%d %B %Y", "%B %d, %Y", "%m/%d/%Y", "%Y-%m-%d", "%d.%m.%y", "%b %Y")
_BEFORE_DATES = ("on", "since", "from", "as of", "compared with", ", as on", "dated")


class _Part(NamedTuple):
    type: EntityType | None  # None for the text between entities
    text: str


class Scrambler:
    """Draws sentences, and splices them, swaps their entities and strews other words into them."""

    def __init__(
        self, sentences: Sequence[Extraction], vocabulary: Sequence[str], linker: Linker, rng: random.Random
    ) -> None:
        self._sentences = sentences
        self._vocabulary = vocabulary
        self._rng = rng
        self._augmenter = Augmenter(sentences, linker, rng)
        self._weights = [1 / max(_SHORT_SENTENCE, len(sentence.text)) for sentence in sentences]
        self._phrases: dict[EntityType | None, list[str]] = defaultdict(list)
        for sentence in sentences:
            for part in _parts(sentence):
                self._phrases[part.type].append(part.text)

    def sample(self, count: int) -> list[list[str]]:
        """Up to `count` different sentences, as lists of lower-case words."""
        drawn = []
        for sentence in self._rng.choices(self._sentences, self._weights, k=count):
            text = self._scramble(sentence).lower()
            drawn.append(tuple(WORD.findall(text)[:MAX_WORDS]))
        return [list(words) for words in dict.fromkeys(drawn)]

    def _scramble(self, sentence: Extraction) -> str:
        parts = _parts(self._augmenter.vary(sentence))
        if self._rng.random() < _SPLICE_CHANCE:
            parts = self._spliced(parts)
        words = WORD.findall(self._with_entities_swapped(parts))
        for _ in range(self._rng.choice(_FILLER_COUNTS)):
            self._insert_filler(words)
        return " ".join(words)

    def _spliced(self, parts: list[_Part]) -> list[_Part]:
        """The start of this sentence, and the end of another from a part of the same type."""
        cut = self._rng.randrange(len(parts))
        other = _parts(self._rng.choice(self._sentences))
        joins = [position for position, part in enumerate(other) if part.type is parts[cut].type]
        if not joins:
            return parts
        return parts[:cut] + other[self._rng.choice(joins) :]

    def _with_entities_swapped(self, parts: list[_Part]) -> str:
        swap_chance = self._rng.choice(_SWAP_CHANCES)
        texts = []
        for part in parts:
            if part.type and self._rng.random() < swap_chance:
                texts.append(self._rng.choice(self._phrases[part.type]))
            else:
                texts.append(part.text)
        return " ".join(texts)

    def _insert_filler(self, words: list[str]) -> None:
        """Put a filler anywhere among the words or, as often, at their end."""
        anywhere = self._rng.randrange(len(words) + 1)
        ends_with_stop = words[-1:] == ["."]
        at_end = len(words) - 1 if ends_with_stop else len(words)
        position = self._rng.choice([anywhere, at_end])
        filler = self._filler()
        if self._rng.random() < _OVERWRITE_CHANCE:
            words[position : position + 1] = [filler]
        else:
            words.insert(position, filler)

    def _filler(self) -> str:
        rng = self._rng
        day = _EARLIEST_DATE + timedelta(days=rng.randrange(_DATE_RANGE_DAYS))
        weights = {
            "": 3,
            MASK: 3,
            rng.choice(self._vocabulary): 3,
            rng.choice(self._phrases[None]): 2,
            rng.choice(self._phrases[EntityType.ADJECTIVE]): 1,
            self._date_phrase(day): 1,
            self._size_phrase(): 0.5,
            self._image_reference(): 0.3,
        }
        return rng.choices(list(weights), list(weights.values()))[0]

    def _date_phrase(self, day: date) -> str:
        opening = self._rng.choice(_BEFORE_DATES)
        return f"{opening} {day.strftime(self._rng.choice(_DATE_FORMATS))}"

    def _size_phrase(self) -> str:
        opening = self._rng.choice(["", "measuring "])
        size = self._rng.randrange(1, 99) / self._rng.choice([1, 10])
        unit = self._rng.choice(["cm", "mm"])
        return f"{opening}{size:g} {unit}"

    def _image_reference(self) -> str:
        kind = self._rng.choice(["image", "series", "view"])
        return f"({kind} {self._rng.randrange(1, 999)})"


def _parts(sentence: Extraction) -> list[_Part]:
    """A sentence's entities, and the stretches between them that are not blank."""
    parts = []
    done = 0
    for entity in sentence.entities:
        parts.append(_Part(None, sentence.text[done : entity.start]))
        parts.append(_Part(entity.type, sentence.text[entity.start : entity.end]))
        done = entity.end
    parts.append(_Part(None, sentence.text[done:]))
    return [part for part in parts if part.text.strip()]
