"""The manual's examples and the notebook. `./x verify python` adds PyTorch and Jupyter."""

import json
import re
from pathlib import Path

PACKAGE = Path(__file__).parent.parent


def test_the_manuals_examples_run():
    manual = (PACKAGE / "../../docs/python.md").read_text(encoding="utf-8")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        if "stable_baselines3" not in example:
            exec(example, names)
    assert names["run"].score > 475 and names["steered"].runs[0].score > 400
    assert names["cloned"].runs[0].policy([[0, 0, 1, 1], [0, 0, -1, -1]]).tolist() == [1, 0]


def test_the_notebook_runs():
    notebook = json.loads((PACKAGE / "quickstart.ipynb").read_text(encoding="utf-8"))
    names = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert names["steps"] == 500
