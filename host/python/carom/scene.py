"""Scenes, from a name, a file or Python objects."""

import os
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import tomli_w

from carom import _core
from carom.errors import InputError

Path = str | os.PathLike[str]
_Source = tuple[str, str | None]
"""TOML with its name, or else a name or path to load."""


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _as_toml(tables: Mapping[str, Any]) -> str:
    try:
        return tomli_w.dumps({key: _plain(table) for key, table in tables.items()})
    except TypeError as error:
        raise InputError(f"scene: {error}") from None


class Scene:
    """A built-in scene's name, a TOML or DXF file, or a mapping with the tables of a scene file.

    Keywords replace its parameters, by numbers or by formulas.
    """

    def __init__(self, source: Path | Mapping[str, Any], /, **parameters: float | str) -> None:
        if isinstance(source, Mapping):
            self._open((_as_toml(source), "scene"), parameters)
        else:
            self._open((os.fspath(source), None), parameters)

    @classmethod
    def parse(cls, text: str, name: str = "scene") -> Self:
        """From TOML. `name` stands for the file in messages."""
        scene = cls.__new__(cls)
        scene._open((text, name), {})
        return scene

    def with_parameters(self, /, **parameters: float | str) -> Self:
        changed = type(self).__new__(type(self))
        changed._open(self._source, self._parameters | parameters, _core.Scene(self._core))
        return changed

    def _open(
        self, source: _Source, parameters: dict[str, float | str], core: _core.Scene | None = None
    ) -> None:
        self._source, self._parameters = source, parameters
        text, name = source
        self._core = core or (
            _core.Scene.load(text) if name is None else _core.Scene.parse(text, name)
        )
        for parameter, value in parameters.items():
            self._core.set(parameter, value if isinstance(value, str) else float(value))

    def __getstate__(self) -> tuple[_Source, dict[str, float | str]]:
        return self._source, self._parameters

    def __setstate__(self, state: tuple[_Source, dict[str, float | str]]) -> None:
        self._open(*state)

    @property
    def text(self) -> str:
        """The TOML, without the parameters that were replaced."""
        return self._core.text()


SceneLike = Scene | Path | Mapping[str, Any]
