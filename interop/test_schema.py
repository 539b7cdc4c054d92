"""A JSON Schema validator agrees with Rollick about experiment files."""

import re
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

ROOT = Path(__file__).parents[1]


@pytest.fixture
def validator(rollick):
    schema = rollick("schema")
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


def test_every_example_is_valid_as_written_and_as_resolved(rollick, validator):
    files = [
        *ROOT.glob("engine/core/gallery/**/*.toml"),
        *ROOT.glob("engine/core/tests/released/*.toml"),
    ]
    texts = [file.read_text() for file in files]
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        blocks = re.findall(r"```toml\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
        texts += [block for block in blocks if "interface = 1" not in block]
    assert len(texts) > 4
    for text in texts:
        validator.validate(tomllib.loads(text))
    for listed in rollick("envs") + rollick("examples"):
        validator.validate(rollick(f"check {listed['id']}"))


@pytest.mark.parametrize(
    "text",
    [
        "env = 'cartpol'",
        "env = 'cartpole'\nsteps = 'many'",
        "env = 'cartpole'\nlearner.gama = 0.9",
        "env = 'cartpole'\nlearner.gamma = 2",
        "env = { id = 'cartpole', action_delay = [1, 2, 3] }",
        "env = { id = 'cartpole', observation_noise = { x = -1 } }",
        "env = 'cartpole'\nreward.a.weight = 1",
        "env = { id = 'pendulum', params = { half_length = 1 } }",
    ],
)
def test_a_mistake_is_marked(validator, text):
    assert not validator.is_valid(tomllib.loads(text))
