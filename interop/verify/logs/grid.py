"""A small gridworld, worked out exactly, for logs and values that Rollick has had no part in."""

import csv

import numpy as np

ROWS = ["S..#...", ".#.#.#.", ".#...#.", "...#H.G"]
MOVES = [(-1, 0), (0, -1), (1, 0), (0, 1)]
CELLS = {
    (x, len(ROWS) - 1 - y): symbol
    for y, row in enumerate(ROWS)
    for x, symbol in enumerate(row)
    if symbol != "#"
}
START = next(cell for cell, symbol in CELLS.items() if symbol == "S")
NAMES = [*(f"column_{x}" for x in range(16)), *(f"row_{y}" for y in range(16)), "has_key"]


def experiment(slip):
    return f"[env]\nid = 'gridworld'\nmap = {ROWS}\nparams.slip = {slip}\n"


def observe(cell):
    seen = np.zeros(len(NAMES), np.float32)
    seen[[cell[0], 16 + cell[1]]] = 1
    return seen


def outcomes(cell, choice, slip):
    """Each cell that a step can lead to, with its chance."""
    for turn, chance in [(0, 1 - slip), (1, slip / 2), (3, slip / 2)]:
        dx, dy = MOVES[(choice + turn) % 4]
        to = (cell[0] + dx, cell[1] + dy)
        yield (to if to in CELLS else cell), chance


def exact_value(policy, slip, gamma):
    values = dict.fromkeys(CELLS, 0.0)
    for _ in range(500):
        values = {
            cell: sum(
                chance * {"G": 1, "H": 0}.get(CELLS[to], gamma * values[to])
                for to, chance in outcomes(cell, policy[cell], slip)
            )
            for cell in CELLS
        }
    return values[START]


def write_log(path, starts, steps, choose, slip, rng):
    """Returns the start of each episode that reached the goal."""
    reached = []
    with open(path, "w", newline="") as file:
        writer = csv.writer(file)
        seen = [f"observation:{name}" for name in NAMES]
        writer.writerow(["episode", *seen, "action", "reward", "terminated", "truncated"])
        for episode, start in enumerate(starts):
            cell = start
            for step in range(steps):
                choice = choose(cell)
                cells, chances = zip(*outcomes(cell, choice, slip))
                to = cells[rng.choice(3, p=chances)]
                is_over, reward = CELLS[to] in "GH", int(CELLS[to] == "G")
                is_cut = step == steps - 1 and not is_over
                writer.writerow([episode, *observe(cell), choice, reward, is_over, is_cut])
                reached += [start] * reward
                cell = to
                if is_over:
                    break
    return reached
