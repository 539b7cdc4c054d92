"""Small policies, each with an episode that the engine played, for an export to play again."""

import csv
import json
import subprocess
from pathlib import Path

import numpy as np
import onnxruntime

C_FOLDER = Path(__file__).parent / "c"
STRICT = """-std=c99 -O2 -pedantic-errors -Werror -Wall -Wextra -Wconversion -Wdouble-promotion
    -Wshadow -Wundef -Wvla -Wcast-qual -Wstrict-prototypes -Wmissing-prototypes""".split()
SMALL = "--set env.count=64 --set learner.hidden=[8] --set learner.horizon=16 --set steps=20k"

# The term's name would end a comment, and the trigraph would join two lines.
NAME = "*/ #error é /* ??/"
MASKED = """
    [env]
    history = 2
    [env.source]
    toml = '''
        interface = 1
        name = "Masked"
        action_mask = true
        state.x = {}
        choices = { a = {}, b = {}, c = {} }
        defaults = { env.max_steps = 30, reward.paid.expr = "action", score.expr = "1" }'''
    wgsl = '''
        fn reset(p: Params, rng: ptr<function, Rng>) -> State { return State(random(rng)); }
        fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
            return Outcome(reset(p, rng), false);
        }
        fn allowed(s: State, choice: Action, p: Params) -> bool {
            return ((1u + u32(7.0 * s.x)) & (1u << choice)) != 0u;
        }'''
    """
EXPERIMENTS = {
    "masked choices with history": MASKED,
    "choices with history and memory": f"""
        [env]
        id = "cartpole"
        hide = ["x_dot"]
        history = 3
        action_delay = [0, 1]
        observation_noise = {{ theta = [0.01, 0.05] }}
        [reward."{NAME}"]
        expr = "1 + 0 * prev(x)"
        observe = true
        [learner]
        memory = 5
        minibatches = 8
        """,
    "layer norm with memory": """
        env = "cartpole"
        [learner]
        kind = "pqn"
        memory = 6
        activation = "relu"
        minibatches = 8
        learning_rate = 0.03
        gamma = 0.9
        """,
    # Pushing along the motion pays most at the bounds, so every seed reaches them.
    "a control with history": """
        env = { id = "pendulum", history = 2 }
        reward.power.expr = "torque * theta_dot"
        learner = { activation = "relu", learning_rate = 0.03 }
        """,
    "two controls with history": """
        env = { id = "lander", history = 2, max_steps = 60 }
        learner = { activation = "relu", learning_rate = 0.03 }
        """,
    "squashed controls, not normalised": """
        env = "pendulum"
        [learner]
        kind = "td3"
        minibatches = 8
        minibatch_size = 32
        normalize_observations = false
        """,
}


class Episode:
    """Exports `policy.h`, `policy.onnx` and the best episode of `run.rollick`."""

    @classmethod
    def trained(cls, rollick, experiment):
        Path("experiment.toml").write_text(experiment, encoding="utf-8")
        rollick(f"train experiment.toml {SMALL} --out run.rollick")
        episode = cls(rollick)
        assert (np.ptp(episode.actions, axis=0) > 0.01).all(), "the actions depend on what is seen"
        return episode

    def __init__(self, rollick):
        files = "--c policy.h --onnx policy.onnx --steps steps.csv"
        rollick(f"export run.rollick {files} --episode best")
        self.onnx = onnxruntime.InferenceSession("policy.onnx")
        with open("steps.csv", encoding="utf-8", newline="") as file:
            self.rows = list(csv.DictReader(file))
        names = json.loads(self.onnx.get_modelmeta().custom_metadata_map["observation_names"])
        self.observations = self.columns([f"observation:{name}" for name in names])
        self.actions = self.columns(self.headed("action"))
        self.allowed = self.columns(self.headed("allowed:")).astype(bool)
        assert len(self.rows) >= 20

    def headed(self, start):
        return [name for name in self.rows[0] if name.startswith(start)]

    def columns(self, names):
        return np.array([[row[name] for name in names] for row in self.rows], np.float32)

    def check_c(self, compiler, runner=()):
        """Builds `play.c` with this command, runs it, and holds its actions to the engine's."""
        rows = (", ".join(f"{float(number).hex()}f" for number in row) for row in self.observations)
        table = ",\n".join(f"{{{row}}}" for row in rows)
        declaration = "static const float episode[][POLICY_OBSERVATIONS]"
        code = f"{declaration} = {{\n{table}\n}};\n"
        if self.allowed.size:
            flags = ", ".join(str(int(flag)) for flag in self.allowed.flat)
            code += f"#define HAS_MASKS\nstatic const unsigned char masks[] = {{{flags}}};\n"
        Path("episode.h").write_text(code)
        build = [*compiler, *STRICT, "-I.", C_FOLDER / "play.c", "-lm", "-o", "play"]
        subprocess.run(build, check=True)
        printed = subprocess.check_output([*runner, "./play"], stdin=subprocess.DEVNULL, timeout=60)
        actions = np.array(printed.split(), np.uint32).view(np.float32)
        twice = np.tile(self.actions, (2, 1))
        np.testing.assert_allclose(actions.reshape(twice.shape), twice, atol=1e-4)

    def play_onnx(self):
        """Gives each output at each step. A second row of the batch starts anew at every step."""
        policy, steps = self.onnx, []
        shapes = {one.name: one.shape for one in policy.get_inputs()}
        names = [one.name for one in policy.get_outputs()]
        given = {}
        if "state" in shapes:
            given["state"] = np.zeros((2, shapes["state"][1]), np.float32)
        for observation, allowed in zip(self.observations, self.allowed, strict=True):
            if "allowed" in shapes:
                given["allowed"] = np.stack([allowed, self.allowed[0]])
            given["observation"] = np.stack([observation, self.observations[0]])
            outputs = dict(zip(names, policy.run(None, given), strict=True))
            np.testing.assert_allclose(outputs["action"][1], self.actions[0], atol=1e-4)
            if "state" in given:
                given["state"][0] = outputs["next_state"][0]
            steps.append(outputs)
        return {name: np.array([step[name][0] for step in steps]) for name in names}

    def check_onnx(self):
        played = self.play_onnx()
        actions = played["action"].reshape(self.actions.shape)
        np.testing.assert_allclose(actions, self.actions, atol=1e-4)
        return played
