"""The notebook. `./x verify python` also runs it in Jupyter."""

import json
from pathlib import Path

PACKAGE = Path(__file__).parent.parent


def test_the_notebook_runs():
    notebook = json.loads((PACKAGE / "quickstart.ipynb").read_text(encoding="utf-8"))
    names = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert names["steps"] == 500
