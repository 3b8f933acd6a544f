"""The class that users see."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native, _settings
from ._errors import InputError
from ._picture import Picture

ColorBy: TypeAlias = Literal["own", "speed", "pressure"]


class Simulation:
    """Balls in a world, on a GPU.

    Its arrays have a row for each ball, in id order. Each use of one reads a new, read-only copy from the GPU.

    Args:
        scene: A built-in name, the path of a .toml, .csv or .snap file, or a dict with the sections of a scene file.
        balls: The count, in place of the scene's own, such as 5000 or "2.5M".
        grow: How the world follows `balls`: in proportion, which is the default, only across, or not at all.
        seed: The seed, in place of the scene's own.
        collisions: Whether balls hit each other, in place of the scene's choice.
        set: Overrides of single keys, such as {"gravity": [0, 900], "swarm.0.radius": 2}.
        adapter: An index or part of a name from `ballstorm adapters`. The default is the fastest kind present.

    Raises:
        InputError: The scene or an argument is wrong.
        Error: There is no such adapter, or the balls do not fit.
    """

    def __init__(
        self,
        scene: str | PathLike[str] | Mapping[str, Any] = "swarm",
        *,
        balls: int | str | None = None,
        grow: Literal["both", "wide", "none"] | None = None,
        seed: int | None = None,
        collisions: bool | None = None,
        set: Mapping[str, Any] | None = None,
        adapter: int | str | None = None,
    ) -> None:
        if not isinstance(set, Mapping | None):
            raise InputError('`set` must be a dict, such as {"gravity": [0, 900]}')
        source, settings = (None, _settings.of_scene(scene)) if isinstance(scene, Mapping) else (scene, [])
        settings += _settings.of_options(set or {}, seed=seed, collisions=collisions)
        count, choice = (None if value is None else str(value) for value in (balls, adapter))
        self._native = _native.Simulation(source, [*settings], count, grow, choice)

    def advance(self, ticks: int = 1) -> None:
        """Runs this many ticks of 1/60 s, and waits for them. Other threads run meanwhile.

        Ctrl+C stops it at a tick, from which it can go on. The result does not depend on how ticks are shared among
        calls.

        Raises:
            Error: The scene needs more work than the contact solver gives any. It stays at the tick that it reached.
        """
        self._native.advance(_arguments.count("ticks", ticks, np.uint64))

    @property
    def tick(self) -> int:
        """The number of ticks so far."""
        return self._native.tick()

    @property
    def time(self) -> float:
        """The simulated time so far, in s."""
        return self._native.time()

    @property
    def size(self) -> tuple[float, float]:
        """The world's width and height, in px."""
        return self._native.size()

    @property
    def adapter(self) -> str:
        """The name of the GPU."""
        return self._native.adapter()

    @property
    def count(self) -> int:
        """The number of balls."""
        return self._native.measure()[0]

    @property
    def checksum(self) -> str:
        """The hash of every ball's id and state that `ballstorm run` prints."""
        return f"{self._native.measure()[1]:016x}"

    @property
    def ids(self) -> NDArray[np.int64]:
        """The ids, rising, with the shape (N,). A ball keeps its id, and none is used twice."""
        return self._column("ids")

    @property
    def positions(self) -> NDArray[np.float64]:
        """The centres in px, with the shape (N, 2). y points down."""
        return self._column("positions").reshape(-1, 2)

    @property
    def velocities(self) -> NDArray[np.float64]:
        """The velocities in px/s, with the shape (N, 2)."""
        return self._column("velocities").reshape(-1, 2)

    @property
    def angles(self) -> NDArray[np.float64]:
        """The angles from 0 to 360 degrees, clockwise on screen, with the shape (N,). They are 0 without `spin`."""
        return self._column("angles")

    @property
    def spins(self) -> NDArray[np.float64]:
        """The spins in degrees/s, clockwise on screen, with the shape (N,). They are 0 without `spin`."""
        return self._column("spins")

    @property
    def radii(self) -> NDArray[np.float64]:
        """The radii in px, with the shape (N,)."""
        return self._column("radii")

    @property
    def masses(self) -> NDArray[np.float64]:
        """The masses, with the shape (N,)."""
        return self._column("masses")

    @property
    def colors(self) -> NDArray[np.uint8]:
        """Red, green and blue from 0 to 255, with the shape (N, 3)."""
        return self._column("colors").reshape(-1, 3)

    def stats(self) -> dict[str, Any]:
        """A row of `--stats`, by the names of its columns. An empty cell is None.

        Forces are means since the last call. The first call starts to measure them, and gives 0.
        """
        return self._native.stats()

    def add(
        self,
        positions: ArrayLike,
        *,
        velocities: ArrayLike | None = None,
        angles: ArrayLike | None = None,
        spins: ArrayLike | None = None,
        radii: ArrayLike | None = None,
        masses: ArrayLike | None = None,
        retention: ArrayLike | None = None,
        friction: ArrayLike | None = None,
        colors: ArrayLike | None = None,
    ) -> NDArray[np.int64]:
        """Adds a ball at each of the `positions`, whose shape is (N, 2), and returns their ids.

        Each other argument has a row for each ball, or one value for them all. The defaults are those of a scene's
        `[[ball]]`. A colour is CSS text, or red, green and blue from 0 to 255.

        Raises:
            InputError: A shape is wrong, or a number is out of range. No ball has been added.
        """
        centres = _arguments.points("positions", positions)
        count = len(centres)

        def rows(name: str, values: ArrayLike | None, *width: int) -> NDArray[Any] | None:
            if values is None:
                return None
            array = _arguments.colors(values) if name == "colors" else _arguments.numbers(name, values)
            return _arguments.spread(name, array, (count, *width))

        first_id = self._native.add(
            {
                "positions": centres,
                "velocities": rows("velocities", velocities, 2),
                "angles": rows("angles", angles),
                "spins": rows("spins", spins),
                "radii": rows("radii", radii),
                "masses": rows("masses", masses),
                "retention": rows("retention", retention),
                "friction": rows("friction", friction),
                "colors": rows("colors", colors, 3),
            }
        )
        return np.arange(first_id, first_id + count, dtype=np.int64)

    def remove(self, ids: ArrayLike) -> None:
        """Erases the balls with these ids. Those that are gone already are passed over.

        Raises:
            InputError: No ball has ever had one of the ids. None has been erased.
        """
        self._native.remove(_arguments.whole_numbers("ids", ids, np.uint32).ravel())

    def render(
        self,
        width: int | None = None,
        height: int | None = None,
        *,
        view: Sequence[float] | None = None,
        color_by: ColorBy = "own",
    ) -> Picture:
        """Draws the world into an array of uint8 with the shape (height, width, 4), which a notebook shows.

        Args:
            width, height: The size in pixels. The default is the world's, within 1920x1080.
            view: The part of the world to show, as x, y, width and height. The default is all of it.
            color_by: What the balls' colours show.
        """
        return self._native.render(_arguments.shot(width, height, view, color_by)).view(Picture)

    def save(
        self,
        path: str | PathLike[str],
        width: int | None = None,
        height: int | None = None,
        *,
        view: Sequence[float] | None = None,
        color_by: ColorBy = "own",
    ) -> None:
        """Writes the state as `--out` does, and replaces an old file only once the new one is complete.

        The extension chooses the format: .snap to resume exactly, .toml for a scene, .csv for the balls, or .png, for
        which the other arguments are those of `render`.
        """
        self._native.save(path, _arguments.shot(width, height, view, color_by))

    def _column(self, name: str) -> NDArray[Any]:
        column = self._native.column(name)
        # Writing to the copy would look as if it moved the balls.
        column.flags.writeable = False
        return column

    def __repr__(self) -> str:
        return f"<ballstorm.Simulation: {self.count:,} balls at tick {self.tick:,}>"

    def _repr_png_(self) -> bytes | None:
        return self.render()._repr_png_()
