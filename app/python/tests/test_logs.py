import gc
import os
import pickle

import gymnasium
import minari
import numpy as np
import pandas as pd
import pytest
from minari.data_collector import EpisodeBuffer

import rollick

QUICK = {"learner.kind": "bc", "learner.hidden": [8], "steps": 256, "learner.learning_rate": 0.03}


@pytest.fixture(scope="module")
def episodes():
    """A rule plays CartPole. Each episode has one more observation than it has steps."""
    env, played = gymnasium.make("CartPole-v1", max_episode_steps=20), []
    for seed in range(12):
        seen, rows = [env.reset(seed=seed)[0]], []
        while not (rows and any(rows[-1][2:])):
            action = int(seen[-1][2] + seen[-1][3] > 0)
            observation, *outcome, _ = env.step(action)
            seen.append(observation)
            rows.append([action, *outcome])
        played.append([np.array(seen), *map(np.array, zip(*rows))])
    return played


@pytest.fixture(scope="module")
def log(episodes):
    seen, *rest = zip(*episodes)
    before, after = (np.concatenate([one[part] for one in seen]) for part in np.s_[:-1, 1:])
    return rollick.Log.from_arrays(before, *map(np.concatenate, rest), next_observations=after)


def test_arrays_a_frame_minari_and_a_file_all_teach_the_same(log, episodes, command, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", os.path.abspath("minari"))
    names = ["observations", "actions", "rewards", "terminations", "truncations"]
    buffers = [EpisodeBuffer(**dict(zip(names, episode))) for episode in episodes]
    with pytest.warns(UserWarning):
        minari.create_dataset_from_buffers("cartpole/rule-v0", buffers, env="CartPole-v1")
    log.save("log.csv")
    sources = [
        pickle.loads(pickle.dumps(log)),
        pd.read_csv("log.csv"),
        minari.load_dataset("cartpole/rule-v0"),
    ]
    hashes = {rollick.train(source, QUICK).runs[0].weights_sha256 for source in sources}
    theirs = command("train", "log.csv", *rollick._words.options(QUICK))
    assert hashes == {theirs["runs"][0]["weights_sha256"]}


def test_a_saved_run_has_its_log_beside_it_wherever_the_two_go(log, command, tmp_path):
    trained = rollick.train(pd.read_csv(log), QUICK)
    (tmp_path / "first").mkdir()
    trained.save("first/run.rollick")
    del trained
    gc.collect()
    (tmp_path / "first").rename("second")
    assert command("train", "second/run.rollick", "--set=steps=512")["runs"][0]["steps"] == 512
    assert rollick.train(rollick.load("second/run.rollick"), {"steps": 512}).runs[0].steps == 512


def test_a_gymnasium_env_scores_what_a_log_has_taught(log):
    trained = rollick.train(log, QUICK, env=gymnasium.make_vec("CartPole-v1", 128))
    assert trained.runs[0].score > 100


def test_wrong_arrays_are_refused_with_the_cause():
    seen, ones = np.zeros((3, 2)), np.ones(3)
    with pytest.raises(rollick.InputError, match="`rewards` has 2"):
        rollick.Log.from_arrays(seen, ones, ones[:2], ones)
    with pytest.raises(rollick.InputError, match=r"shape \(3, 2, 1\)"):
        rollick.Log.from_arrays(seen[..., None], ones, ones, ones)
    with pytest.raises(rollick.InputError, match="reward"):
        rollick.train(rollick.Log.from_arrays(seen, ones, [1, np.nan, 1], ones))
