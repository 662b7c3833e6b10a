"""`python -m hilum.reports.training` trains the shipped parser again."""

import argparse
import random
from pathlib import Path

import torch

from hilum.reports.parsing.networks import MODEL
from hilum.reports.parsing.vocabulary import Vocabulary
from hilum.reports.training import corpus
from hilum.reports.training.awkward import awkward
from hilum.reports.training.combined import combined, without_chest_film
from hilum.reports.training.examples import Example, example_of
from hilum.reports.training.export import save_parser
from hilum.reports.training.fitting import fit
from hilum.reports.training.layouts import Style
from hilum.reports.training.meanings import known_words, meanings_of
from hilum.reports.training.modules import Parser
from hilum.reports.training.pools import Pools
from hilum.reports.training.recombining import made_up, snippet, varied

_EPOCHS = 64
_MADE_UP_AN_EPOCH = 2_500
_AWKWARD_AN_EPOCH = 2_000
_COMBINED_AN_EPOCH = 550
_WITHOUT_CHEST_FILM_AN_EPOCH = 300
_SNIPPETS_AN_EPOCH = 1_600


def train_parser(output: Path, epochs: int, seed: int) -> None:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    written = corpus.read_reports()
    sentences = corpus.read_sentences()
    findings = corpus.read_findings() + corpus.read_plain_findings()
    pools = Pools(written, sentences, findings, rng)

    def draw_epoch() -> list[Example]:
        reports = [varied(pools, report) for report in written]
        reports += [made_up(pools) for _ in range(_MADE_UP_AN_EPOCH)]
        reports += [awkward(pools) for _ in range(_AWKWARD_AN_EPOCH)]
        reports += [combined(pools) for _ in range(_COMBINED_AN_EPOCH)]
        reports += [without_chest_film(pools) for _ in range(_WITHOUT_CHEST_FILM_AN_EPOCH)]
        reports += [snippet(pools) for _ in range(_SNIPPETS_AN_EPOCH)]
        return [example_of(Style(rng).lay_out(report), report.kind) for report in reports]

    texts = findings + [text for pool in sentences.values() for text in pool]
    for report in written:
        texts += [f"{block.heading} {line.text}" for block in report.blocks for line in block.lines]
    words = known_words(texts)
    parser = Parser(meanings_of(words))
    fit(parser, Vocabulary(words), draw_epoch, epochs, rng)
    save_parser(parser, words, output)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--output", type=Path, default=MODEL)
    arguments.add_argument("--epochs", type=int, default=_EPOCHS)
    arguments.add_argument("--seed", type=int, default=0)
    train_parser(**vars(arguments.parse_args()))
