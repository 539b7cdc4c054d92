"""The physics of CartPole-v1, for JAX's arrays or PyTorch's."""

import math
from typing import Any

GRAVITY, POLE_MASS, TOTAL_MASS, HALF_LENGTH, FORCE, SECONDS = 9.8, 0.1, 1.1, 0.5, 10.0, 0.02
MAX_X, MAX_ANGLE, MAX_STEPS = 2.4, math.radians(12), 500
START = 0.05
"""Each variable starts within this much of zero."""


def step(arrays: Any, state: Any, action: Any) -> tuple[Any, Any]:
    """Returns the next state, and whether it ends the episode. `arrays` is the library."""
    x, speed, angle, spin = (state[..., place] for place in range(4))
    sin, cos, moment = arrays.sin(angle), arrays.cos(angle), POLE_MASS * HALF_LENGTH
    push = (FORCE * (2 * action - 1) + moment * spin**2 * sin) / TOTAL_MASS
    inertia = HALF_LENGTH * (4 / 3 - POLE_MASS * cos**2 / TOTAL_MASS)
    turn = (GRAVITY * sin - cos * push) / inertia
    rates = arrays.stack([speed, push - moment * turn * cos / TOTAL_MASS, spin, turn], -1)
    state = state + SECONDS * rates
    return state, (abs(state[..., 0]) > MAX_X) | (abs(state[..., 2]) > MAX_ANGLE)
