"""Loose arguments, put into the exact shapes and types that the native module takes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InputError


def _array(name: str, values: ArrayLike) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError as error:
        raise InputError(f"`{name}` is not an array: {error}") from None


def numbers(name: str, values: ArrayLike) -> NDArray[np.float64]:
    array = _array(name, values)
    if array.dtype.kind not in "iuf":
        raise InputError(f"`{name}` must be numbers")
    return array.astype(np.float64, copy=False)


def whole_numbers(name: str, values: ArrayLike, dtype: type[np.unsignedinteger[Any]]) -> NDArray[Any]:
    """Refuses what a cast would change in silence, and a mask, which would pass for zeros and ones."""
    array, most = _array(name, values), np.iinfo(dtype).max
    if array.size and (array.dtype.kind not in "iuf" or not np.all((array >= 0) & (array < most + 1))):
        raise InputError(f"`{name}` must be whole and from 0 to {most}")
    if np.any((whole := array.astype(dtype)) != array):
        raise InputError(f"`{name}` must be whole and from 0 to {most}")
    return whole


def count(name: str, value: int, dtype: type[np.unsignedinteger[Any]]) -> int:
    array = whole_numbers(name, value, dtype)
    if array.ndim:
        raise InputError(f"`{name}` must be one number")
    return int(array)


def points(name: str, values: ArrayLike) -> NDArray[np.float64]:
    array = numbers(name, values)
    if array.shape != (0,) and (array.ndim > 2 or array.shape[-1:] != (2,)):
        raise InputError(f"`{name}` has the shape {array.shape}; use (N, 2)")
    return np.ascontiguousarray(array.reshape(-1, 2))


def spread(name: str, array: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """Gives each ball its row, or the one row that there is."""
    if array.shape not in (shape, shape[1:]):
        raise InputError(f"`{name}` has the shape {array.shape}; use {shape}, or one value for all the balls")
    return np.ascontiguousarray(np.broadcast_to(array, shape))


def colors(values: ArrayLike) -> NDArray[np.uint8]:
    array = _array("colors", values)
    if array.dtype.kind != "U":
        return whole_numbers("colors", array, np.uint8)
    names, choices = np.unique(array, return_inverse=True)
    palette = np.array([_native.parse_color(name) for name in names], np.uint8)
    return palette[choices.reshape(array.shape)]


def shot(
    width: int | None, height: int | None, view: Sequence[float] | None, color_by: str
) -> tuple[tuple[int, int] | None, str | None, str]:
    region = None if view is None else ",".join(map(str, numbers("view", view).flat))
    if width is None and height is None:
        return None, region, color_by
    if width is None or height is None:
        raise InputError("give both `width` and `height`, or neither")
    return (count("width", width, np.uint32), count("height", height, np.uint32)), region, color_by
