"""The C header and the ONNX model give the engine's own actions, over whole episodes."""

import subprocess
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from episodes import C_FOLDER, EXPERIMENTS, SMALL, STRICT, Episode


@pytest.mark.parametrize(
    ("name", "inputs", "outputs"),
    [
        ("choices with history and memory", "observation state", "action probabilities next_state"),
        ("layer norm with memory", "observation state", "action probabilities next_state"),
        ("a control with history", "observation state", "action next_state"),
        (
            "masked choices with history",
            "observation state allowed",
            "action probabilities next_state",
        ),
    ],
)
def test_both_exports_play_the_engines_episode(rollick, name, inputs, outputs):
    episode = Episode.trained(rollick, EXPERIMENTS[name])
    episode.check_c(["cc"])
    Path("unused.c").write_text('#include "policy.h"\n#include "policy.h"\n')
    subprocess.run(["cc", *STRICT, "-c", "unused.c"], check=True)

    onnx.checker.check_model("policy.onnx", full_check=True)
    played = episode.check_onnx()
    assert [one.name for one in episode.onnx.get_inputs()] == inputs.split()
    assert list(played) == outputs.split()
    if name == "choices with history and memory":
        chances = episode.columns(episode.headed("chance:"))
        np.testing.assert_allclose(played["probabilities"], chances, atol=1e-4)
        header = Path("policy.h").read_text(encoding="utf-8")
        assert "observation[3]: <U+002A><U+002F> <U+0023>error é " in header
    if name == "masked choices with history":
        chances = episode.columns(episode.headed("chance:"))
        np.testing.assert_allclose(played["probabilities"], chances, atol=1e-4)
        assert not played["probabilities"][~episode.allowed].any()
        assert len(np.unique(episode.allowed, axis=0)) > 4
    if name == "a control with history":
        assert 0 < (abs(episode.actions) == 2).mean() < 1, "some actions, not all, meet the bounds"
    if name == "layer norm with memory":
        np.testing.assert_array_equal(played["probabilities"], np.eye(2)[played["action"]])


def test_the_header_of_a_mixed_policy_gives_the_probabilities_to_draw_from(rollick):
    rollick(f"train commons {SMALL} --out run.rollick")
    rollick("export run.rollick --c policy.h --onnx policy.onnx")
    subprocess.run(["cc", *STRICT, "-I.", C_FOLDER / "draw.c", "-lm", "-o", "draw"], check=True)
    observation = np.array([[70]], np.float32)
    policy = onnxruntime.InferenceSession("policy.onnx")
    chances = policy.run(["probabilities"], {"observation": observation})[0][0]
    assert np.ptp(chances) > 0.01
    for allowed in np.array([[1, 1, 1, 1], [0, 1, 0, 1]], np.uint8):
        printed = subprocess.check_output(
            ["./draw"], input=observation.tobytes() + allowed.tobytes()
        )
        wanted = chances * allowed / (chances @ allowed)
        np.testing.assert_allclose(np.array(printed.split(), np.float32), wanted, atol=1e-5)
