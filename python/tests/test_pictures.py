"""Pictures, as arrays and in a notebook."""

import io

import numpy as np
import pytest
from PIL import Image

from ballstorm import InputError, Simulation

SCENE = {
    "world": {"size": [400, 200], "background": "#000080"},
    "ball": {"position": [100, 50], "radius": 20, "color": "red"},
}
RED, NAVY = [255, 0, 0, 255], [0, 0, 128, 255]


def decoded(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))


def test_a_picture_shows_the_world_or_a_view_of_it():
    sim = Simulation(SCENE)
    picture = sim.render(800, 400)
    assert (picture.shape, picture.dtype) == ((400, 800, 4), np.uint8)
    assert (picture[100, 200].tolist(), picture[300, 200].tolist()) == (RED, NAVY)
    assert sim.render(50, 50, view=(90, 40, 20, 20))[25, 40].tolist() == RED
    assert sim.render(800, 400, color_by="speed")[100, 200].tolist() != RED


def test_a_notebook_gets_a_png_of_a_simulation_a_picture_and_a_crop():
    sim = Simulation(SCENE)
    picture = sim.render()
    assert np.array_equal(decoded(sim._repr_png_()), picture)
    assert np.array_equal(decoded(picture[:90, 150:20:-1]._repr_png_()), picture[:90, 150:20:-1])
    assert picture[0]._repr_png_() is None and picture[:0]._repr_png_() is None
    assert type(picture / 255) is np.ndarray and type(picture.max()) is np.uint8


@pytest.mark.parametrize(
    ("message", "arguments"),
    [
        ("cannot draw 0x10", {"width": 0, "height": 10}),
        ("cannot draw 1000000x10", {"width": 10**6, "height": 10}),
        ("`width` must be whole", {"width": -1, "height": 10}),
        ("give both", {"width": 100}),
        ("--view: write X,Y", {"view": (1, 2, 3)}),
        ("--view: the width and the height", {"view": (0, 0, 0, 0)}),
        ("--view: it lies outside", {"view": (900, 0, 10, 10)}),
        ("did you mean `speed`", {"color_by": "sped"}),
    ],
)
def test_a_bad_picture_is_refused(message, arguments):
    with pytest.raises(InputError, match=message):
        Simulation(SCENE).render(**arguments)
