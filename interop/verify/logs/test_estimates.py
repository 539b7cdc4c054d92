"""Estimates against the truth."""

from pathlib import Path

import grid
import numpy as np
import onnxruntime

SLIP, GAMMA = 0.2, 0.95


def test_a_gridworlds_estimate_is_near_its_exact_value_and_its_interval_covers_that(rollick):
    Path("maze.toml").write_text(grid.experiment(SLIP))
    rollick(f"train maze.toml --set seed=1001 --set learner.gamma={GAMMA} --out run.rollick")
    rollick("export run.rollick --onnx policy.onnx")
    session = onnxruntime.InferenceSession("policy.onnx")
    seen = np.array([grid.observe(cell) for cell in grid.CELLS])
    policy = dict(zip(grid.CELLS, session.run(["action"], {"observation": seen})[0]))
    truth = grid.exact_value(policy, SLIP, GAMMA)

    def estimate(seed):
        rng = np.random.default_rng(seed)

        def choose(cell):
            return policy[cell] if rng.random() < 0.7 else rng.integers(4)

        grid.write_log("log.csv", [grid.START] * 1000, 100, choose, SLIP, rng)
        return rollick("estimate run.rollick --data log.csv")["runs"][0]

    found = [estimate(seed) for seed in range(1001, 1011)]
    errors = np.array([one["value"] / truth - 1 for one in found])
    covered = sum(one["low"] <= truth <= one["high"] for one in found)
    margin = np.mean([one["high"] - one["value"] for one in found]) / truth
    print(
        f"\nexact {truth:.4f}, errors {np.round(errors, 3)}, margin {margin:.3f}, covered {covered}"
    )
    assert truth > 0.1 and sum(abs(errors) <= 0.05) >= 8 and covered >= 8


def test_five_pendulum_policies_are_ranked_by_their_skill_and_valued_near_it(rollick):
    # Any policy's discounted return is its score, where that is discounted too.
    paid = "-(wrap(prev(theta))^2+0.1*prev(theta_dot)^2+0.001*torque^2)"
    truths = {}
    source = "pendulum --set seed=1004 --set learner.gamma=0.98"
    for updates in range(4, 25):
        out = f"{updates}.rollick"
        rollick(f"train {source} --set steps={16384 * updates} --out {out}")
        evaluated = rollick(f"eval {out} --episodes 2048 --set score.expr={paid}*0.98^(t-1)")
        source, truths[out] = out, evaluated["runs"][0]["score"]
    aims = np.linspace(min(truths.values()), max(truths.values()), 5)
    chosen = []
    for aim in aims:
        chosen.append(min(truths.keys() - chosen, key=lambda out: abs(truths[out] - aim)))
    chosen.sort(key=truths.get)
    print(f"\ntrue {np.round([truths[out] for out in chosen], 1)}")

    ranked, errors, covered = 0, [], 0
    for seed in range(1031, 1036):
        rollick(f"record pendulum --random-share 1 --episodes 500 --seed {seed} --out {seed}.csv")
        found = [rollick(f"estimate {out} --data {seed}.csv")["runs"][0] for out in chosen]
        values = [one["value"] for one in found]
        print(f"estimated {np.round(values, 1)}, supported {[one['supported'] for one in found]}")
        ranked += values == sorted(values)
        for one, out in zip(found, chosen):
            if one["supported"]:
                errors.append(abs(one["value"] / truths[out] - 1))
                covered += one["low"] <= truths[out] <= one["high"]
    print(
        f"errors {np.median(errors):.3f} to {max(errors):.3f}, {covered} of {len(errors)} covered"
    )
    assert ranked >= 4 and np.median(errors) <= 0.15
    assert len(errors) >= 15 and covered >= 0.8 * len(errors)
