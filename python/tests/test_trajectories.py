"""The command line's extended XYZ, as ASE reads it."""

from pathlib import Path

import ase.io
import numpy as np

from ballstorm import Simulation

SCENE = """
world = { size = [400, 200.5] }
emitter = { position = [200, 20], width = 300, rate = 900, radius = [1, 2], velocity = [[-50, 50], 200] }
sink = { box = [0, 150, 400, 50] }
"""


def test_ase_reads_every_frame_of_a_stream_that_starts_empty(run):
    Path("stream.toml").write_text(SCENE)
    run("stream.toml --ticks 50 --every 20 --trace run.xyz --ids all")
    frames, sim = ase.io.read("run.xyz", ":"), Simulation("stream.toml")
    assert [frame.info["Timestep"] for frame in frames] == [0, 20, 40, 50]
    assert len(frames[0]) == 0 and frames[-1].arrays["id"][0] > 0
    for frame in frames:
        sim.advance(frame.info["Timestep"] - sim.tick)
        assert frame.info["Time"] == sim.time
        assert np.array_equal(frame.cell, np.diag([400, 200.5, 1])) and not frame.pbc.any()
        assert np.array_equal(frame.arrays["id"], sim.ids)
        assert np.array_equal(frame.positions, np.pad(sim.positions, [(0, 0), (0, 1)]))
        assert np.array_equal(frame.arrays["velo"].astype(np.float32), np.pad(sim.velocities, [(0, 0), (0, 1)]))
        assert np.array_equal(frame.arrays["radius"].astype(np.float32), sim.radii)
        assert np.array_equal(np.round(frame.arrays["color"] * 255), sim.colors)
