"""Peer driver: a spring-dashpot DEM in Taichi, counting-sorted into a grid every substep."""

import math

import numpy as np
import taichi as ti

from common import CONTACT_PHASE_PER_SUBSTEP, MASS, RADIUS, RETENTION, VX, VY, Job, X, Y, damping_ratio
from taichi_setup import start_taichi

SCAN_BLOCK = 256


@ti.data_oriented
class Dem:
    def __init__(self, job: Job) -> None:
        self.size = (job.width, job.height)
        self.gravity = job.gravity
        self.dt = job.dt
        self.omega = CONTACT_PHASE_PER_SUBSTEP / job.dt
        self.cell_size = 2 * float(job.balls[:, RADIUS].max())
        # One empty cell on every side spares the neighbour search its bounds checks.
        self.columns = math.ceil(job.width / self.cell_size) + 2
        self.rows = math.ceil(job.height / self.cell_size) + 2
        self.blocks = self.columns * self.rows // SCAN_BLOCK + 1

        count = len(job.balls)
        vec2 = ti.math.vec2
        ball = ti.types.struct(position=vec2, velocity=vec2, radius=float, mass=float, damping=float, row=int)
        self.balls = ball.field(shape=count)
        self.sorted = ball.field(shape=count)
        self.rank = ti.field(int, count)
        self.cell_count = ti.field(int, self.blocks * SCAN_BLOCK)
        self.cell_start = ti.field(int, self.blocks * SCAN_BLOCK)
        self.block_start = ti.field(int, self.blocks)

        self.balls.position.from_numpy(job.columns(X, Y))
        self.balls.velocity.from_numpy(job.columns(VX, VY))
        self.balls.radius.from_numpy(job.columns(RADIUS).ravel())
        self.balls.mass.from_numpy(job.columns(MASS).ravel())
        self.balls.damping.from_numpy(damping_ratio(job.balls[:, RETENTION]).astype(np.float32))
        self.balls.row.from_numpy(np.arange(count, dtype=np.int32))

    @ti.func
    def cell_of(self, position: ti.math.vec2) -> int:
        column = ti.math.clamp(int(position.x / self.cell_size) + 1, 1, self.columns - 2)
        row = ti.math.clamp(int(position.y / self.cell_size) + 1, 1, self.rows - 2)
        return int(row) * self.columns + int(column)

    @ti.func
    def first_in(self, cell: int) -> int:
        return self.block_start[cell // SCAN_BLOCK] + self.cell_start[cell]

    @ti.func
    def push(self, depth: float, approach: float, damping: float) -> float:
        """Spring plus dashpot force per unit of reduced mass."""
        return self.omega * (self.omega * depth + 2 * damping * approach)

    @ti.func
    def acceleration(self, i: int) -> ti.math.vec2:
        ball = self.sorted[i]
        total = ti.math.vec2(0, self.gravity)
        cell = self.cell_of(ball.position)
        for row in ti.static((-1, 0, 1)):
            middle = cell + row * self.columns
            for j in range(self.first_in(middle - 1), self.first_in(middle + 2)):
                offset = ball.position - self.sorted[j].position
                reach = ball.radius + self.sorted[j].radius
                if 0 < offset.norm_sqr() < reach * reach:
                    other = self.sorted[j]
                    distance = offset.norm()
                    normal = offset / distance
                    approach = (other.velocity - ball.velocity).dot(normal)
                    push = self.push(reach - distance, approach, (ball.damping + other.damping) / 2)
                    total += normal * (push * other.mass / (ball.mass + other.mass))
        for axis in ti.static(range(2)):
            low = ball.radius - ball.position[axis]
            high = ball.position[axis] + ball.radius - self.size[axis]
            if low > 0:
                total[axis] += self.push(low, -ball.velocity[axis], ball.damping)
            if high > 0:
                total[axis] -= self.push(high, ball.velocity[axis], ball.damping)
        return total

    @ti.kernel
    def substep(self):  # type: ignore[no-untyped-def]  # Taichi fails on `-> None`.
        for i in self.balls:
            self.rank[i] = ti.atomic_add(self.cell_count[self.cell_of(self.balls[i].position)], 1)
        ti.loop_config(block_dim=8)
        for block in range(self.blocks):
            in_block = 0
            for cell in range(block * SCAN_BLOCK, (block + 1) * SCAN_BLOCK):
                self.cell_start[cell] = in_block
                in_block += self.cell_count[cell]
                self.cell_count[cell] = 0
            self.block_start[block] = in_block
        for _ in range(1):  # a single thread turns the block totals into offsets
            before = 0
            for block in range(self.blocks):
                size = self.block_start[block]
                self.block_start[block] = before
                before += size
        for i in self.balls:
            self.sorted[self.first_in(self.cell_of(self.balls[i].position)) + self.rank[i]] = self.balls[i]
        for i in self.balls:
            ball = self.sorted[i]
            ball.velocity += self.acceleration(i) * self.dt
            ball.position += ball.velocity * self.dt
            self.balls[i] = ball


def main() -> None:
    job = Job.from_args(default_substeps=21)
    peer = start_taichi()
    dem = Dem(job)

    ms_per_tick = job.time(dem.substep, ti.sync)

    state = dem.balls.to_numpy()
    job.balls[state["row"], X : VY + 1] = np.hstack([state["position"], state["velocity"]])
    job.finish(f"{peer} DEM", ms_per_tick)


if __name__ == "__main__":
    main()
