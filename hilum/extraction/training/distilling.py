"""Teach a small BERT, the student, to give the scores of a larger one, the teacher."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from transformers import BertConfig, BertModel

from hilum.extraction.bert.encoding import Encoder, padded
from hilum.extraction.bert.extractor import BertExtractor
from hilum.extraction.bert.model_files import NETWORK_FILE
from hilum.extraction.bert.runtime import HEADS, Runtime
from hilum.extraction.bert.spans import spans_in
from hilum.extraction.records import EntityType, Extraction
from hilum.extraction.training.fitting import backpropagate, learning_rate_share, training_device
from hilum.extraction.training.network import Network
from hilum.extraction.training.onnx_export import load_model
from hilum.extraction.training.scrambling import Scrambler
from hilum.ontology import Linker
from hilum.progress import Progress

STUDENT_SHAPE: dict[str, Any] = {
    "hidden_size": 128,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "intermediate_size": 384,
}
_PLAIN_REPEATS = 2  # a plain sentence is drawn this much more often than an annotated one
_EMBEDDING_STD = 0.2
_TEMPERATURE = 2.0
_LEARNING_RATE = 3e-3
_WARM_UP_STEPS = 200
_CERTAINTY_WEIGHT = 3
_LOSS_SCALE = 1000  # about the pieces of a batch
_NO_SPAN = 0


class _TeacherBatch(NamedTuple):
    """A batch of inputs, with the teacher's scores for them."""

    pieces: Tensor
    firsts: Tensor
    tags: Tensor
    certainties: Tensor
    relations: Tensor
    span_numbers: Tensor  # for each word, the number of its span from 1, or _NO_SPAN
    is_feature: Tensor  # for each word

    def to(self, device: torch.device) -> "_TeacherBatch":
        tensors = [tensor.to(device) for tensor in self]
        return _TeacherBatch(*tensors)


def distil(
    model: Path,
    linker: Linker,
    annotated: Sequence[Extraction],
    plain: Sequence[str],
    *,
    sentences: int,
    epochs: int,
    seed: int,
    on_progress: Progress,
) -> Network:
    """Train a student of the model's large network, on up to `sentences` variations of the annotated and plain ones."""
    rng = random.Random(seed)
    teacher, tokenizer = load_model(model)
    plain_extractions = BertExtractor(linker, model, cascade=False).extract(plain)
    originals = list(annotated) + plain_extractions * _PLAIN_REPEATS
    vocabulary = sorted(piece for piece in tokenizer.get_vocab() if piece.isalpha())
    texts = Scrambler(originals, vocabulary, linker, rng).sample(sentences)

    runtime = Runtime(model / NETWORK_FILE, torch.get_num_threads())
    batches = list(_teacher_batches(runtime, Encoder(tokenizer), linker, texts))
    steps = []
    for _ in range(epochs):
        steps += rng.sample(batches, len(batches))
    student = _new_student(teacher)
    _train_student(student, steps, on_progress)
    return student


def _teacher_batches(
    teacher: Runtime, encoder: Encoder, linker: Linker, texts: list[list[str]]
) -> Iterator[_TeacherBatch]:
    encoded = [encoder.encode(words) for words in texts]
    for batch, (tags, certainties, relations) in teacher.run(encoded, HEADS):
        span_numbers = np.full(tags.shape[:2], _NO_SPAN, np.int8)
        is_feature = np.zeros(tags.shape[:2], bool)
        best_tags = tags.argmax(-1).tolist()
        for row, position in enumerate(batch):
            words = texts[position]
            spans = spans_in(best_tags[row], words, linker.lexicon.find(words), linker)
            for number, span in enumerate(spans, start=1):
                span_numbers[row, span.first : span.stop] = number
                is_feature[row, span.first : span.stop] = span.type is EntityType.FEATURE
        yield _TeacherBatch(
            pieces=torch.from_numpy(padded([encoded[position].pieces for position in batch])),
            firsts=torch.from_numpy(padded([encoded[position].firsts for position in batch])),
            tags=torch.from_numpy(tags.astype(np.float16)),  # halved, since every batch stays in memory
            certainties=torch.from_numpy(certainties.astype(np.float16)),
            relations=torch.from_numpy(relations.astype(np.float16)),
            span_numbers=torch.from_numpy(span_numbers),
            is_feature=torch.from_numpy(is_feature),
        )


def _new_student(teacher: Network) -> Network:
    """Its vectors for pieces and positions start as the teacher's, along their main axes."""
    config = BertConfig(vocab_size=teacher.encoder.config.vocab_size, hidden_act="relu", **STUDENT_SHAPE)
    student = Network(BertModel(config))
    student.encoder.set_attn_implementation("eager")  # the quicker for short texts
    for name in ("embeddings.word_embeddings.weight", "embeddings.position_embeddings.weight"):
        vectors = teacher.encoder.get_parameter(name).detach()
        centred = vectors - vectors.mean(0)
        main_axes = torch.linalg.svd(centred, full_matrices=False).Vh[: config.hidden_size]
        reduced = centred @ main_axes.T
        student.encoder.get_parameter(name).data = _EMBEDDING_STD * reduced / reduced.std()
    return student


def _train_student(student: Network, steps: list[_TeacherBatch], on_progress: Progress) -> None:
    device, use_bfloat16 = training_device()
    student.to(device).eval()  # with so much text, dropout would only slow it
    optimizers = _make_optimizers(student)
    for step, batch in enumerate(steps):
        with torch.autocast(device.type, torch.bfloat16, enabled=use_bfloat16):
            loss = _loss(student, batch.to(device))
        backpropagate(loss, student)
        share = learning_rate_share(step, len(steps), warm_up_steps=_WARM_UP_STEPS)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = _LEARNING_RATE * share
            optimizer.step()
            optimizer.zero_grad()
        on_progress((step + 1) / len(steps))
    student.cpu()


def _make_optimizers(student: Network) -> list[torch.optim.Optimizer]:
    """Muon for the matrices of the transformer's layers, and AdamW for all else."""
    layers = student.encoder.get_submodule("encoder")
    matrices = {parameter for parameter in layers.parameters() if parameter.ndim == 2}
    others = [parameter for parameter in student.parameters() if parameter not in matrices]
    return [
        torch.optim.Muon(list(matrices), _LEARNING_RATE, weight_decay=0.03, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, _LEARNING_RATE, weight_decay=0.01, fused=True),
    ]


def _loss(student: Network, batch: _TeacherBatch) -> Tensor:
    tags, certainties, relations, _ = student(batch.pieces, batch.firsts)
    is_word = batch.firsts > 0  # the rest is padding
    source_spans = batch.span_numbers[:, :, None]
    feature_spans = batch.span_numbers[:, None]
    may_relate = (source_spans != _NO_SPAN) & batch.is_feature[:, None] & (source_spans != feature_spans)

    tag_loss = _soft_cross_entropy(tags[is_word], batch.tags[is_word])
    certainty_loss = _soft_cross_entropy(certainties[batch.is_feature], batch.certainties[batch.is_feature])
    relation_loss = binary_cross_entropy_with_logits(
        _softened(relations[may_relate]), _softened(batch.relations[may_relate]).sigmoid(), reduction="sum"
    )
    return (tag_loss + _CERTAINTY_WEIGHT * certainty_loss + relation_loss) / _LOSS_SCALE


def _soft_cross_entropy(student_scores: Tensor, teacher_scores: Tensor) -> Tensor:
    return cross_entropy(_softened(student_scores), _softened(teacher_scores).softmax(-1), reduction="sum")


def _softened(scores: Tensor) -> Tensor:
    return scores.float() / _TEMPERATURE
