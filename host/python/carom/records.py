"""The plain data in results and pictures."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float | None
    """One standard error. A single member has none."""
    unit: str
    note: str

    def __float__(self) -> float:
        return self.value


@dataclass(frozen=True)
class Array:
    """A histogram, or a number for each member."""

    values: NDArray[Any]
    """A read-only view of the result's own memory."""
    unit: str
    edges: dict[str, Floats]
    """Those of each axis's bins, in the order of the axes."""

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype) if copy else np.asarray(self.values, dtype)


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    detail: str


@dataclass(frozen=True)
class Devices:
    threads: int
    isas: list[str]
    """The fastest comes last."""
    gpus: list[str]
    why_no_gpu: str


# The parts of a picture, as include/carom/picture.hpp describes them. Colours are rows of RGBA.


@dataclass(frozen=True)
class Scale:
    label: str
    low: float
    high: float
    is_logarithmic: bool


@dataclass(frozen=True)
class ColourBar:
    scale: Scale
    colours: Floats
    categories: list[str]


@dataclass(frozen=True)
class Raster:
    x_edges: Floats
    y_edges: Floats
    values: Floats


@dataclass(frozen=True)
class Layer:
    kind: Literal["line", "dots", "discs"]
    x: Floats
    y: Floats
    colours: Floats
    width: float
    label: str
    spans: Floats
    is_dashed: bool


@dataclass(frozen=True)
class Panel:
    x: Scale
    y: Scale
    is_to_scale: bool
    has_axes: bool
    bar: ColourBar | None
    raster: Raster | None
    layers: list[Layer]
