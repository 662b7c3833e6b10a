"""Make a network's encoder run in 8-bit integers, in a way that keeps a sentence's result independent of its batch."""

import copy
from collections.abc import Iterable, Mapping

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from hilum.extraction.bert.encoding import Encoded
from hilum.extraction.training.network import Network

_LARGEST = 63  # a weight has 7 bits, since with 8 the sums overflow on processors that lack VNNI
SCALES = "{}.scales"

Ranges = Mapping[str, tuple[float, float]]  # by weight, the least and the greatest value that it multiplies


def input_ranges(network: Network, texts: Iterable[Encoded]) -> Ranges:
    seen: dict[str, list[tuple[float, float]]] = {}
    network = copy.deepcopy(network).eval()
    for name, layer in network.named_modules():
        if isinstance(layer, torch.nn.Linear):
            own = seen.setdefault(f"{name}.weight", [])
            layer.register_forward_pre_hook(lambda _, x, own=own: own.append((float(x[0].min()), float(x[0].max()))))
    with torch.no_grad():
        for pieces, firsts in texts:
            network(torch.tensor([pieces]), torch.tensor([firsts]))
    return {name: (min(0, *(low for low, _ in own)), max(high for _, high in own)) for name, own in seen.items()}


def quantise(graph: onnx.GraphProto, ranges: Ranges | None) -> None:
    """With no `ranges`, inputs are scaled call by call, and then each call must hold one sentence."""
    weights = {tensor.name: tensor for tensor in graph.initializer}
    transposed = {node.output[0]: node.input[0] for node in graph.node if node.op_type == "Transpose"}
    nodes, replaced = [], set()

    def constant(name: str, values: NDArray[np.generic]) -> str:
        graph.initializer.append(numpy_helper.from_array(values, name))
        return name

    for node in graph.node:
        name = transposed.get(node.input[1], "") if node.op_type == "MatMul" else ""
        if name.startswith("encoder.") and name in weights:
            matrix = numpy_helper.to_array(weights[name]).T
            scales = np.abs(matrix).max(0).clip(1e-12) / _LARGEST
            weights[name].CopyFrom(numpy_helper.from_array(np.rint(matrix / scales).astype(np.int8), name))
            stored = [
                name,
                constant(SCALES.format(name), scales),
                constant(f"{name}.zeros", np.zeros(len(scales), np.int8)),
            ]
            whole, step, zero, rounded, restored = (
                f"{name}.{own}" for own in ("in", "step", "zero", "rounded", "restored")
            )
            if ranges:
                low, high = ranges[name]
                constant(step, np.array((high - low) / 255, np.float32))
                constant(zero, np.array(round(-255 * low / (high - low)), np.uint8))
                nodes.append(helper.make_node("QuantizeLinear", [node.input[0], step, zero], [whole]))
            else:
                nodes.append(helper.make_node("DynamicQuantizeLinear", [node.input[0]], [whole, step, zero]))
            # ONNX Runtime makes one integer product of these three on a CPU, and runs them as they are on a GPU.
            nodes.append(helper.make_node("DequantizeLinear", [whole, step, zero], [rounded]))
            nodes.append(helper.make_node("DequantizeLinear", stored, [restored], axis=1))
            nodes.append(helper.make_node("MatMul", [rounded, restored], node.output))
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
