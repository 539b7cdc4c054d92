"""Trains one of d3rlpy's learners on a log, and saves its policy under Rollick's tensor names."""

import argparse
import json
import sys
import time
from typing import Any

import d3rlpy
import numpy as np
import structlog
from safetensors.numpy import save_file


def read(path: str) -> Any:
    table: Any = np.genfromtxt(path, delimiter=",", names=True, deletechars="", dtype=np.float32)

    def columns(prefix: str) -> Any:
        names = [name for name in table.dtype.names or [] if name.startswith(prefix)]
        return np.stack([table[name] for name in names], axis=1)

    return d3rlpy.dataset.MDPDataset(
        columns("observation:"),
        columns("action:"),
        table["reward"],
        table["terminated"],
        table["truncated"],
        action_space=d3rlpy.ActionSpace.CONTINUOUS,
    )


def learner(kind: str, width: int, gamma: float) -> Any:
    """Beside the networks, the minibatch and the discount, every setting is d3rlpy's default."""
    network = d3rlpy.models.VectorEncoderFactory([width, width])
    common = {
        "batch_size": 256,
        "gamma": gamma,
        "observation_scaler": d3rlpy.preprocessing.StandardObservationScaler(),
    }
    if kind == "bc":
        return d3rlpy.algos.BCConfig(encoder_factory=network, **common).create()
    common |= {"actor_encoder_factory": network, "critic_encoder_factory": network}
    if kind == "iql":
        return d3rlpy.algos.IQLConfig(value_encoder_factory=network, **common).create()
    return d3rlpy.algos.ReBRACConfig(**common).create()


def tensors(trained: Any) -> dict[str, Any]:
    """Each of the three policies is two hidden layers, a linear layer and tanh."""
    modules = trained.impl.modules
    policy = modules.imitator if hasattr(modules, "imitator") else modules.policy
    layers = [layer for layer in policy.modules() if type(layer).__name__ == "Linear"]
    scaler = trained.observation_scaler
    found = {
        "observation.mean": scaler.mean,
        "observation.variance": (scaler.std + scaler.eps) ** 2,
    }
    for number, layer in enumerate(layers):
        for part in ["weight", "bias"]:
            found[f"actor.linear{number}.{part}"] = getattr(layer, part).detach().numpy()
    return {name: np.asarray(values, np.float32)[None] for name, values in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ["log", "kind", "out"]:
        parser.add_argument(name)
    for name in ["--steps", "--width", "--seed"]:
        parser.add_argument(name, type=int, required=True)
    parser.add_argument("--gamma", type=float, required=True)
    args = parser.parse_args()
    structlog.configure(logger_factory=structlog.PrintLoggerFactory(sys.stderr))
    d3rlpy.seed(args.seed)
    dataset, trained = read(args.log), learner(args.kind, args.width, args.gamma)
    d3rlpy.algos.utility.build_scalers_with_transition_picker(trained, dataset)
    trained.build_with_dataset(dataset)
    # The first step also loads much of PyTorch.
    trained.update(dataset.sample_transition_batch(256))
    began = time.perf_counter()
    for _ in range(args.steps):
        trained.update(dataset.sample_transition_batch(256))
    speed = args.steps / (time.perf_counter() - began)
    save_file(tensors(trained), args.out)
    print(json.dumps({"steps_per_second": speed}))


if __name__ == "__main__":
    main()
