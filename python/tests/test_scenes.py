"""Opening and saving, against the command line."""

import json
import os
import tomllib
from pathlib import Path

import numpy as np
import pytest

from ballstorm import SCENES, Error, InputError, Simulation

SCENE_FILES = Path(__file__).parents[2] / "scenes"


def test_a_run_has_the_checksum_of_the_command_line_however_it_is_cut(run):
    sim = Simulation("galton", balls=500, seed=2, set={"gravity": [0, 900]})
    for ticks in (1, 0, 7, 22):
        sim.advance(ticks)
    result = json.loads(run("galton --balls 500 --seed 2 --set gravity=[0,900] --ticks 30 --json").stdout)
    assert (sim.checksum, sim.tick, sim.time, sim.count) == (result["checksum"], 30, 0.5, 500)
    assert (list(sim.size), sim.adapter) == (result["world"]["size"], result["adapter"]["name"])


@pytest.mark.parametrize("name", ["classic", "hourglass"])
def test_a_name_a_path_and_a_dict_give_the_same_scene(name):
    path = SCENE_FILES / f"{name}.toml"
    sources = [name, path, str(path), tomllib.loads(path.read_text())]
    assert name in SCENES
    assert len({Simulation(source, balls="0.3k", grow="none").checksum for source in sources}) == 1


def test_a_dict_takes_tuples_numpy_values_and_paths():
    path = Path("naïve 🎱 'balls'.csv")
    path.write_text("x,y\n5,6\n")
    sim = Simulation(
        {
            "world": {"size": np.array([300, 200]), "collisions": np.False_, "seed": 2**64 - 1},
            "ball": [{"position": (np.float64(20.5), np.int8(30)), "radius": 1e-05}],
            "import": {"file": path},
        }
    )
    assert sim.size == (300, 200)
    assert sim.positions.tolist() == [[20.5, 30], [5, 6]]


def test_a_snapshot_resumes_exactly():
    sim = Simulation("galton", balls=300)
    sim.advance(20)
    sim.save("a.snap")
    resumed = Simulation("a.snap")
    for each in (sim, resumed):
        each.advance(20)
    assert (resumed.tick, resumed.checksum) == (40, sim.checksum)


@pytest.mark.parametrize("extension", ["csv", "toml", "png"])
def test_a_saved_file_is_that_of_the_command_line(run, extension):
    sim = Simulation("classic")
    sim.advance(10)
    sim.save(f"a.{extension}")
    run(f"classic --ticks 10 --out b.{extension}")
    assert Path(f"a.{extension}").read_bytes() == Path(f"b.{extension}").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "code", "call"),
    [
        ("strom", 2, lambda: Simulation("strom")),
        ("missing.toml", 2, lambda: Simulation("missing.toml")),
        ("--set gravty=1", 2, lambda: Simulation(set={"gravty": 1})),
        ("--set drag=nan", 2, lambda: Simulation(set={"drag": float("nan")})),
        ("--set swarm.radius=[3,-1]", 2, lambda: Simulation(set={"swarm.radius": (3, -1)})),
        ("--grow wide", 2, lambda: Simulation(grow="wide")),
        ("--balls 1M --grow none", 3, lambda: Simulation(balls=10**6, grow="none")),
        ("--adapter nonesuch", 3, lambda: Simulation(adapter="nonesuch")),
        ("--out a.jpg", 2, lambda: Simulation("classic").save("a.jpg")),
        ("--out nowhere/a.csv", 2, lambda: Simulation("classic").save("nowhere/a.csv")),
        ("classic --out a.png --color-by pressure", 2, lambda: Simulation("classic").render(color_by="pressure")),
    ],
)
def test_an_exception_has_the_message_of_the_command_line(run, arguments, code, call):
    with pytest.raises(Error) as caught:
        call()
    assert run(arguments, code).stderr.endswith(f"error: {caught.value}\n")
    assert isinstance(caught.value, ValueError) == (code == 2)


def test_a_scene_past_the_limit_of_work_stops_where_the_command_line_does(run):
    sim = Simulation("gas", balls=100, set={"swarm.speed": 1e8})
    before = sim.checksum
    with pytest.raises(Error, match="at tick 0") as caught:
        sim.advance(10)
    assert run("gas --balls 100 --set swarm.speed=1e8 --ticks 10", 1).stderr.endswith(f"error: {caught.value}\n")
    assert sim.checksum == before


@pytest.mark.parametrize(
    ("message", "call"),
    [
        (r"scene\['ball'\]: unknown key .*`radius`", lambda: Simulation({"ball": {"raduis": 1}})),
        ("did you mean `swarm`", lambda: Simulation({"swarms": []})),
        ("cannot hold None", lambda: Simulation({"world": {"drag": None}})),
        ("not a whole number", lambda: Simulation(balls=-5)),
        ("--seed: `seed` must be a whole number", lambda: Simulation(seed=-1)),
        ("must be a dict", lambda: Simulation(set="drag=1")),
        ("`ticks` must be whole", lambda: Simulation("classic").advance(-1)),
        ("`ticks` must be whole", lambda: Simulation("classic").advance(0.5)),
        ("writes one tick", lambda: Simulation("classic").save("a.gif")),
        ("writes one tick", lambda: Simulation("classic").save("frame-%04d.png")),
    ],
)
def test_other_bad_input_is_named_and_leaves_no_file(message, call):
    with pytest.raises(InputError, match=message):
        call()
    assert os.listdir() == []


def test_a_list_that_holds_itself_is_refused():
    endless = []
    endless.append(endless)
    with pytest.raises(InputError, match="nested"):
        Simulation({"ball": endless})


def test_notes_go_to_logging(caplog):
    Simulation({"ball": {"position": [-50, 5]}})
    assert any("start outside" in record.message and record.name.startswith("ballstorm") for record in caplog.records)
