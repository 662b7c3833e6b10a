"""Unannotated text for distilling. The teacher labels it, so it may be bent further than annotated text can."""

import random
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

from hilum.extraction.records import EntityType, Extraction
from hilum.extraction.sentences import MAX_WORDS
from hilum.extraction.training.augment import Augmenter
from hilum.ontology import WORD, Linker

_DATES = ("%d %B %Y", "%B %d, %Y", "%m/%d/%Y", "%Y-%m-%d", "%d.%m.%y", "%b %Y")
_BEFORE_DATES = ("on", "since", "from", "as of", "compared with", ", as on", "dated")


class Scrambler:
    def __init__(
        self, sentences: Sequence[Extraction], vocabulary: Sequence[str], linker: Linker, rng: random.Random
    ) -> None:
        self._sentences, self._vocabulary, self._rng = sentences, vocabulary, rng
        self._augmenter = Augmenter(sentences, linker, rng)
        self._weights = [1 / max(60, len(sentence.text)) for sentence in sentences]  # real sentences are mostly short
        self._phrases: dict[EntityType | None, list[str]] = defaultdict(list)  # None is for what joins entities
        for sentence in sentences:
            for type_, words in _parts(sentence):
                self._phrases[type_].append(words)

    def sample(self, count: int) -> list[list[str]]:
        """Up to `count` different sentences, as lists of words."""
        drawn = (self._bent(own) for own in self._rng.choices(self._sentences, self._weights, k=count))
        return [list(words) for words in dict.fromkeys(tuple(WORD.findall(text.lower())[:MAX_WORDS]) for text in drawn)]

    def _bent(self, sentence: Extraction) -> str:
        rng = self._rng
        parts = _parts(self._augmenter.vary(sentence))
        if rng.random() < 0.12:  # the start of one sentence, and the end of another from an entity of the same type
            cut, other = rng.randrange(len(parts)), _parts(rng.choice(self._sentences))
            joins = [n for n, (type_, _) in enumerate(other) if type_ is parts[cut][0]]
            parts = parts[:cut] + other[rng.choice(joins) :] if joins else parts
        swap = rng.choice([0, 0, 0.25])
        text = " ".join(rng.choice(self._phrases[t]) if t and rng.random() < swap else own for t, own in parts)
        words = WORD.findall(text)
        for _ in range(rng.choice([0, 0, 1, 1, 2])):
            at = rng.choice([rng.randrange(len(words) + 1), max(0, len(words) - (words[-1:] == ["."]))])
            words[at : at + (rng.random() < 0.3)] = [self._filler()]
        return " ".join(words)

    def _filler(self) -> str:
        rng = self._rng
        day = date(1950, 1, 1) + timedelta(rng.randrange(30_000))
        fillers = {
            "": 3,
            "XXXX": 3,
            rng.choice(self._vocabulary): 3,
            rng.choice(self._phrases[None]): 2,
            rng.choice(self._phrases[EntityType.ADJECTIVE]): 1,
            f"{rng.choice(_BEFORE_DATES)} {day.strftime(rng.choice(_DATES))}": 1,
            f"{rng.choice(['', 'measuring '])}{rng.randrange(1, 99) / rng.choice([1, 10]):g} {rng.choice('cm')}m": 0.5,
            f"({rng.choice(['image', 'series', 'view'])} {rng.randrange(1, 999)})": 0.3,
        }
        return rng.choices(list(fillers), list(fillers.values()))[0]


def _parts(sentence: Extraction) -> list[tuple[EntityType | None, str]]:
    """A sentence's entities, and the stretches between them."""
    parts: list[tuple[EntityType | None, str]] = []
    done = 0
    for entity in sentence.entities:
        parts += [(None, sentence.text[done : entity.start]), (entity.type, sentence.text[entity.start : entity.end])]
        done = entity.end
    return [part for part in (*parts, (None, sentence.text[done:])) if part[1].strip()]
