"""Teach a small BERT to give a larger one's scores."""

import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from transformers import BertConfig, BertModel

from hilum.extraction.bert.encoding import Encoder, padded
from hilum.extraction.bert.extractor import BertExtractor
from hilum.extraction.bert.model_files import NETWORK
from hilum.extraction.bert.runtime import HEADS, Runtime
from hilum.extraction.bert.spans import spans_in
from hilum.extraction.records import EntityType, Extraction
from hilum.extraction.training.export import load_model
from hilum.extraction.training.fitting import training_device
from hilum.extraction.training.network import Network
from hilum.extraction.training.scrambling import Scrambler
from hilum.ontology import Linker

_SHAPE: dict[str, Any] = {
    "hidden_size": 128,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "intermediate_size": 384,
}
_TEMPERATURE, _LEARNING_RATE = 2.0, 3e-3


class _Lesson(NamedTuple):
    """A batch, with the teacher's scores."""

    pieces: Tensor
    firsts: Tensor
    tags: Tensor
    certainties: Tensor
    relations: Tensor
    owners: Tensor  # for each word, the number of its span from 1, or 0
    is_feature: Tensor


def distil(
    model: Path,
    linker: Linker,
    annotated: Sequence[Extraction],
    plain: Sequence[str],
    *,
    sentences: int,
    epochs: int,
    seed: int,
    on_progress: Callable[[float], None],
) -> Network:
    """Train on this many variations of the texts, as the model's large network reads them."""
    rng = random.Random(seed)
    teacher, tokenizer = load_model(model)
    seeds = [*annotated, *BertExtractor(linker, model, cascade=False).extract(plain) * 2]
    vocabulary = sorted(piece for piece in tokenizer.get_vocab() if piece.isalpha())
    texts = Scrambler(seeds, vocabulary, linker, rng).sample(sentences)
    lessons = list(_lessons(Runtime(model / NETWORK, torch.get_num_threads()), Encoder(tokenizer), linker, texts))
    return _taught(teacher, [own for _ in range(epochs) for own in rng.sample(lessons, len(lessons))], on_progress)


def _taught(teacher: Network, order: list[_Lesson], on_progress: Callable[[float], None]) -> Network:
    device, half = training_device()
    student = _student_of(teacher).to(device).eval()  # with so much text, dropout would only slow it
    matrices = {own for own in student.encoder.get_submodule("encoder").parameters() if own.ndim == 2}
    others = [own for own in student.parameters() if own not in matrices]
    optimizers = [
        torch.optim.Muon(list(matrices), _LEARNING_RATE, weight_decay=0.03, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, _LEARNING_RATE, weight_decay=0.01, fused=True),
    ]
    for step, lesson in enumerate(order):
        with torch.autocast(device.type, torch.bfloat16, enabled=half):
            loss = _loss(student, _Lesson(*(part.to(device) for part in lesson)))
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(student.parameters(), 1.0, foreach=True)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min((step + 1) / 200, 1 - step / len(order))
            optimizer.step()
            optimizer.zero_grad()
        on_progress((step + 1) / len(order))
    return student.cpu()


def _lessons(teacher: Runtime, encoder: Encoder, linker: Linker, texts: list[list[str]]) -> Iterator[_Lesson]:
    encoded = list(map(encoder.encode, texts))
    for batch, scores in teacher.run(encoded, HEADS):
        owners, is_feature = np.zeros((2, *scores[0].shape[:2]), np.int8)
        for row, (position, tags) in enumerate(zip(batch, scores[0].argmax(-1).tolist(), strict=True)):
            words = texts[position]
            for number, span in enumerate(spans_in(tags, words, linker.lexicon.find(words), linker), 1):
                owners[row, span.first : span.stop] = number
                is_feature[row, span.first : span.stop] = span.type is EntityType.FEATURE
        inputs = map(padded, zip(*(encoded[position] for position in batch), strict=True))
        yield _Lesson(
            *map(torch.from_numpy, (*inputs, *(own.astype(np.float16) for own in scores), owners, is_feature))
        )


def _student_of(teacher: Network) -> Network:
    """Its vectors for pieces and positions start as the teacher's, along their main axes."""
    config = BertConfig(vocab_size=teacher.encoder.config.vocab_size, hidden_act="relu", **_SHAPE)
    student = Network(BertModel(config))
    student.encoder.set_attn_implementation("eager")  # the quicker for short texts
    for name in ("word", "position"):
        vectors = teacher.encoder.get_parameter(f"embeddings.{name}_embeddings.weight").detach()
        vectors = vectors - vectors.mean(0)
        reduced = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[: config.hidden_size].T
        student.encoder.get_parameter(f"embeddings.{name}_embeddings.weight").data = 0.2 * reduced / reduced.std()
    return student


def _loss(student: Network, lesson: _Lesson) -> Tensor:
    def words_loss(ours: Tensor, theirs: Tensor, counted: Tensor) -> Tensor:
        taught = (theirs[counted].float() / _TEMPERATURE).softmax(-1)
        return cross_entropy(ours[counted].float() / _TEMPERATURE, taught, reduction="sum")

    tags, certainties, relations, _ = student(lesson.pieces, lesson.firsts)
    owners, is_feature = lesson.owners, lesson.is_feature > 0
    pairs = (owners[:, :, None] > 0) & is_feature[:, None] & (owners[:, :, None] != owners[:, None])
    taught = (lesson.relations[pairs].float() / _TEMPERATURE).sigmoid()
    return (
        words_loss(tags, lesson.tags, lesson.firsts > 0)
        + 3 * words_loss(certainties, lesson.certainties, is_feature)
        + binary_cross_entropy_with_logits(relations[pairs].float() / _TEMPERATURE, taught, reduction="sum")
    ) / 1000
