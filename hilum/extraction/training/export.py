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

from hilum.extraction.bert.model_files import MODEL_FORMAT, NETWORK, SETTINGS, TOKENIZER, check_model
from hilum.extraction.training.network import Network
from hilum.extraction.training.quantising import SCALES, Ranges, quantise


def save_model(network: Network, tokenizer: Tokenizer, folder: Path, *, provenance: dict[str, object]) -> None:
    folder.mkdir(exist_ok=True)
    save_network(network, folder / NETWORK)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    encoder = {key: value for key, value in network.encoder.config.to_diff_dict().items() if not key.startswith("_")}
    settings = {"format": MODEL_FORMAT, **provenance, "encoder": encoder}
    (folder / SETTINGS).write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")


def save_network(network: Network, path: Path, ranges: Ranges | None = None) -> None:
    model = _to_onnx(network)
    quantise(model.graph, ranges)
    onnx.save(model, path)


def load_model(folder: Path) -> tuple[Network, Tokenizer]:
    """The network of a model folder, ready to train on. Its weights come from the ONNX file itself."""
    check_model(folder)
    config = AutoConfig.for_model(**json.loads((folder / SETTINGS).read_bytes())["encoder"])
    network = Network(AutoModel.from_config(config))  # type: ignore[no-untyped-call]
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load(folder / NETWORK).graph.initializer}
    with torch.no_grad():
        for name, parameter in network.named_parameters():
            weights = stored[name].astype(np.float32)
            if SCALES.format(name) in stored:
                weights = (weights * stored[SCALES.format(name)]).T
            parameter.copy_(torch.from_numpy(weights).reshape(parameter.shape))
    return network, Tokenizer.from_file(str(folder / TOKENIZER))


def _to_onnx(network: Network) -> onnx.ModelProto:
    network = copy.deepcopy(network).eval()
    network.encoder.set_attn_implementation("eager")
    example = torch.ones(2, 9, dtype=torch.long), torch.ones(2, 5, dtype=torch.long)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network,
            example,
            input_names=["pieces", "firsts"],
            output_names=["tags", "certainties", "relations", "meaning"],
            dynamic_shapes=({0: "batch", 1: "pieces"}, {0: "batch", 1: "words"}),
            optimize=False,  # which keeps each weight under its own name
            verbose=False,
        )
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    # The exporter's notes hold stack traces, with the paths of the machine that trained.
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.initializer, *graph.input, *graph.output]
    for part in parts:
        del part.metadata_props[:]
    del graph.value_info[:]
    return model
