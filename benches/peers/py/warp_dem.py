"""Peer driver: the DEM of taichi_dem.py on NVIDIA Warp's HashGrid. DEVICE picks the device (default cpu)."""

import math
import os

import numpy as np
import warp as wp

from common import CONTACT_PHASE_PER_SUBSTEP, MASS, RADIUS, RETENTION, VX, VY, Job, X, Y, damping_ratio


@wp.struct
class Scene:
    size: wp.vec2
    gravity: float
    dt: float
    omega: float
    max_radius: float
    position: wp.array[wp.vec3]
    velocity: wp.array[wp.vec3]
    acceleration: wp.array[wp.vec3]
    radius: wp.array[float]
    mass: wp.array[float]
    damping: wp.array[float]


@wp.func
def push(omega: float, depth: float, approach: float, damping: float) -> float:
    """Spring plus dashpot force per unit of reduced mass."""
    return omega * (omega * depth + 2.0 * damping * approach)


@wp.kernel
def accelerate(grid: wp.uint64, scene: Scene) -> None:
    i = wp.hash_grid_point_id(grid, wp.tid())
    position = scene.position[i]
    velocity = scene.velocity[i]
    radius = scene.radius[i]
    damping = scene.damping[i]
    total = wp.vec3(0.0, scene.gravity, 0.0)
    for j in wp.hash_grid_query(grid, position, radius + scene.max_radius):
        offset = position - scene.position[j]
        reach = radius + scene.radius[j]
        squared = wp.length_sq(offset)
        if squared > 0.0 and squared < reach * reach:
            distance = wp.sqrt(squared)
            normal = offset / distance
            approach = wp.dot(scene.velocity[j] - velocity, normal)
            force = push(scene.omega, reach - distance, approach, (damping + scene.damping[j]) / 2.0)
            total += normal * (force * scene.mass[j] / (scene.mass[i] + scene.mass[j]))
    walls = wp.vec3()
    for axis in range(2):
        low = radius - position[axis]
        high = position[axis] + radius - scene.size[axis]
        if low > 0.0:
            walls[axis] = push(scene.omega, low, -velocity[axis], damping)
        if high > 0.0:
            walls[axis] = -push(scene.omega, high, velocity[axis], damping)
    scene.acceleration[i] = total + walls


@wp.kernel
def integrate(scene: Scene) -> None:
    i = wp.tid()
    velocity = scene.velocity[i] + scene.acceleration[i] * scene.dt
    scene.velocity[i] = velocity
    scene.position[i] = scene.position[i] + velocity * scene.dt


def make_scene(job: Job) -> Scene:
    def in_plane(x: int, y: int) -> wp.array:
        return wp.array(np.pad(job.columns(x, y), ((0, 0), (0, 1))), dtype=wp.vec3)

    scene = Scene()
    scene.size = wp.vec2(job.width, job.height)
    scene.gravity = job.gravity
    scene.dt = job.dt
    scene.omega = CONTACT_PHASE_PER_SUBSTEP / job.dt
    scene.max_radius = float(job.balls[:, RADIUS].max())
    scene.position = in_plane(X, Y)
    scene.velocity = in_plane(VX, VY)
    scene.acceleration = wp.zeros(len(job.balls), dtype=wp.vec3)
    scene.radius = wp.array(job.balls[:, RADIUS], dtype=float)
    scene.mass = wp.array(job.balls[:, MASS], dtype=float)
    scene.damping = wp.array(damping_ratio(job.balls[:, RETENTION]), dtype=float)
    return scene


def main() -> None:
    job = Job.from_args(default_substeps=21)
    device = os.environ.get("DEVICE", "cpu")
    wp.set_module_options({"enable_backward": False})
    wp.set_device(device)
    scene = make_scene(job)
    cell_size = 2 * scene.max_radius
    grid = wp.HashGrid(math.ceil(job.width / cell_size) + 1, math.ceil(job.height / cell_size) + 1, 1)

    def substep() -> None:
        grid.build(scene.position, cell_size)
        wp.launch(accelerate, len(job.balls), [grid.id, scene])
        wp.launch(integrate, len(job.balls), [scene])

    ms_per_tick = job.time(substep, wp.synchronize)

    job.balls[:, [X, Y]] = scene.position.numpy()[:, :2]
    job.balls[:, [VX, VY]] = scene.velocity.numpy()[:, :2]
    job.finish(f"Warp {wp.__version__} ({device}) DEM", ms_per_tick)


if __name__ == "__main__":
    main()
