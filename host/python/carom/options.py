"""Keyword options, which the command line's own parser reads."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom.errors import InputError
from carom.records import Floats
from carom.scene import Path

_DLPACK_CUDA = 2


class Options(TypedDict, total=False):
    """Those of the command line, with _ for -. Each also takes its text there."""

    members: float
    collisions: float
    time: float
    steps: float
    start: ArrayLike
    starts: Path | ArrayLike
    """A kind, a file, or an array of rows x, y, vx, vy. DLPack brings one from a GPU."""
    seed: int
    precision: Literal["f64", "f32"]
    tolerance: float
    set: Mapping[str, float | str]
    sweep: Mapping[str, ArrayLike] | str
    """For each parameter its values, or "from:to:count"."""

    observe: str | Sequence[str]
    bins: int | tuple[int, int] | str
    section: ArrayLike
    region: str
    nodes: str | Sequence[str]
    window: Mapping[str, tuple[float, float]] | str
    gradient: str | Sequence[str]
    box: float
    member: int
    every: float

    vary: Mapping[str, tuple[float, float] | None] | str
    method: Literal["search", "descent"]
    evaluations: float
    iterations: float
    rate: float

    picture: str
    colour: Literal["speed"]
    closed_form: str
    frames: int
    width: int

    device: Literal["auto", "cpu", "gpu"]
    threads: int
    isa: Literal["portable", "avx2", "avx512"]
    chunk: float
    out: Path
    checkpoint_every: float
    resume: bool
    progress: Callable[[float], object]
    """Called about ten times a second, with the share of the work that is done."""


def _text(value: object, separator: str = ",") -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, str) or not isinstance(value, Iterable):
        return str(value)
    return separator.join(_text(part) for part in value)


def _texts(name: str, value: object) -> list[str]:
    """An option as it would be typed, once for each time that it would be repeated."""
    if not isinstance(value, Mapping):
        return [_text(value, "x" if name == "bins" else ",")]
    separator = "," if name == "sweep" else ":"
    entries = [
        key if entry is None else f"{key}={_text(entry, separator)}" for key, entry in value.items()
    ]
    return [",".join(entries)] if name == "window" else entries


def _rows_of(starts: object) -> Floats:
    where = getattr(starts, "__dlpack_device__", None)
    if where is not None and where()[0] == _DLPACK_CUDA:
        starts = _core.from_gpu(starts)
    try:
        rows = np.ascontiguousarray(starts, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"starts: {error}") from None
    if rows.size == 0:
        raise InputError("starts: the array is empty")
    return rows.reshape(-1, rows.shape[-1])


def call_with(command: str, options: Mapping[str, Any]) -> _core.Call:
    """An option that is None counts as not given."""
    call = _core.Call()
    known = _core.options_of(command)
    # In any order of the keywords, `start` comes first, and `starts` is checked against it.
    for keyword, value in sorted(options.items()):
        name = keyword.replace("_", "-")
        if name not in known and name != "progress":
            raise TypeError(f"{command}() got an unexpected keyword argument '{keyword}'")
        if value is None or name in ("set", "out", "progress"):
            continue
        if name == "resume":
            if value:
                call.resume()
        elif name == "starts" and isinstance(value, os.PathLike):
            call.set(name, os.path.join(os.curdir, value))
        elif name == "starts" and not isinstance(value, str):
            call.set_starts(_rows_of(value))
        else:
            for text in _texts(name, value):
                call.set(name, text)
    return call
