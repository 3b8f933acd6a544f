"""Free flight in one Taichi kernel (single precision). ARCH picks the backend."""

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

    @ti.kernel
    def step():  # type: ignore[no-untyped-def]  # Taichi fails on `-> None`.
        for i in x:
            r, bounce = radius[i], -retention[i]
            u, v = vx[i], vy[i] + gravity * dt
            px, py = x[i] + u * dt, y[i] + v * dt
            on_floor = py > height - r
            rolling = on_floor & (v <= BOUNCE_STOP)
            u = ti.select((px < r) | (px > width - r), u * bounce, u)
            v = ti.select(on_floor | (py < r), v * bounce, v)
            vx[i] = ti.select(rolling, u - ti.math.clamp(u, -ROLLING_FRICTION, ROLLING_FRICTION), u)
            vy[i] = ti.select(rolling, 0.0, v)
            x[i] = ti.math.clamp(px, r, width - r)
            y[i] = ti.math.clamp(py, r, height - r)

    ms_per_tick = job.time(step, ti.sync)

    job.balls[:, X : VY + 1] = np.column_stack([field.to_numpy() for field in (x, y, vx, vy)])
    job.finish(peer, ms_per_tick)


if __name__ == "__main__":
    main()
