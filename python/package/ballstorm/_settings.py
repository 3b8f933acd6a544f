"""Python's values as overrides of a scene's keys. The library reads and checks them as it does `--set`."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ._errors import InputError

# The limit of a scene file, which also stops a list that holds itself.
MAX_DEPTH = 80


class Setting(NamedTuple):
    path: str
    toml: str
    origin: str


def of_scene(scene: Mapping[str, Any]) -> list[Setting]:
    """The settings that make this scene out of nothing."""
    # A key of the world may also stand alone, and the world's own table must not replace it afterwards.
    keys = sorted(scene, key=lambda key: key != "world")
    return [_setting(key, scene[key], f"scene[{key!r}]") for key in keys]


def of_options(overrides: Mapping[str, Any], **own: Any) -> list[Setting]:
    """The settings of `--set`, and then of the options that have a key of their own."""
    given = [_setting(key, value, f"--set {key}") for key, value in overrides.items()]
    given = [setting._replace(origin=f"{setting.origin}={setting.toml}") for setting in given]
    return given + [_setting(key, value, f"--{key}") for key, value in own.items() if value is not None]


def _setting(key: str, value: Any, origin: str) -> Setting:
    return Setting(str(key), _toml(value, origin, 0), origin)


def _toml(value: Any, origin: str, depth: int) -> str:
    if depth > MAX_DEPTH:
        raise InputError(f"{origin}: it is nested more than {MAX_DEPTH} deep")
    match value:
        case np.ndarray() | np.generic():
            return _toml(value.tolist(), origin, depth + 1)
        case bool():
            return "true" if value else "false"
        case int() | float():
            return str(value)
        case str() | os.PathLike():
            return json.dumps(os.fspath(value), ensure_ascii=False)
        case Mapping():
            pairs = (f"{_toml(str(key), origin, 0)}={_toml(item, origin, depth + 1)}" for key, item in value.items())
            return "{" + ",".join(pairs) + "}"
        case Sequence():
            return "[" + ",".join(_toml(item, origin, depth + 1) for item in value) + "]"
        case _:
            raise InputError(f"{origin}: a scene cannot hold {value!r}; use numbers, text, lists and dicts")
