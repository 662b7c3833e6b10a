"""Rebuild the shipped model from the corpus: `make model`."""

from pathlib import Path

import rich.progress
import torch
import typer
from tokenizers import Tokenizer

from hilum.extraction.bert.encoding import Encoder
from hilum.extraction.bert.extractor import BertExtractor
from hilum.extraction.bert.model_files import SHIPPED_MODEL, SMALL_NETWORK_FILE, TOKENIZER_FILE
from hilum.extraction.records import Extraction
from hilum.extraction.scoring import score_extractions
from hilum.extraction.training.corpus import read_corpus, read_plain
from hilum.extraction.training.distilling import distil
from hilum.extraction.training.fitting import fit
from hilum.extraction.training.onnx_export import load_model, save_model, save_network
from hilum.extraction.training.pretrained import fit_vocabulary, load_pretrained
from hilum.extraction.training.quantising import input_ranges
from hilum.ontology import Linker, load_ontology
from hilum.progress import Progress
from hilum.words import WORD

_BASE = "sentence-transformers/all-MiniLM-L6-v2"
_EPOCHS = 28
_LEARNING_RATE = 3e-4
_REFINING_EPOCHS = 3
_REFINING_RATE = 6e-5
_REFINING_REPEATS = 8  # of each sentence of the second stage, in each epoch
_DISTILLING_SENTENCES = 450_000
_DISTILLING_EPOCHS = 4
_CALIBRATION_STRIDE = 10  # every tenth sentence sets the ranges of the small network's 8-bit inputs


def rebuild(output: Path = SHIPPED_MODEL, large: bool = True, seed: int = 0) -> None:
    """Train the large network, unless --no-large keeps the one that is there, and distil it."""
    torch.manual_seed(seed)
    linker = Linker(load_ontology())
    sentences = read_corpus("train")
    gaps = read_corpus("refine")
    test = read_corpus("test")
    with rich.progress.Progress() as display:
        if large:
            _build_large_network(output, linker, sentences, seed, _add_bar(display, "Training"))
            _refine_large_network(output, linker, sentences, gaps, seed, _add_bar(display, "Refining"))
        weighted = sentences + gaps * _REFINING_REPEATS
        _build_small_network(output, linker, weighted, seed, _add_bar(display, "Distilling"))
    found = BertExtractor(linker, output).extract([sentence.text for sentence in test])
    for name, f1 in score_extractions(found, test).items():
        print(f"{name}: F1 {f1:.3f}")


def _add_bar(display: rich.progress.Progress, description: str) -> Progress:
    task = display.add_task(description, total=1)
    return lambda share: display.update(task, completed=share)


def _build_large_network(
    output: Path, linker: Linker, sentences: list[Extraction], seed: int, on_progress: Progress
) -> None:
    network, tokenizer = load_pretrained(_BASE)
    texts = [sentence.text for sentence in sentences]
    for concept in linker.ontology.concepts.values():
        texts += concept.terms
    tokenizer = fit_vocabulary(network, tokenizer, texts)
    epochs = [sentences] * _EPOCHS
    fit(network, Encoder(tokenizer), linker, epochs, learning_rate=_LEARNING_RATE, seed=seed, on_progress=on_progress)
    provenance = {"base": _BASE, "sentences": len(sentences), "epochs": _EPOCHS, "seed": seed}
    save_model(network, tokenizer, output, provenance=provenance)


def _refine_large_network(
    output: Path, linker: Linker, sentences: list[Extraction], gaps: list[Extraction], seed: int, on_progress: Progress
) -> None:
    """A short, gentle second stage, which mends the `gaps` and leaves the network's other readings much as they are."""
    torch.manual_seed(seed)
    network, tokenizer = load_model(output)
    epochs = [sentences + gaps * _REFINING_REPEATS] * _REFINING_EPOCHS
    fit(network, Encoder(tokenizer), linker, epochs, learning_rate=_REFINING_RATE, seed=seed, on_progress=on_progress)
    provenance = {
        "base": _BASE,
        "sentences": len(sentences) + len(gaps),
        "epochs": _EPOCHS + _REFINING_EPOCHS,
        "seed": seed,
    }
    save_model(network, tokenizer, output, provenance=provenance)


def _build_small_network(
    output: Path, linker: Linker, sentences: list[Extraction], seed: int, on_progress: Progress
) -> None:
    torch.manual_seed(seed)  # so that --no-large gives the same student
    student = distil(
        output,
        linker,
        sentences,
        read_plain(),
        sentences=_DISTILLING_SENTENCES,
        epochs=_DISTILLING_EPOCHS,
        seed=seed,
        on_progress=on_progress,
    )
    encoder = Encoder(Tokenizer.from_file(str(output / TOKENIZER_FILE)))
    calibration = [encoder.encode(WORD.findall(sentence.text)) for sentence in sentences[::_CALIBRATION_STRIDE]]
    save_network(student, output / SMALL_NETWORK_FILE, input_ranges(student, calibration))


if __name__ == "__main__":
    typer.run(rebuild)
