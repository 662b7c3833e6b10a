"""The training loop."""

import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from hilum.batching import batches_of_one_length
from hilum.reports.parsing.networks import break_inputs, place_inputs
from hilum.reports.parsing.vocabulary import Vocabulary, WordRows
from hilum.reports.training.examples import Example
from hilum.reports.training.modules import Parser

_REPORTS_A_GROUP = 12
_GROUPS_A_STEP = 4  # each of one length, so that a step sees short and long reports
_LEARNING_RATE = 4e-3
_WEIGHT_DECAY = 0.05
_UNKNOWN_SHARE = 0.08  # of words, whose meaning is hidden, as that of a new word is
_WITHOUT_PIECES_SHARE = 0.15  # of words, which must then be read by their meaning
_LONG_SENTENCE = 14  # words; longer ones are padded apart from the rest
_SMOOTHING = 0.005


def fit(
    parser: Parser, vocabulary: Vocabulary, draw_epoch: Callable[[], list[Example]], epochs: int, rng: random.Random
) -> None:
    optimiser = torch.optim.AdamW(parser.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True)
    parser.train()
    for epoch in range(epochs):
        steps = list(_steps(draw_epoch(), rng))
        totals = torch.zeros(3)
        for number, groups in enumerate(steps):
            done = (epoch + number / len(steps)) / epochs
            optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min(30 * done + 0.01, 1 - done)
            losses = _losses(parser, vocabulary, groups)
            optimiser.zero_grad()
            losses.sum().backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(parser.parameters(), 1.0)
            optimiser.step()
            totals += losses.detach()
        roles, kinds, breaks = (totals / len(steps)).tolist()
        print(f"Epoch {epoch + 1}: loss of roles {roles:.3f}, kinds {kinds:.3f}, breaks {breaks:.3f}", flush=True)
    parser.eval()


def _steps(examples: list[Example], rng: random.Random) -> Iterator[list[list[Example]]]:
    examples = [example for example in examples if example.sentences]
    rng.shuffle(examples)
    lengths = [len(example.sentences) for example in examples]
    rows_of_groups = batches_of_one_length(lengths, lambda _: _REPORTS_A_GROUP)
    groups = [[examples[row] for row in rows] for rows in rows_of_groups]
    rng.shuffle(groups)
    for first in range(0, len(groups), _GROUPS_A_STEP):
        yield groups[first : first + _GROUPS_A_STEP]


def _losses(parser: Parser, vocabulary: Vocabulary, groups: list[list[Example]]) -> Tensor:
    examples = [example for group in groups for example in group]
    sentences = [words for example in examples for words in example.sentences]
    breaks = [found for example in examples for found in example.breaks]
    word_rows = WordRows()
    sentence_rows = word_rows.of(sentences, max(map(len, sentences)))
    break_rows, break_features = break_inputs(breaks, word_rows) if breaks else (None, None)
    word_vectors = parser.words(_partly_hidden(torch.from_numpy(vocabulary.encode(word_rows))))

    sentence_vectors = _sentence_vectors(parser, word_vectors, torch.from_numpy(sentence_rows))
    role_logits = []
    kind_logits = []
    sizes = [len(group) * len(group[0].sentences) for group in groups]
    for group, vectors in zip(groups, sentence_vectors.split(sizes), strict=True):  # type: ignore[no-untyped-call]
        places = torch.from_numpy(place_inputs([example.places for example in group]))
        roles, kinds = parser.reports(vectors.view(len(group), -1, vectors.shape[1]), places)
        role_logits.append(roles.flatten(0, 1))
        kind_logits.append(kinds)
    losses = [
        _loss(torch.cat(role_logits), [role for example in examples for role in example.classes]),
        _loss(torch.cat(kind_logits), [example.kind for example in examples]) / 2,
        torch.zeros(()),
    ]
    if break_rows is not None:
        logits = parser.breaks(
            _look_up(word_vectors, torch.from_numpy(break_rows)), torch.from_numpy(np.asarray(break_features))
        )
        losses[-1] = _loss(logits, [int(is_wrap) for example in examples for is_wrap in example.are_wraps])
    return torch.stack(losses)


def _sentence_vectors(parser: Parser, word_vectors: Tensor, rows: Tensor) -> Tensor:
    is_long = (rows > 0).sum(1) > _LONG_SENTENCE
    parts = [part for part in (rows[~is_long, :_LONG_SENTENCE], rows[is_long]) if len(part)]
    vectors = torch.cat([parser.sentences(_look_up(word_vectors, part)) for part in parts])
    return vectors[is_long.int().argsort(stable=True).argsort()]


def _look_up(word_vectors: Tensor, rows: Tensor) -> Tensor:
    return torch.nn.functional.embedding(rows, word_vectors, padding_idx=0)


def _partly_hidden(encoded: Tensor) -> Tensor:
    chance = torch.rand(len(encoded))
    encoded[chance < _UNKNOWN_SHARE, :2] = 0
    encoded[(chance > 1 - _WITHOUT_PIECES_SHARE) & (encoded[:, 0] > 0), 1:] = 0
    return encoded


def _loss(logits: Tensor, targets: Sequence[int]) -> Tensor:
    return cross_entropy(logits, torch.tensor(targets), label_smoothing=_SMOOTHING)
