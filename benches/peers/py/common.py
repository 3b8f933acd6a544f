"""The command line, CSV files and timing shared by the Python peer drivers."""

import argparse
import json
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]

HEADER = "x,y,vx,vy,radius,mass,retention"
X, Y, VX, VY, RADIUS, MASS, RETENTION = range(7)
TICK = 1 / 60
THREADS = os.cpu_count() or 1

# DEM: a contact's angular frequency times the substep. A damped close packing is stable below about 0.64.
CONTACT_PHASE_PER_SUBSTEP = 0.6
# Free flight: slower floor bounces end (px/s), and a ball on the floor slows by this much each tick (px/s).
BOUNCE_STOP = 60.0
ROLLING_FRICTION = 1.2


def read_balls(path: Path) -> Table:
    with path.open() as file:
        names = file.readline().strip().split(",")
        return np.loadtxt(file, delimiter=",", usecols=[names.index(name) for name in HEADER.split(",")], ndmin=2)


def write_balls(path: Path, balls: Table) -> None:
    np.savetxt(path, balls, fmt="%.9g", delimiter=",", header=HEADER, comments="")


def damping_ratio(retention: Table) -> Table:
    """The dashpot that makes a linear spring contact keep this share of its approach speed."""
    log = np.log(np.clip(retention, 1e-6, 1.0))
    return np.asarray(-log / np.hypot(np.pi, log))


@dataclass
class Job:
    balls: Table
    output: Path
    width: float
    height: float
    gravity: float
    warm_ticks: int
    timed_ticks: int
    substeps: int

    @classmethod
    def from_args(cls, default_substeps: int = 1) -> "Job":
        parser = argparse.ArgumentParser()
        for name in ("input", "output"):
            parser.add_argument(name, type=Path)
        for name in ("width", "height", "gravity"):
            parser.add_argument(name, type=float)
        for name in ("warm_ticks", "timed_ticks"):
            parser.add_argument(name, type=int)
        parser.add_argument("substeps", type=int, nargs="?", default=default_substeps)
        args = vars(parser.parse_args())
        return cls(balls=read_balls(args.pop("input")), **args)

    @property
    def dt(self) -> float:
        return TICK / self.substeps

    def columns(self, *indices: int) -> NDArray[np.float32]:
        """A contiguous single-precision copy of some columns, one row per ball."""
        return np.ascontiguousarray(self.balls[:, indices], dtype=np.float32)

    def time(self, substep: Callable[[], object], wait: Callable[[], object] = lambda: None, fused: int = 1) -> float:
        """Runs the warm ticks, then the timed ones, and returns ms a timed tick. One call runs `fused` substeps."""

        def run(ticks: int) -> float:
            start = time.perf_counter()
            for _ in range(ticks * self.substeps // fused):
                substep()
            wait()
            return time.perf_counter() - start

        run(self.warm_ticks)
        return run(self.timed_ticks) * 1e3 / self.timed_ticks

    def finish(self, peer: str, ms_per_tick: float) -> None:
        write_balls(self.output, self.balls)
        print(json.dumps({"peer": peer, "substeps": self.substeps, "ms_per_tick": ms_per_tick}), flush=True)
