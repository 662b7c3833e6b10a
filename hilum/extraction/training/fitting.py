"""The training loop."""

import math
import random
from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from hilum.extraction.bert.encoding import Encoder, padded
from hilum.extraction.records import Extraction
from hilum.extraction.training.augment import Augmenter
from hilum.extraction.training.examples import IGNORED, Example, make_example
from hilum.extraction.training.network import Network
from hilum.ontology import Linker
from hilum.progress import Progress

_SENTENCES_PER_BATCH = 48
_LENGTH_JITTER = 4  # pieces, so that batches of like length still differ from epoch to epoch
_HEAD_SPEEDUP = 5  # the heads start untrained, so they learn this much faster than the encoder
_WEIGHT_DECAY = 0.01
_WARM_UP_SHARE = 0.05
_MAX_GRADIENT_NORM = 1.0
_CERTAINTY_WEIGHT = 2
_LOSS_SCALE = 10 * _SENTENCES_PER_BATCH  # about the words of a batch


def fit(
    network: Network,
    encoder: Encoder,
    linker: Linker,
    epochs: Sequence[Sequence[Extraction]],
    *,
    learning_rate: float,
    seed: int,
    on_progress: Progress,
) -> None:
    """Train on each epoch's sentences, varied anew each time, on a GPU if there is one."""
    rng = random.Random(seed)
    device, use_bfloat16 = training_device()
    network.to(device).train()
    optimizer = _make_optimizer(network, learning_rate)
    steps = sum(math.ceil(len(sentences) / _SENTENCES_PER_BATCH) for sentences in epochs)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: learning_rate_share(step, steps, warm_up_steps=_WARM_UP_SHARE * steps)
    )
    different_sentences = list(dict.fromkeys(chain.from_iterable(epochs)))
    augmenter = Augmenter(different_sentences, linker, rng)
    for sentences in epochs:
        examples = [make_example(augmenter.vary(sentence), encoder, linker) for sentence in sentences]
        for batch in _shuffled_batches(examples, rng):
            with torch.autocast(device.type, torch.bfloat16, enabled=use_bfloat16):
                loss = _loss(network, batch, device)
            backpropagate(loss, network)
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


def learning_rate_share(step: int, steps: int, *, warm_up_steps: float) -> float:
    """The share of the peak learning rate at a step: a straight rise, and then a straight fall to 0."""
    return min((step + 1) / warm_up_steps, 1 - step / steps)


def backpropagate(loss: torch.Tensor, network: Network) -> None:
    """Work out the network's gradients, and clip them."""
    loss.backward()  # type: ignore[no-untyped-call]
    torch.nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT_NORM, foreach=True)


def _make_optimizer(network: Network, learning_rate: float) -> torch.optim.Optimizer:
    heads = [parameter for name, parameter in network.named_parameters() if not name.startswith("encoder.")]
    groups: list[dict[str, object]] = [
        {"params": list(network.encoder.parameters())},
        {"params": heads, "lr": learning_rate * _HEAD_SPEEDUP},
    ]
    return torch.optim.AdamW(groups, lr=learning_rate, weight_decay=_WEIGHT_DECAY, fused=True)


def _shuffled_batches(examples: list[Example], rng: random.Random) -> list[list[Example]]:
    """Each batch holds examples of like length, which need little padding."""
    ordered = sorted(examples, key=lambda example: len(example.pieces) + _LENGTH_JITTER * rng.random())
    batches = [ordered[first : first + _SENTENCES_PER_BATCH] for first in range(0, len(ordered), _SENTENCES_PER_BATCH)]
    return rng.sample(batches, len(batches))


def _loss(network: Network, batch: list[Example], device: torch.device) -> torch.Tensor:
    def as_tensor(rows: Sequence[Sequence[int]], fill: int = 0) -> torch.Tensor:
        return torch.from_numpy(padded(rows, fill)).to(device)

    pieces = as_tensor([example.pieces for example in batch])
    firsts = as_tensor([example.firsts for example in batch])
    mask = as_tensor([[1] * len(example.pieces) for example in batch])
    tags = as_tensor([example.tags for example in batch], IGNORED)
    certainties = as_tensor([example.certainties for example in batch], IGNORED)
    relations = _padded_relations(batch, width=firsts.shape[1]).to(device)
    counted = relations != IGNORED

    tag_scores, certainty_scores, relation_scores, _ = network(pieces, firsts, mask)
    # Sums, not means, so that a word weighs the same in a batch of short sentences as in one of long ones.
    tag_loss = cross_entropy(tag_scores.float().transpose(1, 2), tags, reduction="sum")
    certainty_loss = cross_entropy(certainty_scores.float().transpose(1, 2), certainties, reduction="sum")
    relation_loss = binary_cross_entropy_with_logits(
        relation_scores[counted].float(), relations[counted].float(), reduction="sum"
    )
    return (tag_loss + _CERTAINTY_WEIGHT * certainty_loss + relation_loss) / _LOSS_SCALE


def _padded_relations(batch: list[Example], width: int) -> torch.Tensor:
    relations = np.full((len(batch), width, width), IGNORED, np.int8)
    for row, example in enumerate(batch):
        word_count = len(example.relations)
        relations[row, :word_count, :word_count] = example.relations
    return torch.from_numpy(relations)
