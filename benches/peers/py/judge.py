"""The quality of a peer's result."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from common import MASS, RADIUS, VX, VY, Table, X, Y
from workloads import Start


@dataclass
class Quality:
    """All but `outside` cover only the balls that are still inside."""

    outside: int
    overlap: float | None
    rms_speed: float | None
    energy_ratio: float | None


def squared_speeds(balls: Table) -> Table:
    return balls[:, VX] ** 2 + balls[:, VY] ** 2


def overlaps(balls: Table) -> Table:
    """The overlap of each touching pair, as a fraction of its smaller radius."""
    position, radius = balls[:, [X, Y]], balls[:, RADIUS]
    a, b = KDTree(position).query_pairs(2 * radius.max(), output_type="ndarray").T
    depth = radius[a] + radius[b] - np.linalg.norm(position[a] - position[b], axis=1)
    return np.asarray((depth / np.minimum(radius[a], radius[b]))[depth > 0])


def judge(start: Start, after: Table, collides: bool) -> Quality:
    if start.balls.shape != after.shape:
        raise ValueError(f"{len(start.balls)} balls went in and {len(after)} came out")
    # A ball is outside when its centre is; a NaN position counts as outside.
    kept = after[(after[:, X] >= 0) & (after[:, X] <= start.width) & (after[:, Y] >= 0) & (after[:, Y] <= start.height)]
    if not len(kept):
        return Quality(len(after), None, None, None)
    touching = overlaps(kept) if collides else np.empty(0)
    energy_before = start.balls[:, MASS] @ squared_speeds(start.balls)
    return Quality(
        outside=len(after) - len(kept),
        overlap=float(touching.mean()) if len(touching) else None,
        rms_speed=float(np.sqrt(squared_speeds(kept).mean())),
        energy_ratio=None if start.gravity else float(kept[:, MASS] @ squared_speeds(kept) / energy_before),
    )
