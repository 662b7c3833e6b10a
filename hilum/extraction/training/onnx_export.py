"""A trained network to a model folder, and back."""

import copy
import json
import logging
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel

from hilum.extraction.bert.model_files import MODEL_FORMAT, NETWORK_FILE, SETTINGS_FILE, TOKENIZER_FILE, check_model
from hilum.extraction.bert.runtime import HEADS
from hilum.extraction.training.network import Network
from hilum.extraction.training.quantising import Ranges, quantise, scales_name


def save_model(network: Network, tokenizer: Tokenizer, folder: Path, *, provenance: dict[str, object]) -> None:
    """Write a model folder, whose settings also record the `provenance`: how the network was trained."""
    folder.mkdir(exist_ok=True)
    save_network(network, folder / NETWORK_FILE)
    tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
    config = network.encoder.config.to_diff_dict()
    public_config = {key: value for key, value in config.items() if not key.startswith("_")}
    settings = {"format": MODEL_FORMAT, **provenance, "encoder": public_config}
    (folder / SETTINGS_FILE).write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")


def save_network(network: Network, path: Path, ranges: Ranges | None = None) -> None:
    """Write the network as 8-bit ONNX. See `quantise` for the `ranges`."""
    model = _to_onnx(network)
    quantise(model.graph, ranges)
    onnx.save(model, path)


def load_model(folder: Path) -> tuple[Network, Tokenizer]:
    """The network of a model folder, ready to train on. Its weights come from the ONNX file itself."""
    check_model(folder)
    settings = json.loads((folder / SETTINGS_FILE).read_bytes())
    config = AutoConfig.for_model(**settings["encoder"])
    network = Network(AutoModel.from_config(config))  # type: ignore[no-untyped-call]
    graph = onnx.load(folder / NETWORK_FILE).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    with torch.no_grad():
        for name, parameter in network.named_parameters():
            weights = stored[name].astype(np.float32)
            if scales_name(name) in stored:  # it was transposed and quantised
                weights = (weights * stored[scales_name(name)]).T
            stored_rows = torch.from_numpy(weights).reshape(-1, *parameter.shape[1:])
            parameter[: len(stored_rows)] = stored_rows  # the tags that a model lacks start untrained
    return network, Tokenizer.from_file(str(folder / TOKENIZER_FILE))


def _to_onnx(network: Network) -> onnx.ModelProto:
    network = copy.deepcopy(network).eval()
    network.encoder.set_attn_implementation("eager")
    # Any sizes do, if they differ from each other and from 1.
    example_pieces = torch.ones(2, 9, dtype=torch.long)
    example_firsts = torch.ones(2, 5, dtype=torch.long)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network,
            (example_pieces, example_firsts),
            input_names=["pieces", "firsts"],
            output_names=[*HEADS, "meaning"],
            dynamic_shapes=({0: "batch", 1: "pieces"}, {0: "batch", 1: "words"}),
            optimize=False,  # which keeps each weight under its own name
            verbose=False,
        )
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    _remove_exporter_notes(model)
    return model


def _remove_exporter_notes(model: onnx.ModelProto) -> None:
    """They hold stack traces, with the paths of the machine that trained."""
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.initializer, *graph.input, *graph.output]
    for part in parts:
        del part.metadata_props[:]
    del graph.value_info[:]
