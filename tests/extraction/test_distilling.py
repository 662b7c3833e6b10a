"""Distilling and quantising, from end to end, on networks of one narrow layer."""

import numpy as np
import pytest
from tokenizers import Tokenizer

from hilum.extraction.bert.encoding import Encoder
from hilum.extraction.bert.model_files import NETWORK_FILE, SHIPPED_MODEL, SMALL_NETWORK_FILE, TOKENIZER_FILE
from hilum.extraction.bert.runtime import HEADS, Runtime
from hilum.extraction.training.corpus import read_corpus
from hilum.progress import no_progress
from hilum.words import WORD

TINY_SHAPE = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}


def tiny_teacher(vocabulary_size):
    """Untrained, but with weights so large that its layer matters and that it has clear opinions to learn."""
    from transformers import BertConfig, BertModel

    from hilum.extraction.training.network import Network

    config = BertConfig(vocab_size=vocabulary_size, initializer_range=0.1, **TINY_SHAPE)
    teacher = Network(BertModel(config)).eval()
    teacher.tags.weight.data *= 4
    teacher.certainties.weight.data *= 4
    return teacher


def float_scores(network, texts):
    """For each head, the network's scores of all the texts, in one flat array."""
    import torch

    scores = {head: [] for head in HEADS}
    for text in texts:
        with torch.no_grad():
            outputs = network(torch.tensor([text.pieces]), torch.tensor([text.firsts]))
        for head, output in zip(HEADS, outputs, strict=False):
            scores[head].extend(output.flatten().tolist())
    return {head: np.array(values) for head, values in scores.items()}


def eight_bit_scores(path, texts):
    """As `float_scores`, for a saved network."""
    runtime = Runtime(path, threads=1)
    scores = {head: [] for head in HEADS}
    for text in texts:
        [(_, outputs)] = runtime.run([text], HEADS)
        for head, output in zip(HEADS, outputs, strict=True):
            scores[head].extend(output.flatten().tolist())
    return {head: np.array(values) for head, values in scores.items()}


def correlation(first, second):
    return np.corrcoef(first, second)[0, 1]


def assert_only_rounding_differs(eight_bit, exact):
    for head in HEADS:
        error = np.abs(eight_bit[head] - exact[head]).mean() / exact[head].std()
        assert 1e-4 < error < 0.02, head  # with no error at all, nothing would have been quantised


@pytest.mark.slow
@pytest.mark.longest
def test_a_student_learns_its_teacher_and_both_survive_quantising(tmp_path, linker, monkeypatch):
    import torch

    from hilum.extraction.training import distilling
    from hilum.extraction.training.onnx_export import save_model, save_network
    from hilum.extraction.training.quantising import input_ranges

    torch.manual_seed(0)
    monkeypatch.setattr(distilling, "STUDENT_SHAPE", TINY_SHAPE)
    tokenizer = Tokenizer.from_file(str(SHIPPED_MODEL / TOKENIZER_FILE))
    encoder = Encoder(tokenizer)
    sentences = read_corpus("test")
    seen = sentences[0:200:2]
    seen_texts = [encoder.encode(WORD.findall(sentence.text)) for sentence in seen]
    unseen_texts = [encoder.encode(WORD.findall(sentence.text)) for sentence in sentences[1:60:2]]

    teacher = tiny_teacher(tokenizer.get_vocab_size())
    save_model(teacher, tokenizer, tmp_path, provenance={})
    teacher_scores = float_scores(teacher, unseen_texts)
    assert_only_rounding_differs(eight_bit_scores(tmp_path / NETWORK_FILE, unseen_texts), teacher_scores)

    student = distilling.distil(tmp_path, linker, seen, [], sentences=300, epochs=8, seed=0, on_progress=no_progress)
    student_scores = float_scores(student, unseen_texts)
    for head in HEADS:
        assert correlation(student_scores[head], teacher_scores[head]) > 0.5, head  # an untrained one is near 0

    save_network(student, tmp_path / SMALL_NETWORK_FILE, input_ranges(student, seen_texts))
    assert_only_rounding_differs(eight_bit_scores(tmp_path / SMALL_NETWORK_FILE, unseen_texts), student_scores)
