"""Rebuild the shipped model from the corpus: `make model`."""

from collections.abc import Callable
from pathlib import Path

import torch
import typer
from rich.progress import Progress
from tokenizers import Tokenizer

from hilum.extraction.bert.encoding import Encoder
from hilum.extraction.bert.extractor import BertExtractor
from hilum.extraction.bert.model_files import SHIPPED_MODEL, SMALL_NETWORK, TOKENIZER
from hilum.extraction.scoring import score_extractions
from hilum.extraction.training.corpus import read_corpus, read_plain
from hilum.extraction.training.distilling import distil
from hilum.extraction.training.export import save_model, save_network
from hilum.extraction.training.fitting import fit
from hilum.extraction.training.pretrained import fit_vocabulary, load_pretrained
from hilum.extraction.training.quantising import input_ranges
from hilum.ontology import WORD, Linker, load_ontology

BASE = "sentence-transformers/all-MiniLM-L6-v2"
_EPOCHS, _LEARNING_RATE = 22, 3e-4
_DISTILLED = {"sentences": 600_000, "epochs": 5}


def rebuild(output: Path = SHIPPED_MODEL, large: bool = True, seed: int = 0) -> None:
    """Train the large network, unless --no-large keeps the one that is there, and distil it."""
    torch.manual_seed(seed)
    linker = Linker(load_ontology())
    sentences, test = read_corpus("train"), read_corpus("test")
    with Progress() as progress:

        def bar(description: str) -> Callable[[float], None]:
            task = progress.add_task(description, total=1)
            return lambda share: progress.update(task, completed=share)

        if large:
            network, tokenizer = load_pretrained(BASE)
            terms = [term for concept in linker.ontology.concepts.values() for term in concept.terms]
            tokenizer = fit_vocabulary(network, tokenizer, [*(sentence.text for sentence in sentences), *terms])
            encoder, epochs = Encoder(tokenizer), [sentences] * _EPOCHS
            fit(network, encoder, linker, epochs, learning_rate=_LEARNING_RATE, seed=seed, on_progress=bar("Training"))
            provenance = {"base": BASE, "sentences": len(sentences), "epochs": _EPOCHS, "seed": seed}
            save_model(network, tokenizer, output, provenance=provenance)
        small = distil(output, linker, sentences, read_plain(), seed=seed, on_progress=bar("Distilling"), **_DISTILLED)
    encoder = Encoder(Tokenizer.from_file(str(output / TOKENIZER)))
    ranges = input_ranges(small, (encoder.encode(WORD.findall(own.text)) for own in sentences[::10]))
    save_network(small, output / SMALL_NETWORK, ranges)
    found = BertExtractor(linker, output).extract([sentence.text for sentence in test])
    for name, f1 in score_extractions(found, test).items():
        print(f"{name}: F1 {f1:.3f}")


if __name__ == "__main__":
    typer.run(rebuild)
