"""Arrays, edits and statistics."""

import csv
from pathlib import Path

import numpy as np
import pytest

from ballstorm import InputError, Simulation

STREAM = """
world = { size = [400, 200], collisions = false }
emitter = { position = [200, 20], width = 300, rate = 3000, radius = [1, 2], velocity = [[-50, 50], 200] }
sink = { box = [0, 150, 400, 50], name = "drain" }
"""
WEIGHTLESS = {"world": {"size": [1000, 1000], "gravity": [0, 0]}}


@pytest.fixture
def stream():
    Path("stream.toml").write_text(STREAM)
    return Simulation("stream.toml")


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def grid(side):
    return 100.0 + 10 * np.indices((side, side)).reshape(2, -1).T


def test_the_arrays_match_an_export_after_many_balls_were_erased(stream):
    stream.advance(70)
    stream.save("end.csv")
    rows = rows_of("end.csv")

    def cells(names, dtype):
        return np.array([[row[name] for name in names.split()] for row in rows]).astype(dtype).squeeze()

    assert stream.ids[0] > 2000 and stream.count == len(rows)
    assert np.array_equal(stream.ids, cells("id", int))
    assert np.array_equal(stream.positions, cells("x y", float))
    assert np.array_equal(stream.velocities, cells("vx vy", np.float32))
    assert np.array_equal(stream.radii, cells("radius", np.float32))
    assert np.array_equal(stream.masses, cells("mass", np.float32))
    assert ["#" + color.tobytes().hex() for color in stream.colors] == [row["color"] for row in rows]


@pytest.mark.parametrize("collisions", [False, True])
def test_stats_are_the_rows_of_the_command_line(run, stream, collisions):
    sim = Simulation("stream.toml", collisions=collisions)
    run(f"stream.toml --collisions {'on' if collisions else 'off'} --ticks 40 --every 20 --stats s.csv")
    for row in rows_of("s.csv"):
        sim.advance(int(row["tick"]) - sim.tick)
        stats = sim.stats()
        assert list(stats.items()) == [(name, float(cell) if cell else None) for name, cell in row.items()]
    assert isinstance(stats["drain_count"], int) and stats["drain_count"] > 0


def test_an_empty_world_has_empty_arrays_and_takes_empty_edits():
    sim = Simulation({})
    sim.remove([])
    assert sim.add([]).shape == sim.ids.shape == sim.radii.shape == (0,)
    assert sim.positions.shape == sim.velocities.shape == (0, 2)


def test_writing_to_an_array_is_refused():
    with pytest.raises(ValueError, match="read-only"):
        Simulation("classic").positions[0] = 0


def test_added_balls_have_their_rows_or_the_defaults_of_a_scene():
    sim, positions = Simulation(WEIGHTLESS), grid(3)
    assert sim.add(positions=positions[::-1], radii=np.arange(1, 10) / 4, velocities=(60, 0)).tolist() == [*range(9)]
    assert sim.add([500, 500], masses=7, colors="tomato").tolist() == [9]
    sim.add([[600, 600], [700, 700]], colors=[[1, 2, 3], [4, 5, 6]])
    sim.add([[600, 700], [700, 600]], colors=["red", "#0000ff"])
    assert sim.radii[8:10].tolist() == [2.25, 3] and sim.masses[8:11].tolist() == [2.25**2, 7, 9]
    assert sim.colors[9:].tolist() == [[255, 99, 71], [1, 2, 3], [4, 5, 6], [255, 0, 0], [0, 0, 255]]
    sim.advance(30)
    assert sim.positions[:9] == pytest.approx(positions[::-1] + (30, 0), abs=0.01)


def test_added_discs_turn_at_their_spins():
    sim = Simulation(WEIGHTLESS, set={"spin": True})
    sim.add([[100, 100], [200, 100]], angles=10, spins=[90, -90])
    sim.advance(30)
    assert sim.angles == pytest.approx([55, 325], abs=0.01) and sim.spins == pytest.approx([90, -90])


def test_added_balls_collide_with_their_retention():
    sim = Simulation(WEIGHTLESS)
    sim.add([[400, 500], [450, 500]], velocities=[[100, 0], [0, 0]], retention=0.5)
    sim.advance(60)
    assert sim.velocities[:, 0] == pytest.approx([25, 75], abs=0.01)


@pytest.mark.parametrize("collisions", [False, True])
def test_scattered_balls_are_removed_and_the_rest_go_on(collisions):
    sim, positions = Simulation(WEIGHTLESS, collisions=collisions), grid(50)
    ids = sim.add(positions, velocities=(0, 60))
    sim.advance(5)
    doomed = np.random.default_rng(1).choice(ids, 2000)
    sim.remove(doomed)
    sim.remove(doomed[0])
    sim.advance(5)
    kept = np.setdiff1d(ids, doomed)
    assert np.array_equal(sim.ids, kept) and sim.count == len(kept)
    assert sim.positions == pytest.approx(positions[kept] + (0, 10), abs=0.01)
    assert sim.add([5, 5]).tolist() == [2500]


def test_a_removed_ball_is_no_longer_hit():
    sim = Simulation(WEIGHTLESS)
    sim.add([[400, 500], [450, 500], [900, 900]], velocities=[[100, 0], [0, 0], [0, 0]])
    sim.advance(2)
    sim.remove([1])
    sim.advance(60)
    assert sim.velocities.tolist() == [[100, 0], [0, 0]]


def test_removing_follows_ids_through_a_stream(stream):
    stream.advance(70)
    ids = stream.ids
    stream.remove([0, *ids[::3]])
    assert np.array_equal(stream.ids, np.delete(ids, slice(None, None, 3)))
    stream.advance(20)
    assert stream.count == len(stream.ids)


@pytest.mark.parametrize(
    ("message", "edit"),
    [
        (r"`positions` has the shape \(2, 3\)", lambda sim: sim.add(np.ones((2, 3)))),
        (r"`positions` has the shape \(\)", lambda sim: sim.add(5)),
        ("`positions` is not an array", lambda sim: sim.add([[1, 2], [3]])),
        ("`positions` must be numbers", lambda sim: sim.add("here")),
        ("row 1: `position` is NaN", lambda sim: sim.add([[5, 5], [np.nan, 5]])),
        ("row 3: `radius` is -1", lambda sim: sim.add(grid(2), radii=[1, 1, 1, -1])),
        (r"`radii` has the shape \(3,\); use \(4,\)", lambda sim: sim.add(grid(2), radii=[1, 1, 1])),
        ("not a CSS colour", lambda sim: sim.add(grid(2), colors="tomatoe")),
        ("`colors` must be whole", lambda sim: sim.add(grid(2), colors=(0.5, 0.5, 1))),
        ("there is no ball 4", lambda sim: sim.remove([0, 4])),
        ("`ids` must be whole", lambda sim: sim.remove([-1])),
        ("`ids` must be whole", lambda sim: sim.remove([2**32])),
        ("`ids` must be whole", lambda sim: sim.remove(sim.radii > 0)),
    ],
)
def test_a_bad_edit_is_named_and_changes_nothing(message, edit):
    sim = Simulation("classic")
    before = sim.checksum
    with pytest.raises(InputError, match=message):
        edit(sim)
    assert sim.checksum == before
