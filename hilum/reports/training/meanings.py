"""A small vector for each known word, from a pretrained encoder, so that a new word is read like its synonyms."""

from collections import Counter
from collections.abc import Iterable

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from hilum.words import WORD

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_WIDTH = 96
_COMMON_PIECES = 20_000  # BERT's vocabulary is in order of frequency
_SHORTEST_COMMON_WORD = 5  # the shorter ones include other languages' "der" and "sin"
_LONGEST_RARE_WORD = 3  # that is left out, for the same reason
_FEWEST_USES = 3
_WORDS_A_BATCH = 512


def known_words(texts: Iterable[str]) -> list[str]:
    """Those of the texts, and common English ones."""
    pieces: dict[str, int] = AutoTokenizer.from_pretrained(ENCODER).get_vocab()
    common = {piece for piece, rank in pieces.items() if rank < _COMMON_PIECES and len(piece) >= _SHORTEST_COMMON_WORD}
    uses = Counter(word for text in texts for word in WORD.findall(text.lower()))
    used = {word for word, count in uses.items() if len(word) > _LONGEST_RARE_WORD or count >= _FEWEST_USES}
    return sorted(word for word in common | used if word.isascii() and word.isalpha())


def meanings_of(words: list[str]) -> Tensor:
    """[1 + word, width] in 8 bits, with zeros first, for an unknown word."""
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    encoder = AutoModel.from_pretrained(ENCODER).eval()
    parts = []
    with torch.inference_mode():
        for first in range(0, len(words), _WORDS_A_BATCH):
            batch = tokenizer(words[first : first + _WORDS_A_BATCH], padding=True, return_tensors="pt")
            mask = batch["attention_mask"][..., None]
            parts.append((encoder(**batch).last_hidden_state * mask).sum(1) / mask.sum(1))
    vectors = torch.nn.functional.normalize(torch.cat(parts), dim=1)
    vectors = vectors - vectors.mean(0)
    _, _, directions = torch.linalg.svd(vectors, full_matrices=False)
    reduced = vectors @ directions[:_WIDTH].T
    scaled = (24 * reduced / reduced.std()).round().clamp(-127, 127)
    return torch.cat([torch.zeros(1, _WIDTH), scaled]).to(torch.int8)
