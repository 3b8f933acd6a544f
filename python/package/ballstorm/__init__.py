"""A mass-particle simulator on the GPU, with its state as numpy arrays.

Units are pixels and seconds. The origin is top left, y points down, and a tick is 1/60 s.

>>> sim = Simulation("galton", balls=5000, seed=2)
>>> sim.advance(60)
>>> sim.positions.shape
(5000, 2)
"""

from . import _native
from ._errors import Error, InputError
from ._picture import Picture
from ._simulation import Simulation

__all__ = ["SCENES", "Error", "InputError", "Picture", "Simulation"]
__version__ = _native.VERSION

SCENES = tuple(_native.scenes())
"""The names of the built-in scenes."""
