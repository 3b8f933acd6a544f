"""Free flight in one Taichi kernel (single precision). ARCH picks the backend, and FUSED=1 fuses ticks."""

import math
import os

import numpy as np
import taichi as ti

from common import BOUNCE_STOP, RADIUS, RETENTION, ROLLING_FRICTION, VX, VY, Job, X, Y
from taichi_setup import start_taichi


def main() -> None:
    job = Job.from_args()
    peer = start_taichi()
    fields = [ti.field(float, len(job.balls)) for _ in range(6)]
    for field, column in zip(fields, (X, Y, VX, VY, RADIUS, RETENTION), strict=True):
        field.from_numpy(job.columns(column).ravel())
    x, y, vx, vy, radius, retention = fields
    width, height, gravity, dt = job.width, job.height, job.gravity, job.dt

    # The most ticks in one pass, up to ballstorm's 32, that divide both the warm-up and the timed run.
    whole = math.gcd(job.warm_ticks, job.timed_ticks)
    fused = max(ticks for ticks in range(1, 33) if whole % ticks == 0) if os.environ.get("FUSED") == "1" else 1

    @ti.kernel
    def step():  # type: ignore[no-untyped-def]  # Taichi fails on `-> None`.
        for i in x:
            r, bounce = radius[i], -retention[i]
            px, py, u, v = x[i], y[i], vx[i], vy[i]
            for _ in ti.static(range(fused)):
                v += gravity * dt
                px, py = px + u * dt, py + v * dt
                on_floor = py > height - r
                rolling = on_floor & (v <= BOUNCE_STOP)
                u = ti.select((px < r) | (px > width - r), u * bounce, u)
                v = ti.select(on_floor | (py < r), v * bounce, v)
                u = ti.select(rolling, u - ti.math.clamp(u, -ROLLING_FRICTION, ROLLING_FRICTION), u)
                v = ti.select(rolling, 0.0, v)
                px, py = ti.math.clamp(px, r, width - r), ti.math.clamp(py, r, height - r)
            x[i], y[i], vx[i], vy[i] = px, py, u, v

    ms_per_tick = job.time(step, ti.sync, fused)

    job.balls[:, X : VY + 1] = np.column_stack([field.to_numpy() for field in (x, y, vx, vy)])
    job.finish(f"{peer}, fused" if fused > 1 else peer, ms_per_tick)


if __name__ == "__main__":
    main()
