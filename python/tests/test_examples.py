"""Small runs of the manual's experiments."""

import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


def outcome(name, **size):
    result = runpy.run_path(str(EXAMPLES / f"{name}.py"))["main"](**size)
    assert Path(f"{name}.png").read_bytes().startswith(b"\x89PNG")
    return result


def test_a_disc_rolls_and_then_slides_as_theory_says():
    assert outcome("rolling_disc", step=25) < 0.01


def test_a_hopper_follows_beverloo():
    assert outcome("beverloo", outlets=(10, 16), across=36, deep=50) == pytest.approx(1.5, abs=0.15)


def test_a_silo_follows_janssen():
    depth, error = outcome("janssen", fills=(1, 2, 5), silos=3)
    assert 1.5 < depth < 3.5 and error < 0.1
