"""Rebuild the shipped model from the corpus: `make model`."""

from pathlib import Path

import torch
import typer
from rich.progress import Progress

from hilum.extraction.bert import BertExtractor
from hilum.extraction.encoding import Encoder
from hilum.extraction.model_files import SHIPPED_MODEL
from hilum.extraction.scoring import score_extractions
from hilum.extraction.training.corpus import read_corpus
from hilum.extraction.training.export import save_model
from hilum.extraction.training.fitting import fit
from hilum.extraction.training.pretrained import fit_vocabulary, load_pretrained
from hilum.ontology import Linker, load_ontology

BASE = "sentence-transformers/all-MiniLM-L6-v2"


def rebuild(output: Path = SHIPPED_MODEL, epochs: int = 22, learning_rate: float = 3e-4, seed: int = 0) -> None:
    torch.manual_seed(seed)
    linker = Linker(load_ontology())
    sentences, test = read_corpus("train"), read_corpus("test")
    network, tokenizer = load_pretrained(BASE)
    terms = [term for concept in linker.ontology.concepts.values() for term in concept.terms]
    tokenizer = fit_vocabulary(network, tokenizer, [*(sentence.text for sentence in sentences), *terms])
    with Progress() as progress:
        task = progress.add_task("Training", total=1)
        fit(
            network,
            Encoder(tokenizer),
            linker,
            [sentences] * epochs,
            learning_rate=learning_rate,
            seed=seed,
            on_progress=lambda share: progress.update(task, completed=share),
        )
    provenance = {"base": BASE, "sentences": len(sentences), "epochs": epochs, "seed": seed}
    save_model(network, tokenizer, output, provenance=provenance)
    found = BertExtractor(linker, output).extract([sentence.text for sentence in test])
    for name, f1 in score_extractions(found, test).items():
        print(f"{name}: F1 {f1:.3f}")


if __name__ == "__main__":
    typer.run(rebuild)
