"""A BERT with three heads: each word's tag, each feature's certainty, and each pair's relation."""

from torch import Tensor, arange, nn
from transformers import PreTrainedModel

from hilum.extraction.bert.tags import Tag
from hilum.extraction.records import Certainty

_DROPOUT = 0.1
_PAIR_WIDTH = 64
_MAX_DISTANCE = 24  # words; pairs that are farther apart count as this far


class Network(nn.Module):
    """Saved models find their weights by the names of these attributes, so do not rename them."""

    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        if hasattr(encoder, "pooler"):
            encoder.register_module("pooler", None)  # unused, so it would be missing from the export
        self.encoder = encoder
        self.dropout = nn.Dropout(_DROPOUT)
        self.tags = nn.Linear(width, len(Tag))
        self.certainties = nn.Linear(width, len(Certainty))
        self.source = nn.Linear(width, 2 * _PAIR_WIDTH)
        self.feature = nn.Linear(width, 2 * _PAIR_WIDTH)
        self.distance = nn.Embedding(2 * _MAX_DISTANCE + 1, _PAIR_WIDTH)
        self.pair = nn.Linear(_PAIR_WIDTH, 1)

    def forward(self, pieces: Tensor, firsts: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        """Score a batch of sentences.

        Args:
            pieces: The ids of the word pieces [batch, piece].
            firsts: The position of each word's first piece [batch, word].
            mask: 1 for a piece and 0 for padding [batch, piece].

        Returns:
            The scores of tags [batch, word, tag], certainties [batch, word, certainty] and relations
            [batch, source word, feature word], and the text's meaning [batch, width].
        """
        layers = self.encoder(input_ids=pieces, attention_mask=mask, output_hidden_states=True).hidden_states
        # From the first layer, since later ones learn a word's role and forget what sets one disease apart from
        # another. The opening and the closing piece are left out.
        meaning = layers[1][:, 1:-1].mean(1)
        last_layer = layers[-1]
        first_pieces = firsts[:, :, None].expand(-1, -1, last_layer.shape[-1])
        words = self.dropout(last_layer.gather(1, first_pieces))
        relations = self._score_pairs(words)
        return self.tags(words), self.certainties(words), relations, meaning

    def _score_pairs(self, words: Tensor) -> Tensor:
        """The sum of an additive attention score, which knows how far apart the words are, and a dot-product one."""
        source, query = self.source(words).chunk(2, -1)
        feature, key = self.feature(words).chunk(2, -1)
        position = arange(words.shape[1], device=words.device)
        offset = (position[None] - position[:, None]).clamp(-_MAX_DISTANCE, _MAX_DISTANCE)
        distance = self.distance(offset + _MAX_DISTANCE)
        pairs = (source[:, :, None] + feature[:, None] + distance).relu()
        additive: Tensor = self.pair(pairs).squeeze(-1)
        dot_product: Tensor = query @ key.transpose(1, 2) / _PAIR_WIDTH**0.5
        return additive + dot_product
