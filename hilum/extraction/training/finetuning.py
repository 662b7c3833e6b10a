"""Fine-tune on a site's own annotated sentences, and judge the result on some that were held out."""

import random
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

import pandas as pd

from hilum.errors import InputError, need_extra
from hilum.extraction.bert.encoding import Encoder
from hilum.extraction.bert.extractor import BertExtractor
from hilum.extraction.bert.model_files import SHIPPED_MODEL
from hilum.extraction.formats.markup import read_markup
from hilum.extraction.formats.radgraph import RADGRAPH_SUFFIXES, read_radgraph
from hilum.extraction.records import Extraction, Extractor
from hilum.extraction.scoring import FEATURES_WITH_CERTAINTY, score_extractions
from hilum.extraction.training.corpus import read_corpus
from hilum.extraction.training.replay import plan_epochs
from hilum.files import replacing
from hilum.ontology import Linker, load_ontology
from hilum.progress import Progress, no_progress

FEWEST_SENTENCES = 10
DEFAULT_EPOCHS = 10
DEFAULT_LEARNING_RATE = 2e-4
DEFAULT_HELD_OUT = 0.2

_HELD_OUT_TEST = "held out"
_CORPUS_TEST = "hilum's own"
_MAX_LOSS_ON_CORPUS = 0.015  # of F1


def finetune(
    annotated: Sequence[str | Path],
    output: str | Path,
    *,
    model: str | Path | None = None,
    base: str | None = None,
    epochs: int = DEFAULT_EPOCHS,
    learning_rate: float = DEFAULT_LEARNING_RATE,
    held_out: float = DEFAULT_HELD_OUT,
    with_corpus: bool = True,
    seed: int = 0,
    on_progress: Progress = no_progress,
) -> pd.DataFrame:
    """Teach the BERT some annotated sentences, save it, and score it beside the current model. Needs the `train` extra.

    Args:
        annotated: Files with at least 10 sentences in all, as RadGraph (.json, .jsonl) or as in docs/markup.md.
        output: The new model's folder. It must not exist yet, but its parent must.
        model: The current model's folder, from which training continues. By default the shipped model.
        base: Start from this Hugging Face BERT instead, by name or folder. `model` is then only compared with.
        epochs: Passes over the sentences.
        learning_rate: The encoder's peak learning rate.
        held_out: The share of the sentences that is kept for scoring, and not trained on.
        with_corpus: Mix in hilum's own training sentences, so that the model does not forget them.
        seed: Decides which sentences are held out, and every random draw of training.
        on_progress: Called after each step of training with the share that is done.

    Returns:
        A row for each `test` ("held out", "hilum's own") and `model` ("current", "new"), with the test's `size` in
        sentences and the F1 of `entities`, `features with certainty` and `relations`.

    Example:
        >>> import hilum
        >>> scores = hilum.finetune(["site.txt"], "my-model", epochs=4)  # doctest: +SKIP
        >>> labels = hilum.label(["Left pneumothorax."], model="my-model")  # doctest: +SKIP
    """
    return train_on(
        [],
        annotated,
        Path(output),
        model=Path(model or SHIPPED_MODEL),
        linker=Linker(load_ontology()),
        base=base,
        epochs=epochs,
        learning_rate=learning_rate,
        held_out=held_out,
        with_corpus=with_corpus,
        seed=seed,
        on_progress=on_progress,
    )


def is_better(scores: pd.DataFrame) -> bool:
    """Better on the held-out sentences, hardly worse on hilum's own, and no worse on any evaluation task."""
    f1 = scores[FEATURES_WITH_CERTAINTY].fillna(scores.get("labels", 0))  # a task's rows score labels, not features
    by_test = scores.assign(f1=f1).pivot(index="test", columns="model", values="f1")
    gains = by_test["new"] - by_test["current"]
    has_learnt = gains[_HELD_OUT_TEST] > 0
    remembers_corpus = gains[_CORPUS_TEST] >= -_MAX_LOSS_ON_CORPUS
    is_worse_elsewhere = (gains.drop(_CORPUS_TEST) < 0).any()
    return bool(has_learnt and remembers_corpus and not is_worse_elsewhere)


def train_on(
    sentences: Sequence[Extraction],
    annotated: Sequence[str | Path],
    output: Path,
    *,
    model: Path,
    linker: Linker,
    base: str | None = None,
    epochs: int = DEFAULT_EPOCHS,
    learning_rate: float = DEFAULT_LEARNING_RATE,
    held_out: float = DEFAULT_HELD_OUT,
    with_corpus: bool = True,
    seed: int = 0,
    on_progress: Progress = no_progress,
) -> pd.DataFrame:
    """As `finetune`, but on `sentences` as well as the files, and with the ontology of `linker`."""
    need_extra("train", "Fine-tuning", "torch", "transformers", "onnx", "onnxscript")
    _check_options(output, epochs, learning_rate, held_out)
    rng = random.Random(seed)
    train, test = _split(_gather_groups(sentences, annotated, linker), held_out, rng)
    current = BertExtractor(linker, model)

    import torch

    from hilum.extraction.training.fitting import fit
    from hilum.extraction.training.onnx_export import load_model, save_model
    from hilum.extraction.training.pretrained import load_pretrained

    torch.manual_seed(seed)
    network, tokenizer = load_pretrained(base) if base else load_model(model)
    corpus = _corpus_without(test) if with_corpus else []
    plan = plan_epochs(train, corpus, current, epochs=epochs, whole_corpus=bool(base), rng=rng)
    fit(network, Encoder(tokenizer), linker, plan, learning_rate=learning_rate, seed=seed, on_progress=on_progress)
    base_name = Path(base).name if base else "a hilum model"
    provenance = {"base": base_name, "sentences": len(train), "epochs": epochs, "seed": seed}
    with replacing(output) as draft:
        save_model(network, tokenizer, draft, provenance=provenance)
    return _score_table({"current": current, "new": BertExtractor(linker, output)}, test)


def _check_options(output: Path, epochs: int, learning_rate: float, held_out: float) -> None:
    if output.exists() or not output.parent.is_dir():
        raise InputError(f"{output} cannot be the new model's folder. Give a new name, inside a folder that exists.")
    if epochs < 1 or not 0 < held_out < 1 or not 0 < learning_rate < 1:
        raise InputError("Give at least 1 epoch, and a held-out share and a learning rate between 0 and 1.")


def _gather_groups(
    sentences: Sequence[Extraction], files: Sequence[str | Path], linker: Linker
) -> list[list[Extraction]]:
    """Groups of sentences that stay side by side when shuffled, as those of one report do."""
    groups = [[sentence] for sentence in sentences]
    for path in map(Path, files):
        if path.suffix.lower() in RADGRAPH_SUFFIXES:
            groups += read_radgraph(path, linker)
        else:
            groups += [[sentence] for sentence in read_markup(path)]
    return groups


def _split(
    groups: list[list[Extraction]], held_out: float, rng: random.Random
) -> tuple[list[Extraction], list[Extraction]]:
    """Sentences to train on and to test on. A repeated sentence counts once, so none is on both sides."""
    rng.shuffle(groups)
    by_text = {sentence.text: sentence for sentence in chain.from_iterable(groups)}
    sentences = list(by_text.values())
    annotated_count = sum(1 for sentence in sentences if sentence.entities)
    if len(sentences) < FEWEST_SENTENCES or annotated_count == 0:
        raise InputError(
            f"The files hold {annotated_count} different annotated sentences. "
            f"Give at least {FEWEST_SENTENCES}, in the markup of docs/markup.md or as RadGraph JSON."
        )
    test_size = max(1, round(held_out * len(sentences)))
    test_size = min(test_size, len(sentences) - 1)
    return sentences[test_size:], sentences[:test_size]


def _corpus_without(test: list[Extraction]) -> list[Extraction]:
    test_texts = {sentence.text for sentence in test}
    return [sentence for sentence in read_corpus("train") if sentence.text not in test_texts]


def _score_table(extractors: Mapping[str, Extractor], held_out: list[Extraction]) -> pd.DataFrame:
    tests = {_HELD_OUT_TEST: held_out, _CORPUS_TEST: read_corpus("test")}
    rows = []
    for test_name, sentences in tests.items():
        texts = [sentence.text for sentence in sentences]
        for model_name, extractor in extractors.items():
            scores = score_extractions(extractor.extract(texts), sentences)
            rows.append({"test": test_name, "size": len(sentences), "model": model_name, **scores})
    return pd.DataFrame(rows)
