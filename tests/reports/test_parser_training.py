"""The parser can be trained again: what its networks learn in torch, they say in ONNX."""

import random

import pytest
import torch

from hilum.reports import read_reports
from hilum.reports.parsing import parse_reports
from hilum.reports.parsing.networks import KINDS, Networks
from hilum.reports.parsing.vocabulary import Vocabulary
from hilum.reports.training import corpus
from hilum.reports.training.examples import example_of
from hilum.reports.training.export import save_parser
from hilum.reports.training.fitting import fit
from hilum.reports.training.layouts import Style
from hilum.reports.training.modules import Parser
from hilum.reports.training.pools import Pools
from hilum.reports.training.recombining import made_up


def test_the_corpus_is_well_formed():
    reports = corpus.read_reports()
    assert {report.kind for report in reports} == set(KINDS)
    lines = [line for report in reports for block in report.blocks for line in block.lines]
    assert [line.text for line in lines if line.text.startswith(("(film", "(history", "[findings", "@"))] == []


@pytest.mark.slow
@pytest.mark.longest
def test_a_short_training_learns_to_set_the_history_aside(tmp_path):
    torch.manual_seed(0)
    rng = random.Random(0)
    pools = Pools(corpus.read_reports(), corpus.read_sentences(), corpus.read_findings(), rng)
    words = ["pneumonia", "left", "effusion", "there", "is"]
    parser = Parser(torch.zeros(1 + len(words), 4, dtype=torch.int8))

    def draw_epoch():
        return [example_of(Style(rng).lay_out(made_up(pools)), "chest") for _ in range(1_000)]

    fit(parser, Vocabulary(words), draw_epoch, 3, rng)
    save_parser(parser, words, tmp_path)
    reports = read_reports("HISTORY: Pneumonia.\nFINDINGS: There is\nleft effusion.")
    (parsed,) = parse_reports(reports, Networks(tmp_path))
    assert [(sentence.role, sentence.text) for sentence in parsed.sentences] == [
        ("history", "Pneumonia."),
        ("film", "There is left effusion."),
    ]
