"""Rollick's features, and an experiment that has any set of them.

One small environment is written with whatever the features need of it, such as agents or a table.
"""

from dataclasses import dataclass, field
from pathlib import Path

LEARNERS = ["ppo", "grpo", "pqn", "sac", "td3", "es", "iql", "rebrac", "bc"]
CONTINUOUS = {"sac", "td3", "rebrac"}
EPISODIC = {"grpo", "es"}
OFFLINE = {"iql", "rebrac", "bc"}


@dataclass
class Feature:
    cause: str
    """A message that blames this feature matches this pattern."""
    settings: str = ""
    declares: str = ""
    """What it adds to the environment's `env.toml`."""
    implies: set[str] = field(default_factory=set)


FEATURES = {
    "Memory": Feature("memory|recurrent", "learner.memory = 4"),
    "History": Feature("history", "env.history = 2"),
    "Delay": Feature("delay", "env.action_delay = [0, 2]"),
    "Noise": Feature("noise", "env.observation_noise = [0, 0.1]"),
    "Hidden observations": Feature("hide", "env.hide = ['gust']"),
    "Observed term": Feature("observe", "reward.first = { expr = 'once(x > 0)', observe = true }"),
    "Self-play": Feature(
        "game|one agent",
        "agents.snapshot_every = 1\nagents.pool = 2\nagents.rating_games = 2",
        "agents = { count = 2, teams = 2 }",
    ),
    "A policy for each role": Feature("game", "agents.by_role = true", implies={"Self-play"}),
    "Action mask": Feature("action.mask", declares="action_mask = true"),
    "Table": Feature(
        "table",
        "env.tables.wind = { file = 'wind.csv', hold_out = 0.5 }",
        "tables.wind.columns.force = {}",
    ),
    "Hindsight": Feature(
        "hindsight|goal", "learner.hindsight = 1", "goal = { desired = ['aim'], achieved = ['x'] }"
    ),
    "Constraint": Feature("constraint", "constraint.far = { expr = 'abs(x)', limit = 1 }"),
    "Log": Feature("log", "data = { player = 'random', episodes = 12 }"),
    "Preferences": Feature(
        "learned",
        "reward.liked.learned = 'preferences'\n"
        "preferences = { teacher = 'x', clip_steps = 4, minibatches = 1, answers = 16 }",
    ),
    "Demonstrations": Feature("demonstration|clon", "start.cloning_steps = 4"),
    "Novelty": Feature("novelty", "reward.explore.novelty = 'x * 4'"),
    "Worst episodes": Feature("worst_share", "learner.worst_share = 0.5"),
    "Values by term": Feature("values_by_term", "learner.values_by_term = true"),
    "Critic sees state": Feature("critic_sees_state", "learner.critic_sees_state = true"),
    "Curriculum": Feature("curriculum", "curriculum = { from.speed = 0.3, threshold = -1e3 }"),
    "Edit": Feature("edit", "edit = [{ update = 1, set.reward.near.weight = 2 }]"),
    "Sweep": Feature("sweep", "sweep.learner.learning_rate = [0.01, 0.02]"),
}

WORLD = """interface = 1
name = "Drift"
state = {{ x.range = [-9, 9], aim.range = [-1, 1], gust.range = [-1, 1] }}
params.speed = {{ range = [0, 1], default = 0.2 }}
{actions}
baseline.rule.action = "aim > x"
defaults = {{ env.max_steps = 24, score.expr = "-abs(x - aim)", reward.alive.expr = "1" }}
{declared}
"""
DYNAMICS = """fn reset(p: Params, rng: ptr<function, Rng>) -> State {{
    return State(random_between(rng, -1.0, 1.0), random_between(rng, -1.0, 1.0), 0.0);
}}
fn step(s: State, a: {action}, p: Params, rng: ptr<function, Rng>) -> Outcome {{
    return Outcome(State(s.x + p.speed * ({push} + s.gust), s.aim, {gust}), false);
}}
"""


def write_world(features: set[str], learner: str) -> None:
    is_game, is_continuous = "Self-play" in features, learner in CONTINUOUS
    actions = "choices = { left = {}, stay = {}, right = {} }"
    if is_continuous:
        actions = "controls.push.range = [-1, 1]"
    declared = "\n".join(FEATURES[name].declares for name in sorted(features))
    push = "{}.push" if is_continuous else "(f32({}) - 1.0)"
    code = DYNAMICS.format(
        action="array<Action, AGENTS>" if is_game else "Action",
        push=" + ".join(map(push.format, ["a[0]", "a[1]"] if is_game else ["a"])),
        gust="table_value(COLUMN_FORCE, u32(4.0 * random(rng)))"
        if "Table" in features
        else "random_between(rng, -1.0, 1.0)",
    )
    if "Action mask" in features:
        arguments = f"s: State, {'agent: u32, ' * is_game}choice: Action, p: Params"
        code += f"fn allowed({arguments}) -> bool {{ return choice != 2u || s.gust < 0.0; }}"
    Path("drift").mkdir(exist_ok=True)
    Path("drift/env.toml").write_text(WORLD.format(actions=actions, declared=declared))
    Path("drift/env.wgsl").write_text(code)
    Path("wind.csv").write_text("force\n0.5\n-0.5\n0.25\n-0.75\n")


def steps_per_update(learner: str) -> int:
    return 16 * (24 if learner in EPISODIC else 8)


def with_implied(features: set[str], learner: str) -> set[str]:
    logged = {"Log"} if learner in OFFLINE else set()
    return features.union(logged, *(FEATURES[name].implies for name in features))


def write(features: set[str], learner: str) -> None:
    """Writes `pair.toml`, which trains for two updates, and the files that it names."""
    features = with_implied(features, learner)
    write_world(features, learner)
    lines = [
        f"steps = {2 * steps_per_update(learner)}",
        "env.path = 'drift'\nenv.count = 16\nevaluation.episodes = 100",
        "reward.near.expr = '-abs(x - aim)'",
        f"learner.kind = '{learner}'\nlearner.hidden = [4]\nlearner.anneal_steps = 0",
        "learner.group_size = 2" if learner in EPISODIC else "learner.horizon = 8",
        "learner.minibatches = 2" * (learner != "es" and learner not in OFFLINE),
        "learner.minibatch_size = 16" * (learner in CONTINUOUS | OFFLINE),
        *(FEATURES[name].settings for name in sorted(features)),
    ]
    Path("pair.toml").write_text("\n".join(lines))
