"""The training loop."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from hilum.extraction.bert.encoding import Encoder, begin_tag, padded
from hilum.extraction.records import Certainty, Extraction
from hilum.extraction.sentences import MAX_WORDS
from hilum.extraction.training.augment import Augmenter
from hilum.extraction.training.network import Network
from hilum.ontology import WORD, Linker

_IGNORED = -100
_SENTENCES_A_BATCH = 48
_HEAD_SPEEDUP = 5


class _Example(NamedTuple):
    pieces: list[int]
    firsts: list[int]
    tags: list[int]
    certainties: list[int]
    relations: NDArray[np.int8]  # [source word, feature word]: 1, 0 or ignored


def fit(
    network: Network,
    encoder: Encoder,
    linker: Linker,
    epochs: Sequence[Sequence[Extraction]],
    *,
    learning_rate: float,
    seed: int,
    on_progress: Callable[[float], None],
) -> None:
    """Train on each epoch's sentences, varied anew each time, on a GPU if there is one."""
    rng = random.Random(seed)
    device, half = training_device()
    network.to(device).train()
    heads = [parameter for name, parameter in network.named_parameters() if not name.startswith("encoder.")]
    groups: list[dict[str, object]] = [
        {"params": list(network.encoder.parameters())},
        {"params": heads, "lr": learning_rate * _HEAD_SPEEDUP},
    ]
    optimizer = torch.optim.AdamW(groups, lr=learning_rate, weight_decay=0.01, fused=True)
    steps = sum(-(-len(sentences) // _SENTENCES_A_BATCH) for sentences in epochs)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: min((n + 1) / (0.05 * steps), 1 - n / steps))
    augmenter = Augmenter(list(dict.fromkeys(s for sentences in epochs for s in sentences)), linker, rng)
    for sentences in epochs:
        examples = [_example(augmenter.vary(sentence), encoder, linker) for sentence in sentences]
        for batch in _batches(examples, rng):
            with torch.autocast(device.type, torch.bfloat16, enabled=half):
                loss = _loss(network, batch, device)
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            on_progress(schedule.last_epoch / steps)
    network.cpu().eval()


def training_device() -> tuple[torch.device, bool]:
    """The GPU if there is one, and whether the device is quick in bfloat16."""
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    if device.type == "cuda":
        return device, torch.cuda.is_bf16_supported()
    return device, device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _example(sentence: Extraction, encoder: Encoder, linker: Linker) -> _Example:
    found = list(WORD.finditer(sentence.text))[:MAX_WORDS]
    words = [word[0] for word in found]
    tags, certainties = [0] * len(words), [_IGNORED] * len(words)
    owner = np.full(len(words), -1)
    for position, entity in enumerate(sentence.entities):
        covered = [n for n, word in enumerate(found) if word.start() < entity.end and entity.start < word.end()]
        owner[covered] = position
        for n in covered:
            tags[n] = begin_tag(entity.type) + (n != covered[0])
            certainties[n] = list(Certainty).index(entity.certainty) if entity.certainty else _IGNORED
    # Labelling also offers the network the lexicon's terms, so it learns which of those describe nothing.
    asked = owner >= 0
    for term in linker.lexicon.find(words):
        asked[term.first : term.stop] = True
    related = np.zeros((len(sentence.entities) + 1,) * 2, dtype=np.int8)
    for source, feature in sentence.relations:
        related[source, feature] = 1
    counted = asked[:, None] & (np.array(certainties) != _IGNORED)[None] & (owner[:, None] != owner[None])
    relations = np.where(counted, related[owner][:, owner], _IGNORED).astype(np.int8)
    return _Example(*encoder.encode(words), tags, certainties, relations)


def _batches(examples: list[_Example], rng: random.Random) -> list[list[_Example]]:
    ordered = sorted(examples, key=lambda example: len(example.pieces) + 4 * rng.random())
    batches = [ordered[first : first + _SENTENCES_A_BATCH] for first in range(0, len(ordered), _SENTENCES_A_BATCH)]
    return rng.sample(batches, len(batches))


def _loss(network: Network, batch: list[_Example], device: torch.device) -> torch.Tensor:
    def tensor(rows: Sequence[Sequence[int]], fill: int = 0) -> torch.Tensor:
        return torch.from_numpy(padded(rows, fill)).to(device)

    pieces, firsts, tags, certainties, relations = zip(*batch, strict=True)
    mask = tensor([[1] * len(own) for own in pieces])
    tag_scores, certainty_scores, relation_scores, _ = network(tensor(pieces), tensor(firsts), mask)
    width = relation_scores.shape[1]
    pairs = np.stack([np.pad(own, (0, width - len(own)), constant_values=_IGNORED) for own in relations])
    truth = torch.from_numpy(pairs).to(device)
    counted = truth != _IGNORED
    # Sums, not means, so that a word weighs the same in a batch of short sentences as in one of long ones.
    return (
        cross_entropy(tag_scores.float().transpose(1, 2), tensor(tags, _IGNORED), reduction="sum")
        + 2 * cross_entropy(certainty_scores.float().transpose(1, 2), tensor(certainties, _IGNORED), reduction="sum")
        + binary_cross_entropy_with_logits(relation_scores[counted].float(), truth[counted].float(), reduction="sum")
    ) / (10 * _SENTENCES_A_BATCH)
