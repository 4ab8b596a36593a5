"""Writes an ONNX graph as array expressions, and takes whole networks into it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_OPSET, _IR_VERSION = 17, 8
_END = np.iinfo(np.int64).max


@dataclass(frozen=True, eq=False)
class Value:
    """A tensor in a graph. Arithmetic broadcasts, and slices keep their axis, as in NumPy."""

    graph: "Graph"
    name: str

    def op(self, kind: str, *others: Any, **attributes: Any) -> "Value":
        return self.graph.op(kind, self, *others, **attributes)

    def __add__(self, other: Any) -> "Value":
        return self.op("Add", other)

    def __sub__(self, other: Any) -> "Value":
        return self.op("Sub", other)

    def __mul__(self, other: Any) -> "Value":
        return self.op("Mul", other)

    def __truediv__(self, other: Any) -> "Value":
        return self.op("Div", other)

    def __matmul__(self, other: Any) -> "Value":
        return self.op("MatMul", other)

    def __gt__(self, other: Any) -> "Value":
        return self.op("Greater", other)

    def __getitem__(self, key: slice | tuple[slice, ...]) -> "Value":
        slices = key if isinstance(key, tuple) else (key,)
        starts = [each.start or 0 for each in slices]
        return self.op("Slice", starts, [each.stop or _END for each in slices])

    def reshape(self, *shape: int) -> "Value":
        return self.op("Reshape", shape)

    def transpose(self, *order: int) -> "Value":
        return self.op("Transpose", perm=order)

    def sum(self, *axes: int) -> "Value":
        """This and the other reductions keep their axes."""
        return self.op("ReduceSum", axes)

    def mean(self, *axes: int) -> "Value":
        return self.op("ReduceMean", axes=axes)

    def max(self, *axes: int) -> "Value":
        return self.op("ReduceMax", axes=axes)

    def min(self, *axes: int) -> "Value":
        return self.op("ReduceMin", axes=axes)

    def as_float(self) -> "Value":
        return self.op("Cast", to=TensorProto.FLOAT)


class Graph:
    def __init__(self, input_name: str, shape: Sequence[int]) -> None:
        self.input = Value(self, input_name)
        self._inputs = [helper.make_tensor_value_info(input_name, TensorProto.FLOAT, shape)]
        self._nodes: list[onnx.NodeProto] = []
        self._tensors: dict[str, TensorProto] = {}

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> Value:
        """Inputs that are not Values become constants: float32, or int64 if they are whole."""
        names = [self._name_of(each) for each in inputs]
        output = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return Value(self, output)

    def call(self, network: onnx.ModelProto, *inputs: Value) -> list[Value]:
        """Copies in its nodes. Its weights are stored once, however often it is called."""
        body, call = network.graph, f"{network.graph.name}_{len(self._nodes)}"
        names = {given.name: value.name for given, value in zip(body.input, inputs, strict=False)}
        for tensor in body.initializer:
            name = names[tensor.name] = f"{body.name}/{tensor.name}"
            self._tensors[name] = numpy_helper.from_array(numpy_helper.to_array(tensor), name)
        names[""] = ""  # An optional input that is left out.
        for node in body.node:
            names |= {output: f"{call}/{output}" for output in node.output}
            sources, results = ([names[n] for n in side] for side in (node.input, node.output))
            self._nodes.append(helper.make_node(node.op_type, sources, results))
            self._nodes[-1].attribute.extend(node.attribute)
        return [Value(self, names[output.name]) for output in body.output]

    def model(self, output: Value, name: str, shape: Sequence[int]) -> onnx.ModelProto:
        nodes = [*self._nodes, helper.make_node("Identity", [output.name], [name])]
        outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)]
        graph = helper.make_graph(nodes, "joined", self._inputs, outputs, [*self._tensors.values()])
        opsets = [helper.make_opsetid("", _OPSET)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)

    def _name_of(self, value: Any) -> str:
        if isinstance(value, Value):
            return value.name
        if value is None:
            return ""
        array, name = np.asarray(value), f"constant_{len(self._tensors)}"
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        self._tensors[name] = numpy_helper.from_array(array, name)
        return name
