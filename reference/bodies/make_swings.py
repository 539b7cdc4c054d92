"""Record the hopper and the walker in MuJoCo, swinging their legs as they tumble in the air."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

Point = tuple[float, float]
Record = dict[str, Any]
SWINGS, STEPS, SUBSTEPS = 3, 30, 8
START_HEIGHT = 15.0
# The two engines model limits differently, so a swing stays this many radians clear of them.
LIMIT_MARGIN = 0.05


@dataclass
class Segment:
    """A capsule that hangs from a motor. Points are measured from its pivot."""

    pivot: Point
    ends: tuple[Point, Point]
    radius: float
    mass: float
    limits: Point
    torque: float


Leg = list[Segment]
BONE = ((0.0, 0.0), (0.0, -0.4))
HOPPER_LEG = [
    Segment((0, 0), BONE, 0.065, 3, (-0.6, 1.6), 60),
    Segment((0, -0.4), BONE, 0.05, 2, (-2.2, 0), 80),
    Segment((0, -0.4), ((-0.1, -0.03), (0.2, -0.03)), 0.04, 1, (-0.8, 0.8), 50),
]
WALKER_LEG = [
    Segment((0, 0), BONE, 0.065, 3, (-0.8, 1.4), 50),
    Segment((0, -0.4), BONE, 0.05, 2, (-2.2, 0), 50),
    Segment((0, -0.4), ((-0.06, -0.03), (0.16, -0.03)), 0.04, 1, (-0.7, 0.6), 25),
]
BODIES = {"hopper": [HOPPER_LEG], "walker": [WALKER_LEG, WALKER_LEG]}


def leg_xml(leg: Leg) -> str:
    if not leg:
        return ""
    top = leg[0]
    (x0, y0), (x1, y1) = top.ends
    return f"""
        <body pos="{top.pivot[0]} {top.pivot[1]} 0">
          <joint axis="0 0 1" armature="0.05" damping="2"/>
          <geom type="capsule" fromto="{x0} {y0} 0 {x1} {y1} 0"
                size="{top.radius}" mass="{top.mass}"/>
          {leg_xml(leg[1:])}
        </body>"""


def build(legs: list[Leg]) -> Any:
    """MuJoCo's Euler is semi-implicit, with implicit joint damping, as Rollick's is."""
    return mujoco.MjModel.from_xml_string(f"""
        <mujoco>
          <option timestep="0.005" gravity="0 -9.8 0" integrator="Euler">
            <flag contact="disable" energy="enable"/>
          </option>
          <worldbody>
            <body>
              <joint type="slide" axis="1 0 0"/>
              <joint type="slide" axis="0 1 0"/>
              <joint axis="0 0 1"/>
              <geom type="capsule" fromto="0 0.06 0 0 0.42 0" size="0.14" mass="10"/>
              {"".join(map(leg_xml, legs))}
            </body>
          </worldbody>
        </mujoco>""")


def exact(values: np.ndarray) -> np.ndarray:
    """Nearby numbers that are exact in f32 and short in decimal."""
    return np.round(values * 256) / 256


def state(data: Any) -> list[float]:
    return [round(float(value), 8) for value in (*data.qpos, *data.qvel)]


def swing(legs: list[Leg], rng: np.random.Generator) -> Record:
    """Each motor chases an angle that sweeps to and fro at a pace of its own."""
    segments = [segment for leg in legs for segment in leg]
    low, high = np.transpose([segment.limits for segment in segments])
    torques = np.array([segment.torque for segment in segments])
    pace, phase = rng.uniform(0.2, 0.5, len(segments)), rng.uniform(0, 2 * np.pi, len(segments))

    def aim(step: int) -> np.ndarray:
        return (low + high) / 2 + 0.2 * (high - low) * np.sin(pace * step + phase)

    model = build(legs)
    data = mujoco.MjData(model)
    data.qpos = exact(np.array([0, START_HEIGHT, rng.uniform(-np.pi, np.pi), *aim(0)]))
    data.qvel = exact(rng.uniform(-4, 4, model.nv))
    start, steps = state(data), []
    for step in range(STEPS):
        wanted = 30 * (aim(step) - data.qpos[3:]) - 1.5 * data.qvel[3:]
        action = exact(np.clip(wanted / torques, -1, 1))
        data.qfrc_applied[3:] = action * torques
        for _ in range(SUBSTEPS):
            mujoco.mj_step(model, data)
            assert np.minimum(data.qpos[3:] - low, high - data.qpos[3:]).min() > LIMIT_MARGIN
        mujoco.mj_forward(model, data)  # a step leaves the energy of the state before it
        energy = round(float(data.energy.sum()), 5)
        steps.append({"action": action.tolist(), "next_state": state(data), "energy": energy})
    return {"state": start, "steps": steps}


def record(env_id: str, legs: list[Leg], seed: int) -> Record:
    rng = np.random.default_rng([seed, *env_id.encode()])
    return {
        "id": env_id,
        "mujoco": mujoco.__version__,
        "seed": seed,
        "swings": [swing(legs, rng) for _ in range(SWINGS)],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent, help="directory")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for env_id, legs in BODIES.items():
        text = json.dumps(record(env_id, legs, args.seed), separators=(",", ":"), allow_nan=False)
        (args.out / f"{env_id}.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
