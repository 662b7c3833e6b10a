"""Save the parser's networks as ONNX."""

import warnings
from pathlib import Path

import torch

from hilum.reports.parsing.line_breaks import FEATURE_COUNT, WORDS_AFTER, WORDS_BEFORE
from hilum.reports.parsing.networks import KNOWN_WORDS
from hilum.reports.parsing.roles import PLACE_BITS
from hilum.reports.parsing.vocabulary import PIECES_A_WORD
from hilum.reports.training.modules import SENTENCE_WIDTH, WORD_WIDTH, Parser


def save_parser(parser: Parser, words: list[str], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    (folder / KNOWN_WORDS).write_text("\n".join(words) + "\n", encoding="utf-8", newline="\n")
    parser.words.pieces.half()  # which halves the largest table
    # For each network: example inputs, and which of their axes vary.
    inputs = {
        "words": ([torch.zeros(2, 1 + PIECES_A_WORD, dtype=torch.int64)], [0]),
        "breaks": ([torch.ones(2, WORDS_BEFORE + WORDS_AFTER, WORD_WIDTH), torch.ones(2, FEATURE_COUNT)], [0]),
        "sentences": ([torch.ones(2, 5, WORD_WIDTH)], [0, 1]),
        "reports": ([torch.ones(1, 5, SENTENCE_WIDTH), torch.ones(1, 5, PLACE_BITS)], [0, 1]),
    }
    for name, (examples, axes) in inputs.items():
        input_names = [f"input_{number}" for number in range(len(examples))]
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                parser.get_submodule(name),
                tuple(examples),
                folder / f"{name}.onnx",
                input_names=input_names,
                dynamic_axes={input_name: {axis: f"axis_{axis}" for axis in axes} for input_name in input_names},
                dynamo=False,  # the newer exporter fixes a GRU's length
                do_constant_folding=name != "words",
            )
