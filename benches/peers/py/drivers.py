"""Runs one peer, as a process of its own."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from common import BOUNCE_STOP, ROLLING_FRICTION, TICK, Table, read_balls, write_balls
from workloads import Start

HERE = Path(__file__).parent
HOME = Path(os.environ["PEERS_HOME"])

# The substeps that give each peer 5% overlap in a pile. In a gas none holds its energy, so each has its usual number.
SUBSTEPS = {
    "pile": {"box2d": 16, "rapier": 16, "taichi-vulkan": 21, "taichi-cpu": 21, "warp": 21},
    "fall": {"box2d": 16, "rapier": 16, "taichi-vulkan": 21, "taichi-cpu": 21, "warp": 21},
    "deep": {"box2d": 32, "rapier": 32, "taichi-vulkan": 42, "taichi-cpu": 42, "warp": 42},
    "gas": {"box2d": 4, "rapier": 4, "taichi-vulkan": 8, "taichi-cpu": 8, "warp": 8},
    "flight": {"ballstorm-fused": 1, "taichi-vulkan": 1, "taichi-vulkan-fused": 1, "taichi-cpu": 1, "numba": 1},
}


@dataclass
class Run:
    name: str
    substeps: float
    ms_per_tick: float
    balls: Table


class Arena:
    """A folder with one workload's start, in the forms that the peers read."""

    def __init__(self, folder: Path, workload: str, start: Start) -> None:
        self.folder, self.workload, self.start = folder, workload, start
        write_balls(folder / "in.csv", start.balls)
        world = f"[world]\nsize = [{start.width}, {start.height}]\ngravity = [0, {start.gravity}]\n"
        is_free = workload == "flight"
        rules = f"collisions = false\nbounce_stop = {BOUNCE_STOP}" if is_free else "contact_friction = 0"
        (folder / "scene.toml").write_text(f'{world}{rules}\n[[import]]\nfile = "own.csv"\n')
        header, rows = (folder / "in.csv").read_text().split("\n", 1)
        friction = ROLLING_FRICTION / TICK if is_free else 0
        (folder / "own.csv").write_text(f"{header},friction\n" + rows.replace("\n", f",{friction}\n"))

    def command(self, peer: str, ticks: tuple[int, int]) -> list[object]:
        if peer == "ballstorm":
            return [HERE.parents[2] / "target/release/examples/peer-driver", "scene.toml", "out.csv", *ticks]
        taichi = "flight_taichi.py" if self.workload == "flight" else "taichi_dem.py"
        script = {"taichi": taichi, "warp": "warp_dem.py", "numba": "flight_numba.py"}.get(peer.split("-")[0])
        program = [sys.executable, "-B", HERE / script] if script else [HOME / "rust/target/release" / peer]
        world = [self.start.width, self.start.height, self.start.gravity]
        return [*program, "in.csv", "out.csv", *world, *ticks, SUBSTEPS[self.workload][peer]]

    def run(self, peer: str, warm_ticks: int, timed_ticks: int) -> Run:
        """Raises CalledProcessError if the peer fails."""
        is_fused = peer.endswith("-fused")
        peer = peer.removesuffix("-fused")
        command = [str(word) for word in self.command(peer, (warm_ticks, timed_ticks))]
        env = {**os.environ, "ARCH": peer.removeprefix("taichi-"), "FUSED": str(int(is_fused))}
        if sys.platform == "linux" and (peer == "ballstorm" or peer.endswith("vulkan")):
            command = [sys.executable, "-B", str(HERE / "pinned.py"), *command]
        printed = subprocess.run(command, cwd=self.folder, env=env, check=True, capture_output=True, text=True).stdout
        result = json.loads(next(line for line in printed.splitlines() if '"ms_per_tick"' in line))
        return Run(result["peer"], result["substeps"], result["ms_per_tick"], read_balls(self.folder / "out.csv"))
