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
from onnx import helper, numpy_helper
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel

from hilum.extraction.model_files import MODEL_FORMAT, NETWORK, SETTINGS, TOKENIZER, check_model
from hilum.extraction.training.network import Network

_BLOCK = 128  # weights that share a scale


def save_model(network: Network, tokenizer: Tokenizer, folder: Path, *, provenance: dict[str, object]) -> None:
    folder.mkdir(exist_ok=True)
    save_network(network, folder / NETWORK)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    encoder = {key: value for key, value in network.encoder.config.to_diff_dict().items() if not key.startswith("_")}
    settings = {"format": MODEL_FORMAT, **provenance, "encoder": encoder}
    (folder / SETTINGS).write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")


def save_network(network: Network, path: Path) -> None:
    model = _to_onnx(network)
    _quantise(model.graph)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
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
            if f"{name}.scales" in stored:
                weights = (weights - 128) * stored[f"{name}.scales"].reshape(*weights.shape[:-1], 1)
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


def _quantise(graph: onnx.GraphProto) -> None:
    """Store the encoder's matrices in 8 bits and its word vectors in 16.

    MatMulNBits scales each row of its input by itself, so a sentence's result does not depend on its batch.
    """
    weights = {tensor.name: tensor for tensor in graph.initializer}
    transposed = {node.output[0]: node.input[0] for node in graph.node if node.op_type == "Transpose"}
    nodes, replaced = [], set()
    for node in graph.node:
        name = transposed.get(node.input[1], "") if node.op_type == "MatMul" else ""
        if name.startswith("encoder.") and name in weights and weights[name].dims[1] % _BLOCK == 0:
            rows, columns = weights[name].dims
            blocks = numpy_helper.to_array(weights[name]).reshape(rows, -1, _BLOCK)
            scales = np.abs(blocks).max(-1, keepdims=True).clip(1e-12) / 127
            weights[name].CopyFrom(numpy_helper.from_array((np.rint(blocks / scales) + 128).astype(np.uint8), name))
            graph.initializer.append(numpy_helper.from_array(scales[..., 0], f"{name}.scales"))
            inputs = [node.input[0], name, f"{name}.scales"]
            shape = {"K": columns, "N": rows, "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
            nodes.append(helper.make_node("MatMulNBits", inputs, node.output, domain="com.microsoft", **shape))
            replaced.add(node.input[1])
        elif node.op_type == "Gather" and node.input[0].endswith("word_embeddings.weight"):
            table = weights[node.input[0]]
            table.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(table).astype(np.float16), table.name))
            nodes.append(helper.make_node("Gather", node.input, ["half_vectors"]))
            nodes.append(helper.make_node("Cast", ["half_vectors"], node.output, to=onnx.TensorProto.FLOAT))
        else:
            nodes.append(node)
    kept = [copy.deepcopy(node) for node in nodes if node.output[0] not in replaced]
    del graph.node[:]
    graph.node.extend(kept)
