import io
import os
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest

import rollick

SHORT = {"steps": 65_536}


def hashes(trained):
    return [run.weights_sha256 for run in trained.runs]


def test_it_gives_every_field_of_the_command_and_the_same_weights(cartpole, command):
    theirs = command("train", "cartpole", "--set", "seeds=2")["runs"]
    assert [{key: getattr(run, key) for key in theirs[0]} for run in cartpole.runs] == theirs
    assert min(run.score for run in cartpole.runs) > 475


def test_a_wrong_setting_raises_the_text_of_the_command(command):
    with pytest.raises(rollick.InputError, match="did you mean `gamma`") as raised:
        rollick.train("cartpole", {"learner.gama": 0.9})
    assert (
        f"error: {raised.value}" == command("train", "cartpole", "--set=learner.gama=0.9").strip()
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"learner.hidden": (np.int64(8), 8), "learner.gamma": np.float64(0.9)},
        {"learner": {"hidden": np.array([8, 8]), "gamma": 0.9}},
    ],
)
def test_settings_are_pythons_own_values(settings):
    words = rollick._words.options(settings)
    learner = rollick.command("check", "cartpole", *words)["learner"]
    assert (learner["hidden"], learner["gamma"]) == ([8, 8], 0.9)


def test_a_text_stays_a_text_and_anything_unknown_is_refused():
    title = 'it\'s "true"\n= 1'.replace("\n", " ")
    assert (
        rollick.command("check", "cartpole", *rollick._words.options({"name": title}))["name"]
        == title
    )
    with pytest.raises(TypeError, match="not None"):
        rollick.train("cartpole", {"steps": None})
    with pytest.raises(rollick.InputError, match="--help"):
        rollick.train("--help")


def test_a_saved_run_is_the_commands_and_goes_on_to_the_same_bits(cartpole, command):
    half = rollick.train("cartpole", SHORT | {"seeds": 2})
    half.save("half.rollick")
    loaded = pickle.loads(pickle.dumps(rollick.load("half.rollick")))
    assert [run.score for run in loaded.runs] == [run.score for run in half.runs]
    whole = rollick.train(loaded, {"steps": cartpole.runs[0].steps})
    assert hashes(whole) == hashes(cartpole)

    whole.save("half.rollick")
    with pytest.raises(rollick.InputError, match="already holds something else"):
        half.save("half.rollick")
    theirs = command("eval", "half.rollick", "--seed=7")["runs"]
    assert [run.score for run in whole.evaluate(seed=7).runs] == [run["score"] for run in theirs]
    files = [one["files"] for one in rollick.compare(early=half, late=whole)["variants"]]
    assert sorted(files) == [["early.rollick"], ["late.rollick"]]


def test_curves_are_the_columns_of_the_csv(cartpole):
    cartpole.export(csv="curves.csv")
    pd.testing.assert_frame_equal(
        pd.DataFrame(cartpole.curves), pd.read_csv("curves.csv"), check_dtype=False
    )


def test_a_sweeps_curves_have_its_values_and_a_callback_sees_its_runs():
    seen = []
    sweep = {"sweep.learner.learning_rate": [0.0, 0.003], "steps": 32_768}
    trained = rollick.train("cartpole", sweep, callback=lambda at: seen.append(at.scores))
    curves = pd.DataFrame(trained.curves).query("phase == 'evaluation'")
    last = curves.groupby("sweep:learner.learning_rate")["score"].last()
    assert last.to_dict() == pytest.approx(
        {run.variant["learner.learning_rate"]: run.score for run in trained.runs}
    )
    assert seen[-1] == pytest.approx([run.score for run in trained.runs])


def test_a_callback_edits_and_stops_at_its_very_evaluation_so_the_run_repeats(command):
    seen = []

    def steer(progress):
        seen.append(progress.steps)
        if len(seen) == 2:
            with pytest.raises(rollick.InputError, match="fresh start"):
                progress.set({"learner.hidden": [4]})
            progress.set({"reward.alive.weight": -1})
        if len(seen) == 4:
            assert progress.terms["alive"] == pytest.approx([-progress.score])
            progress.stop()

    trained = rollick.train("cartpole", callback=steer, out="steered.rollick")
    assert trained.runs[0].steps == seen[-1] == 3 * seen[1]
    curves = pd.DataFrame(trained.curves).query("phase == 'training'")
    assert curves[curves["weight:alive"] > 0]["steps"].max() == seen[1]
    repeated = command("train", "steered.rollick", "--repeat", f"--set=steps={seen[-1]}")
    assert [repeated["runs"][0]["weights_sha256"]] == hashes(trained)


def test_a_callback_that_returns_numpys_false_stops():
    assert (
        rollick.train("cartpole", callback=lambda at: np.float32(at.score) < 0).runs[0].steps == 0
    )


def test_a_callbacks_exception_is_raised_once_the_run_is_saved():
    with pytest.raises(ZeroDivisionError):
        rollick.train("cartpole", callback=lambda at: at.steps and 1 / 0, out="kept.rollick")
    assert rollick.load("kept.rollick").runs[0].steps > 0


def test_other_threads_run_meanwhile_and_ctrl_c_keeps_the_run():
    has_trained = threading.Event()

    def interrupt():
        has_trained.wait()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    trained = rollick.train(
        "cartpole", {"steps": 10**8}, callback=lambda at: at.steps and has_trained.set()
    )
    assert trained.interrupted and 0 < trained.runs[0].steps < 10**8
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_progress_is_drawn_over_one_line_of_a_terminal(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    rollick.train("cartpole", SHORT)
    *lines, last, _ = terminal.getvalue().split("\r")
    assert any("Compiling" in line or "steps/s" in line for line in lines)
    assert last.isspace()


def test_a_notebook_shows_curves_and_an_episode_and_a_title_as_text():
    html = rollick.train(
        "cartpole", {"steps": 1, "env.max_steps": 5, "name": "<b>mine"}
    )._repr_html_()
    assert "image/svg+xml" in html and "image/gif" in html
    assert "&lt;b&gt;mine" in html and "<b>" not in html


def python(code, **variables):
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=120, env=os.environ | variables
    )


def test_after_a_fork_it_raises_and_does_not_hang():
    code = """
import os, sys, rollick
env = rollick.make("cartpole")
if os.fork() == 0:
    print("before", env.reset(seed=1)[0].shape)
    sys.exit()
os.wait()
env.reset()
if os.fork() == 0:
    for use in [env.reset, lambda: rollick.train("cartpole"), rollick.make("cartpole").reset]:
        try:
            use()
        except rollick.AdapterError as error:
            print("spawn" in str(error))
    env.close()
    sys.exit()
print(os.wait()[1], len(env.step(0)))
"""
    assert (
        python(code, PYTHONUNBUFFERED="1").stdout.split()
        == "before (4,) True True True 0 5".split()
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Vulkan's drivers can be hidden")
def test_with_no_adapter_it_says_what_to_install():
    done = python("import rollick; rollick.train('cartpole')", VK_DRIVER_FILES="/none.json")
    assert "rollick.AdapterError" in done.stderr and "mesa-vulkan-drivers" in done.stderr


def test_the_package_is_also_the_command(command):
    line = [sys.executable, "-m", "rollick", "check", "nowhere"]
    done = subprocess.run(line, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2, command("check", "nowhere"))


def test_the_programs_that_python_starts_keep_their_vector_width(monkeypatch):
    """An older Mesa's OpenGL, as a renderer may use, crashes with wider vectors."""
    monkeypatch.delenv("LP_NATIVE_VECTOR_WIDTH")
    code = "import os, rollick; rollick.make('cartpole').reset(); os.system('env')"
    inherited = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "ROLLICK_DATA=" in inherited and "LP_NATIVE_VECTOR_WIDTH" not in inherited
