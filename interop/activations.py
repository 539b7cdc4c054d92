"""Prints, as JSON, what each hidden layer of an ONNX policy holds for one observation.

The browser tests hold the page's view of the network to this. Usage: activations.py FILE NUMBER...
"""

import json
import sys

import numpy as np
import onnx
import onnxruntime


def activations(path: str, observation: list[float]) -> list[list[float]]:
    model = onnx.load(path)
    # What a linear layer takes in is what the layer before it holds.
    names = [node.input[0] for node in model.graph.node if node.op_type == "Gemm"][1:]
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = onnxruntime.InferenceSession(model.SerializeToString())
    layers = session.run(names, {"observation": np.array([observation], np.float32)})
    return [layer[0].tolist() for layer in layers]


if __name__ == "__main__":
    print(json.dumps(activations(sys.argv[1], [float(number) for number in sys.argv[2:]])))
