"""What the checks of the games share."""

import onnxruntime
import pytest


@pytest.fixture
def fresh_policies(rollick):
    """Trains a preset on five fresh seeds. Each policy maps a batch of observations to choices."""

    def export(run):
        rollick(f"export run.rollick --run {run} --onnx policy.onnx")
        session = onnxruntime.InferenceSession("policy.onnx")
        return lambda seen: session.run(["action"], {"observation": seen.astype("float32")})[0]

    def train(name):
        rollick(f"train {name} --set seed=1001 --set seeds=5 --out run.rollick")
        return [export(run) for run in range(5)]

    return train
