"""Start from a Hugging Face encoder."""

import json
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from operator import itemgetter

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from hilum.errors import InputError, reason_of
from hilum.extraction.training.network import Network
from hilum.words import WORD

_COMMON_PIECES = 6800  # BERT's vocabulary is in order of frequency
_MAX_SUFFIX_LENGTH = 5  # with its "##". Short suffixes are kept, since any new word can be spelt with them
_MIN_COUNT_FOR_WHOLE_WORD = 3


def load_pretrained(name: str) -> tuple[Network, Tokenizer]:
    """A network with untrained heads on the encoder of this name or folder, and the encoder's tokenizer."""
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
        tokenizer.no_padding()
        return Network(AutoModel.from_pretrained(name, dtype=torch.float32)), tokenizer
    except (OSError, ValueError, AttributeError) as error:
        raise InputError(
            f"'{name}' could not be loaded as a BERT ({reason_of(error)}). Give a model's name on huggingface.co, "
            "which must be within reach, or a folder that holds the model and its tokenizer."
        ) from error


def fit_vocabulary(network: Network, tokenizer: Tokenizer, texts: Iterable[str]) -> Tokenizer:
    """Drop the rare pieces that the texts never use, and give their frequent words a piece each.

    The model gets smaller and its inputs shorter. A new piece starts as the scaled sum of those that it replaces.
    """
    spec = json.loads(tokenizer.to_str())
    counts = Counter(word.lower() for text in texts for word in WORD.findall(text))
    ids_of_word = {word: tokenizer.encode(word, add_special_tokens=False).ids for word in sorted(counts)}
    used_ids = set(chain.from_iterable(ids_of_word.values()))
    last_special_id = max(token["id"] for token in spec["added_tokens"])  # all up to it keep their ids

    old_ids_of_piece = {}  # for each piece of the new vocabulary, the old pieces that it replaces
    for piece, old_id in sorted(spec["model"]["vocab"].items(), key=itemgetter(1)):
        if old_id <= last_special_id or old_id in used_ids or _is_generally_useful(piece, old_id):
            old_ids_of_piece[piece] = [old_id]
    for word, old_ids in ids_of_word.items():
        is_frequent = counts[word] >= _MIN_COUNT_FOR_WHOLE_WORD
        if is_frequent and word.isascii() and word.isalpha() and word not in old_ids_of_piece:
            old_ids_of_piece[word] = old_ids

    _replace_embeddings(network, list(old_ids_of_piece.values()))
    spec["model"]["vocab"] = {piece: new_id for new_id, piece in enumerate(old_ids_of_piece)}
    return Tokenizer.from_str(json.dumps(spec))


def _is_generally_useful(piece: str, piece_id: int) -> bool:
    if not piece.isascii() or piece.startswith("["):  # BERT reserves pieces such as "[unused5]"
        return False
    is_short_suffix = piece.startswith("##") and len(piece) <= _MAX_SUFFIX_LENGTH
    return piece_id < _COMMON_PIECES or is_short_suffix


def _replace_embeddings(network: Network, old_ids_by_new_id: list[list[int]]) -> None:
    old_vectors = network.encoder.get_input_embeddings().get_parameter("weight").detach()
    vectors = [old_vectors[old_ids].sum(0) / len(old_ids) ** 0.5 for old_ids in old_ids_by_new_id]
    embeddings = torch.nn.Embedding.from_pretrained(torch.stack(vectors), freeze=False)  # type: ignore[no-untyped-call]
    network.encoder.set_input_embeddings(embeddings)
    network.encoder.config.vocab_size = len(vectors)
