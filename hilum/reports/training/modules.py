"""The parser's four networks. They are trained as one, and exported one by one."""

import torch
from torch import Tensor, nn

from hilum.reports.parsing.line_breaks import FEATURE_COUNT, WORDS_AFTER, WORDS_BEFORE
from hilum.reports.parsing.networks import KINDS
from hilum.reports.parsing.roles import CLASSES, PLACE_BITS
from hilum.reports.parsing.vocabulary import PIECE_BUCKETS

WORD_WIDTH = 64
SENTENCE_WIDTH = 192
_PIECE_WIDTH = 24
_CHANNELS = SENTENCE_WIDTH // 2
_STATE_WIDTH = 48
_DROPOUT = 0.15


class Words(nn.Module):
    """Encoded words [word, 1 + pieces] to vectors [word, width]. The pretrained meanings stay as they are."""

    meanings: Tensor

    def __init__(self, meanings: Tensor) -> None:
        """`meanings` are 8-bit, and their row 0 is for an unknown word."""
        super().__init__()
        self.register_buffer("meanings", meanings)
        self.pieces = nn.Embedding(PIECE_BUCKETS, _PIECE_WIDTH, padding_idx=0)
        nn.init.zeros_(self.pieces.weight)
        self.mix = nn.Linear(meanings.shape[1] + _PIECE_WIDTH, WORD_WIDTH, bias=False)

    def forward(self, encoded: Tensor) -> Tensor:
        meanings = self.meanings[encoded[:, 0]].float() / 64
        pieces = self.pieces(encoded[:, 1:]).float().sum(1)
        vectors: Tensor = self.mix(torch.cat([meanings, pieces], 1))
        return vectors


class Breaks(nn.Module):
    """The words around line breaks [break, word, width], and their features, to logits [break, (end, wrap)]."""

    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Sequential(
            nn.Dropout(_DROPOUT), nn.Flatten(), nn.Linear((WORDS_BEFORE + WORDS_AFTER) * WORD_WIDTH, 128), nn.ReLU()
        )
        self.features = nn.Sequential(nn.Linear(FEATURE_COUNT, 64), nn.ReLU())
        self.decide = nn.Sequential(nn.Linear(128 + 64, 64), nn.ReLU(), nn.Linear(64, 2))

    def forward(self, words: Tensor, features: Tensor) -> Tensor:
        logits: Tensor = self.decide(torch.cat([self.words(words), self.features(features)], 1))
        return logits


class Sentences(nn.Module):
    """Word vectors [sentence, word, width], which zeros may pad, to sentence vectors [sentence, width]."""

    def __init__(self) -> None:
        super().__init__()
        self.dropout = nn.Dropout(_DROPOUT)
        self.first = nn.Conv1d(WORD_WIDTH, _CHANNELS, 3, padding=1)
        self.second = nn.Conv1d(_CHANNELS, _CHANNELS, 3, padding=1)

    def forward(self, words: Tensor) -> Tensor:
        words = words.transpose(1, 2)
        is_word = (words.abs().amax(1, keepdim=True) > 0).float()
        hidden = self.first(self.dropout(words)).relu() * is_word
        hidden = hidden + self.second(hidden).relu() * is_word
        return torch.cat([hidden.amax(2), hidden.sum(2) / is_word.sum(2).clamp(min=1)], 1)


class Reports(nn.Module):
    """Sentence vectors and places [report, sentence, …] to logits: [report, sentence, class] and [report, kind]."""

    def __init__(self) -> None:
        super().__init__()
        self.sentence = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(SENTENCE_WIDTH, _CHANNELS))
        self.place = nn.Linear(PLACE_BITS, _CHANNELS)
        self.context = nn.GRU(_CHANNELS, _STATE_WIDTH, batch_first=True, bidirectional=True)
        width = _CHANNELS + 2 * _STATE_WIDTH
        self.role = nn.Sequential(nn.Linear(width, _CHANNELS), nn.ReLU(), nn.Linear(_CHANNELS, len(CLASSES)))
        self.sign = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(SENTENCE_WIDTH, 64), nn.ReLU())
        self.weight = nn.Sequential(nn.Linear(width, 64), nn.Sigmoid())
        self.kind = nn.Linear(2 * 64, len(KINDS))

    def forward(self, sentences: Tensor, places: Tensor) -> tuple[Tensor, Tensor]:
        alone = (self.sentence(sentences) + self.place(places)).relu()
        in_context = torch.cat([alone, self.context(alone)[0]], 2)
        # A sign of another examination counts by its context: "CT" in a comparison is none.
        signs = self.sign(sentences) * self.weight(in_context)
        return self.role(in_context), self.kind(torch.cat([signs.amax(1), signs.mean(1)], 1))


class Parser(nn.Module):
    def __init__(self, meanings: Tensor) -> None:
        super().__init__()
        self.words = Words(meanings)
        self.breaks = Breaks()
        self.sentences = Sentences()
        self.reports = Reports()
