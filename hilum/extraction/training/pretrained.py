"""Start from a Hugging Face encoder."""

import json
from collections import Counter
from collections.abc import Iterable

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from hilum.errors import InputError, reason_of
from hilum.extraction.training.network import Network
from hilum.ontology import WORD

_COMMON_PIECES = 7000  # BERT's vocabulary is in order of frequency
_WHOLE_WORD_FROM = 3  # occurrences


def load_pretrained(name: str) -> tuple[Network, Tokenizer]:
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
    old: dict[str, int] = spec["model"]["vocab"]
    counts = Counter(word.lower() for text in texts for word in WORD.findall(text))
    split = {word: tokenizer.encode(word, add_special_tokens=False).ids for word in sorted(counts)}
    used = {piece for pieces in split.values() for piece in pieces}
    special = max(token["id"] for token in spec["added_tokens"])  # these keep their ids
    sources = {
        piece: [id_]
        for piece, id_ in sorted(old.items(), key=lambda item: item[1])
        if id_ <= special
        or id_ in used
        or (piece.isascii() and piece[0] != "[" and (id_ < _COMMON_PIECES or (piece[:2] == "##" and len(piece) <= 5)))
    }
    frequent = (word for word in split if counts[word] >= _WHOLE_WORD_FROM and word.isascii() and word.isalpha())
    sources |= {word: split[word] for word in frequent if word not in sources}
    vectors = network.encoder.get_input_embeddings().get_parameter("weight").detach()
    rows = [vectors[ids].sum(0) / len(ids) ** 0.5 for ids in sources.values()]
    network.encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(torch.stack(rows), freeze=False))  # type: ignore[no-untyped-call]
    network.encoder.config.vocab_size = len(sources)
    spec["model"]["vocab"] = {piece: id_ for id_, piece in enumerate(sources)}
    return Tokenizer.from_str(json.dumps(spec))
