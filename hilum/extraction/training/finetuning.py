"""Fine-tune on a site's own annotated sentences, and judge the result on some that were held out."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from hilum.errors import InputError, need_extra
from hilum.extraction.bert.encoding import Encoder
from hilum.extraction.bert.extractor import BertExtractor
from hilum.extraction.bert.model_files import SHIPPED_MODEL
from hilum.extraction.formats.markup import read_markup
from hilum.extraction.formats.radgraph import read_radgraph
from hilum.extraction.records import Entity, Extraction
from hilum.extraction.scoring import score_extractions
from hilum.extraction.training.corpus import read_corpus
from hilum.files import replacing
from hilum.ontology import Linker, load_ontology

FEWEST_SENTENCES = 10
_HELD_OUT, _OWN, _SCORE, _MOST_FORGOTTEN = "held out", "hilum's own", "features with certainty", 0.015
_MOST_REPEATS = 16
_FEWEST_REPLAYED = 256  # of the project's sentences in each epoch, so that the model forgets nothing


def finetune(
    annotated: Sequence[str | Path], output: str | Path, *, model: str | Path | None = None, **options: Any
) -> pd.DataFrame:
    """Train on files of markup or RadGraph JSON, save a model folder, and return its F1 beside the current model's.

    Training continues from `model`, by default the shipped one. The options are those of `train_on`.
    """
    return train_on(
        [], annotated, Path(output), model=Path(model or SHIPPED_MODEL), linker=Linker(load_ontology()), **options
    )


def is_better(scores: pd.DataFrame) -> bool:
    """Better on the held-out sentences, hardly worse on hilum's own, and no worse on any evaluation task."""
    f1 = scores.assign(f1=scores[_SCORE].fillna(scores.get("labels", 0))).pivot(
        index="test", columns="model", values="f1"
    )
    gains = f1["new"] - f1["current"]
    return bool(gains[_HELD_OUT] > 0 and gains[_OWN] >= -_MOST_FORGOTTEN and not (gains.drop(_OWN) < 0).any())


def train_on(
    sentences: Sequence[Extraction],
    annotated: Sequence[str | Path],
    output: Path,
    *,
    model: Path,
    linker: Linker,
    base: str | None = None,
    epochs: int = 10,
    learning_rate: float = 2e-4,
    held_out: float = 0.2,
    with_corpus: bool = True,
    seed: int = 0,
    on_progress: Callable[[float], None] = lambda _: None,
) -> pd.DataFrame:
    """Training continues from `model`, or starts from the Hugging Face encoder `base`."""
    need_extra("train", "Fine-tuning", "torch", "transformers", "onnx", "onnxscript")
    if output.exists() or not output.parent.is_dir():
        raise InputError(f"{output} cannot be the new model's folder. Give a new name, inside a folder that exists.")
    if epochs < 1 or not 0 < held_out < 1 or not 0 < learning_rate < 1:
        raise InputError("Give at least 1 epoch, and a held-out share and a learning rate between 0 and 1.")
    rng, from_files = random.Random(seed), [group for path in annotated for group in _read(Path(path), linker)]
    train, test = _split([*([own] for own in sentences), *from_files], held_out, rng)
    before = BertExtractor(linker, model)

    import torch

    from hilum.extraction.training.export import load_model, save_model
    from hilum.extraction.training.fitting import fit
    from hilum.extraction.training.pretrained import load_pretrained

    torch.manual_seed(seed)
    network, tokenizer = load_pretrained(base) if base else load_model(model)
    unseen = {sentence.text for sentence in test}
    corpus = [sentence for sentence in read_corpus("train") if sentence.text not in unseen] if with_corpus else []
    replayed = len(corpus) if base else min(len(corpus), max(_FEWEST_REPLAYED, len(train)))
    # What the model gets wrong is repeated, or the rest would drown it.
    found = before.extract([sentence.text for sentence in train])
    wrong = [own for own, read in zip(train, found, strict=True) if _findings(own) != _findings(read)]
    repeated = train + wrong * min(_MOST_REPEATS, replayed // max(1, len(wrong)))
    schedule = [repeated + rng.sample(corpus, replayed) for _ in range(epochs)]
    fit(network, Encoder(tokenizer), linker, schedule, learning_rate=learning_rate, seed=seed, on_progress=on_progress)
    with replacing(output) as draft:
        provenance = {"base": Path(base).name if base else "a hilum model", "sentences": len(train), "epochs": epochs}
        save_model(network, tokenizer, draft, provenance={**provenance, "seed": seed})
    extractors = {"current": before, "new": BertExtractor(linker, output)}
    return pd.DataFrame(
        {"test": name, "size": len(sentences), "model": which}
        | score_extractions(extractor.extract([sentence.text for sentence in sentences]), sentences)
        for name, sentences in {_HELD_OUT: test, _OWN: read_corpus("test")}.items()
        for which, extractor in extractors.items()
    )


def _findings(sentence: Extraction) -> list[Entity]:
    return [entity for entity in sentence.entities if entity.certainty]


def _read(path: Path, linker: Linker) -> list[list[Extraction]]:
    """Groups of sentences that stay side by side when shuffled, as those of one report do."""
    if path.suffix.lower() == ".json":
        return read_radgraph(path, linker)
    return [[sentence] for sentence in read_markup(path)]


def _split(
    groups: list[list[Extraction]], share: float, rng: random.Random
) -> tuple[list[Extraction], list[Extraction]]:
    """Sentences to train on and to test on. A repeated sentence counts once, so none is on both sides."""
    rng.shuffle(groups)
    sentences = list({sentence.text: sentence for group in groups for sentence in group}.values())
    if len(sentences) < FEWEST_SENTENCES or not any(sentence.entities for sentence in sentences):
        raise InputError(
            f"The files hold {sum(bool(sentence.entities) for sentence in sentences)} different annotated sentences. "
            f"Give at least {FEWEST_SENTENCES}, in the markup of docs/markup.md or as RadGraph JSON."
        )
    cut = min(max(1, round(share * len(sentences))), len(sentences) - 1)
    return sentences[cut:], sentences[:cut]
