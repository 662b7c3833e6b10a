"""Make a network's encoder run in 8-bit integers, in a way that keeps a sentence's result independent of its batch."""

import copy
from collections.abc import Iterable, Mapping
from functools import partial

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from hilum.extraction.bert.encoding import Encoded
from hilum.extraction.training.network import Network

Ranges = Mapping[str, tuple[float, float]]  # by weight, the least and the greatest value that it multiplies

_MAX_WEIGHT = 63  # a weight has 7 bits, since with 8 the sums overflow on processors that lack VNNI
_MAX_INPUT = 255  # an input has 8 bits, and no sign
_SMALLEST_PEAK = 1e-12  # so that a column of zeros has a scale to divide by


def scales_name(weight: str) -> str:
    """The name under which a quantised weight's scales are stored."""
    return f"{weight}.scales"


def input_ranges(network: Network, texts: Iterable[Encoded]) -> Ranges:
    """The range of each linear layer's inputs over these texts. A range never starts above 0."""
    ranges: dict[str, tuple[float, float]] = {}

    def widen(weight: str, _layer: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        low, high = ranges.get(weight, (0.0, -np.inf))
        ranges[weight] = (min(low, float(inputs[0].min())), max(high, float(inputs[0].max())))

    network = copy.deepcopy(network).eval()
    for name, layer in network.named_modules():
        if isinstance(layer, torch.nn.Linear):
            layer.register_forward_pre_hook(partial(widen, f"{name}.weight"))
    with torch.no_grad():
        for pieces, firsts in texts:
            network(torch.tensor([pieces]), torch.tensor([firsts]))
    return ranges


def quantise(graph: onnx.GraphProto, ranges: Ranges | None) -> None:
    """Change the graph so that the encoder multiplies in 8 bits, and stores its word vectors in 16.

    With no `ranges`, inputs are scaled call by call, and then each call must hold one sentence.
    """
    weights = {tensor.name: tensor for tensor in graph.initializer}
    # A linear layer is exported as a Transpose of its weight, and then a MatMul.
    weight_of_transpose = {}
    for node in graph.node:
        if node.op_type == "Transpose" and node.input[0].startswith("encoder.") and node.input[0] in weights:
            weight_of_transpose[node.output[0]] = weights[node.input[0]]

    nodes = []
    unused_transposes = set()
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in weight_of_transpose:
            nodes += _quantised_product(graph, node, weight_of_transpose[node.input[1]], ranges)
            unused_transposes.add(node.input[1])
        elif node.op_type == "Gather" and node.input[0].endswith("word_embeddings.weight"):
            nodes += _half_precision_lookup(node, weights[node.input[0]])
        else:
            nodes.append(node)
    kept = [copy.deepcopy(node) for node in nodes if node.output[0] not in unused_transposes]
    del graph.node[:]
    graph.node.extend(kept)


def _quantised_product(
    graph: onnx.GraphProto, product: onnx.NodeProto, weight: onnx.TensorProto, ranges: Ranges | None
) -> list[onnx.NodeProto]:
    """The nodes that replace a MatMul."""
    name = weight.name
    stored_weight = _quantise_weight(graph, weight)
    integer_input = f"{name}.in"
    step = f"{name}.step"
    zero_point = f"{name}.zero"
    rounded_input = f"{name}.rounded"
    restored_weight = f"{name}.restored"
    if ranges:
        low, high = ranges[name]
        _add_constant(graph, step, np.array((high - low) / _MAX_INPUT, np.float32))
        _add_constant(graph, zero_point, np.array(round(-_MAX_INPUT * low / (high - low)), np.uint8))
        to_integers = helper.make_node("QuantizeLinear", [product.input[0], step, zero_point], [integer_input])
    else:
        to_integers = helper.make_node("DynamicQuantizeLinear", [product.input[0]], [integer_input, step, zero_point])
    return [
        to_integers,
        # ONNX Runtime makes one integer product of these three on a CPU, and runs them as they are on a GPU.
        helper.make_node("DequantizeLinear", [integer_input, step, zero_point], [rounded_input]),
        helper.make_node("DequantizeLinear", stored_weight, [restored_weight], axis=1),
        helper.make_node("MatMul", [rounded_input, restored_weight], product.output),
    ]


def _quantise_weight(graph: onnx.GraphProto, weight: onnx.TensorProto) -> list[str]:
    """Store it transposed, with a scale for each column. Returns the names of its integers, scales and zero points."""
    name = weight.name
    zero_points_name = f"{name}.zeros"
    matrix = numpy_helper.to_array(weight).T
    scales = np.abs(matrix).max(0).clip(_SMALLEST_PEAK) / _MAX_WEIGHT
    integers = np.rint(matrix / scales).astype(np.int8)
    weight.CopyFrom(numpy_helper.from_array(integers, name))
    _add_constant(graph, scales_name(name), scales)
    _add_constant(graph, zero_points_name, np.zeros(len(scales), np.int8))
    return [name, scales_name(name), zero_points_name]


def _half_precision_lookup(lookup: onnx.NodeProto, table: onnx.TensorProto) -> list[onnx.NodeProto]:
    """Store the table in 16 bits, and return the nodes that replace its Gather."""
    halved = numpy_helper.to_array(table).astype(np.float16)
    table.CopyFrom(numpy_helper.from_array(halved, table.name))
    return [
        helper.make_node("Gather", lookup.input, ["half_vectors"]),
        helper.make_node("Cast", ["half_vectors"], lookup.output, to=onnx.TensorProto.FLOAT),
    ]


def _add_constant(graph: onnx.GraphProto, name: str, values: NDArray[np.generic]) -> None:
    graph.initializer.append(numpy_helper.from_array(values, name))
