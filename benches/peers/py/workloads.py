"""The seeded balls that every peer starts from."""

import math
from dataclasses import dataclass

import numpy as np

from common import VX, Table, X

SEED = 1
GRAVITY = 1800.0
MIN_RADIUS, MAX_RADIUS = 2.0, 4.0
GAS_AREA_FRACTION = 0.30
RMS_SPEED = 120.0
PILE_SPACING = 8.5
PILE_DEPTHS = {"pile": 50, "fall": 50, "deep": 200}
FLIGHT_BOX = (1920.0, 1080.0)


@dataclass
class Start:
    balls: Table
    width: float
    height: float
    gravity: float

    def repeated(self, times: int) -> "Start":
        """Side by side, with every other copy mirrored."""
        mirrored = self.balls.copy()
        mirrored[:, X] = self.width - mirrored[:, X]
        mirrored[:, VX] *= -1
        balls = np.vstack([mirrored if index % 2 else self.balls for index in range(times)])
        balls[:, X] += np.repeat(np.arange(times) * self.width, len(self.balls))
        return Start(balls, self.width * times, self.height, self.gravity)


def jittered_grid(rng: np.random.Generator, radius: Table, columns: int, spacing: float) -> Table:
    """One ball per square cell, anywhere that keeps it inside its cell."""
    row, column = np.divmod(np.arange(len(radius)), columns)
    centres = (np.column_stack([column, row]) + 0.5) * spacing
    return np.asarray(centres + rng.uniform(-1, 1, centres.shape) * (spacing / 2 - radius)[:, None])


def make(workload: str, count: int) -> Start:
    rng = np.random.default_rng(SEED)
    radius = rng.uniform(MIN_RADIUS, MAX_RADIUS, count)
    velocity = rng.normal(0, RMS_SPEED / math.sqrt(2), (count, 2))
    if workload == "gas":
        width = height = round(math.sqrt(math.pi * np.sum(radius**2) / GAS_AREA_FRACTION), 0)
        columns = math.ceil(math.sqrt(count))
        position = jittered_grid(rng, radius, columns, width / columns)
        gravity, retention = 0.0, np.ones(count)
    elif workload == "flight":
        width, height = FLIGHT_BOX
        position = rng.uniform(MAX_RADIUS, np.array(FLIGHT_BOX) - MAX_RADIUS, (count, 2))
        gravity, retention = GRAVITY, rng.uniform(0.3, 0.9, count)
    else:
        width = count / PILE_DEPTHS[workload] * 6
        columns = int(width / PILE_SPACING)
        position = jittered_grid(rng, radius, columns, width / columns)
        height = math.ceil(position[:, 1].max() + PILE_SPACING)
        position[:, 1] = height - position[:, 1]
        velocity[:] = 0
        gravity, retention = GRAVITY, np.full(count, 0.3)

    return Start(np.column_stack([position, velocity, radius, radius**2, retention]), width, height, gravity)
