"""Python reads run files and exports without Rollick."""

import csv
import re
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

FORMATS = Path(__file__).parents[2] / "docs/reference/formats.md"


@pytest.fixture
def runs(rollick):
    return rollick("train cartpole --set seeds=2 --set steps=200k --out run.rollick")["runs"]


def test_the_manuals_example_reads_a_run_file(runs):
    (example,) = re.findall(r"```python\n(.*?)```", FORMATS.read_text(), re.DOTALL)
    found = {}
    exec(example, found)

    assert found["experiment"]["env"]["id"] == "cartpole"
    assert found["manifest"]["runs"][1]["weights_sha256"] == runs[1]["weights_sha256"]
    assert float(found["metrics"][-1]["score"]) == pytest.approx(runs[1]["score"])
    first_width = found["experiment"]["learner"]["hidden"][0]
    assert found["weights"]["actor.linear0.weight"].shape == (2, first_width, 4)
    assert found["state"]["lane.state.theta"].shape == (2, found["experiment"]["env"]["count"])


def test_tensorboard_reads_the_same_numbers_as_the_table(rollick, runs):
    rollick("export run.rollick --csv metrics.csv --tensorboard events")
    table = list(csv.DictReader(Path("metrics.csv").read_text().splitlines()))
    for run in runs:
        events = EventAccumulator(f"events/seed-{run['seed']}").Reload()
        for phase, tag in [("evaluation", "evaluation/score"), ("training", "losses/entropy")]:
            rows = [
                row for row in table if (row["phase"], int(row["seed"])) == (phase, run["seed"])
            ]
            scalars, column = events.Scalars(tag), tag.split("/")[1]
            assert [point.step for point in scalars] == [int(row["steps"]) for row in rows]
            assert [point.value for point in scalars] == pytest.approx(
                [float(row[column]) for row in rows]
            )
        assert events.Scalars("evaluation/score")[-1].value == pytest.approx(run["score"])
