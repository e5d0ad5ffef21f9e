"""Scenes, from a name, a file or Python objects."""

import copy
import os
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import tomli_w

from carom import _core
from carom.errors import InputError

Path = str | os.PathLike[str]


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


class Scene:
    """A built-in scene's name, a TOML or DXF file, or a mapping with the tables of a scene file.

    Keywords replace its parameters, by numbers or by formulas.
    """

    def __init__(self, source: Path | Mapping[str, Any], /, **parameters: float | str) -> None:
        if isinstance(source, Mapping):
            try:
                text = tomli_w.dumps({key: _plain(table) for key, table in source.items()})
            except TypeError as error:
                raise InputError(f"scene: {error}") from None
            self._core = _core.Scene.parse(text, "scene")
        else:
            self._core = _core.Scene.load(os.fspath(source))
        self._core = self.with_parameters(**parameters)._core

    @classmethod
    def parse(cls, text: str, name: str = "scene") -> Self:
        """From TOML. `name` stands for the file in messages."""
        scene = cls.__new__(cls)
        scene._core = _core.Scene.parse(text, name)
        return scene

    def with_parameters(self, /, **parameters: float | str) -> Self:
        changed = copy.copy(self)
        changed._core = _core.Scene(self._core)
        for name, value in parameters.items():
            changed._core.set(name, value if isinstance(value, str) else float(value))
        return changed

    @property
    def text(self) -> str:
        """The TOML, without the parameters that were replaced."""
        return self._core.text()


SceneLike = Scene | Path | Mapping[str, Any]
