"""What each epoch of fine-tuning holds: a site's sentences, and enough of the corpus that nothing is forgotten."""

import random

from hilum.extraction.records import Entity, Extraction, Extractor

_MIN_REPLAYED = 256  # of the corpus's sentences in each epoch
_MAX_REPEATS = 16  # of a sentence that the model gets wrong


def plan_epochs(
    sentences: list[Extraction],
    corpus: list[Extraction],
    current: Extractor,
    *,
    epochs: int,
    whole_corpus: bool,
    rng: random.Random,
) -> list[list[Extraction]]:
    """The sentences of each epoch. Those that the `current` model gets wrong are repeated, to give them weight.

    Args:
        whole_corpus: Replay all of the corpus in every epoch, for a network that has yet to learn it.
    """
    replayed = len(corpus)
    if not whole_corpus:
        replayed = min(replayed, max(_MIN_REPLAYED, len(sentences)))
    wrong = _misread(sentences, current)
    repeats = min(_MAX_REPEATS, replayed // max(1, len(wrong)))
    in_every_epoch = sentences + wrong * repeats
    return [in_every_epoch + rng.sample(corpus, replayed) for _ in range(epochs)]


def _misread(sentences: list[Extraction], extractor: Extractor) -> list[Extraction]:
    extractions = extractor.extract([sentence.text for sentence in sentences])
    wrong = []
    for sentence, extraction in zip(sentences, extractions, strict=True):
        if _features(sentence) != _features(extraction):
            wrong.append(sentence)
    return wrong


def _features(sentence: Extraction) -> list[Entity]:
    return [entity for entity in sentence.entities if entity.certainty]
