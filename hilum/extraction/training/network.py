"""A BERT with three heads: each word's tag, each feature's certainty, and each pair's relation."""

from torch import Tensor, arange, nn
from transformers import PreTrainedModel

from hilum.extraction.bert.encoding import TAGS
from hilum.extraction.records import Certainty

_PAIR_WIDTH, _FARTHEST = 64, 24


class Network(nn.Module):
    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        if hasattr(encoder, "pooler"):
            encoder.register_module("pooler", None)  # unused, so it would be missing from the export
        self.encoder = encoder
        self.dropout = nn.Dropout(0.1)
        self.tags = nn.Linear(width, TAGS)
        self.certainties = nn.Linear(width, len(Certainty))
        self.source = nn.Linear(width, 2 * _PAIR_WIDTH)
        self.feature = nn.Linear(width, 2 * _PAIR_WIDTH)
        self.distance = nn.Embedding(2 * _FARTHEST + 1, _PAIR_WIDTH)
        self.pair = nn.Linear(_PAIR_WIDTH, 1)

    def forward(self, pieces: Tensor, firsts: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        """From pieces [batch, piece] and each word's first piece [batch, word], the scores of
        tags [batch, word, tag], certainties [batch, word, certainty] and relations [batch, source, feature],
        and the text's meaning [batch, width].
        """
        layers = self.encoder(input_ids=pieces, attention_mask=mask, output_hidden_states=True).hidden_states
        # Later layers learn a word's role, and forget what sets one disease apart from another.
        hidden, meaning = layers[-1], layers[1][:, 1:-1].mean(1)
        words = self.dropout(hidden.gather(1, firsts[:, :, None].expand(-1, -1, hidden.shape[-1])))
        source, query = self.source(words).chunk(2, -1)
        feature, key = self.feature(words).chunk(2, -1)
        position = arange(firsts.shape[1], device=firsts.device)
        distance = self.distance((position[None] - position[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST)
        pairs = self.pair((source[:, :, None] + feature[:, None] + distance).relu()).squeeze(-1)
        relations = pairs + query @ key.transpose(1, 2) / _PAIR_WIDTH**0.5
        return self.tags(words), self.certainties(words), relations, meaning
