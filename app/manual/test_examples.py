"""Follows each page of the manual in an empty folder, as a reader would.

A block whose first line names a file is saved, and a `diff` is made. `sh` and `python` are run, and
any other experiment is trained. A block that is marked `fragment` or `no-run` is not run by itself.
The ROLLICK variable names the command. Unless ROLLICK_WHOLE is set, commands train a tiny network
for one update of short episodes.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*) ?([\w-]*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
FILE_NAME = re.compile(r"(?:#|//) ([\w/-]+\.\w+)\n")
FURTHER_STEPS = re.compile(r"(train \S+\.rollick .*steps=)(\d+)k")
# A run file keeps its own settings, since it could not take these.
# Lavapipe would spend longer optimising such short work than doing it.
SHORTENED = """[ -n "$ROLLICK_WHOLE" ] || export GALLIVM_PERF=nopt
rollick() {
  [ -n "$ROLLICK_WHOLE" ] || case $1:$2 in
    estimate:*) set -- "$@" --steps 64 ;;
    *:*.rollick) ;;
    train:* | search:* | record:*)
      set -- "$@" --set steps=1 --set env.max_steps=25 --set learner.hidden=[4] ;;
  esac
  "$ROLLICK" "$@"
}
"""


def shell(commands):
    if not os.environ.get("ROLLICK_WHOLE"):
        # A run file that trains on goes a twentieth as far, which is still past its first update.
        commands = FURTHER_STEPS.sub(lambda found: f"{found[1]}{50 * int(found[2])}", commands)
    done = subprocess.run(["sh", "-exc", SHORTENED + commands], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    print(done.stderr, done.stdout)


def edit(diff):
    header, *lines = diff.splitlines()
    before, after = ("\n".join(line[1:] for line in lines if line[0] == sign) for sign in "-+")
    file = Path(header.removeprefix("--- "))
    assert file.read_text().count(before) == 1
    file.write_text(file.read_text().replace(before, after))


def follow(page):
    """Returns the names that its Python has made."""
    text, names = page.read_text(encoding="utf-8"), {}
    commands = "".join(code for kind, _, code in BLOCK.findall(text) if kind == "sh")
    for kind, mark, code in BLOCK.findall(text):
        assert mark in ("", "fragment", "no-run")
        named = FILE_NAME.match(code)
        file = Path(named[1] if named else "unnamed.toml")
        if named or (kind, mark) == ("toml", ""):
            file.parent.mkdir(exist_ok=True)
            file.write_text(code, encoding="utf-8")
        if mark:
            continue
        if kind == "toml" and file.name != "env.toml" and f"train {file}" not in commands:
            # The engine's own tests play each world's example, far more cheaply.
            shell(f"rollick {'check' if page.name == 'worlds.md' else 'train'} {file}")
        elif kind == "sh":
            shell(code)
        elif kind == "diff":
            edit(code)
        elif kind == "python":
            exec(code, names)
    return names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_example_runs(page, tmp_path, monkeypatch):
    monkeypatch.setenv("ROLLICK", os.path.abspath(os.environ["ROLLICK"]))
    monkeypatch.setenv("ROLLICK_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "docs/guides/sales.csv", tmp_path)
    names = follow(page)
    if page.name == "python.md":
        assert names["run"].score > 475 and names["steered"].runs[0].score > 400
        assert names["cloned"].runs[0].policy([[0, 0, 1, 1], [0, 0, -1, -1]]).tolist() == [1, 0]


@pytest.mark.parametrize("guide", sorted((ROOT / "docs/guides").glob("*.md")), ids=lambda g: g.name)
def test_a_guide_has_commands_or_code_that_run(guide):
    blocks = BLOCK.findall(guide.read_text(encoding="utf-8"))
    assert any(kind in ("sh", "python") and not mark for kind, mark, _ in blocks)
