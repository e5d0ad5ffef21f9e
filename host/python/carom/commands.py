"""The commands of the `carom` program, as functions over the same library calls."""

import json
import os
import warnings
from typing import Any, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom.errors import InputError, RunFailed, RunWarning
from carom.options import Options, call_with
from carom.picture import Picture
from carom.records import Devices
from carom.result import Result, Trace
from carom.scene import Path, Scene, SceneLike
from carom.waiting import wait_for

_WHOLE_COLUMNS = ("obstacle", "body", "colour", "door")


def _scene_of(scene: SceneLike, options: Options) -> _core.Scene:
    settings = options.get("set") or {}
    if isinstance(swept := options.get("sweep"), dict) and (both := settings.keys() & swept):
        raise InputError(f"sweep: '{min(both)}' is both set and swept")
    return (scene if isinstance(scene, Scene) else Scene(scene)).with_parameters(**settings)._core


def _checked(core: _core.Result, stacklevel: int) -> Result:
    result = Result(core)
    if not core.succeeded():
        failed = [f"{check.name}: {check.detail}" for check in result.checks if not check.passed]
        error = RunFailed("; ".join(failed + result.warnings))
        error.result = result
        raise error
    for warning in result.warnings:
        warnings.warn(warning, RunWarning, stacklevel=stacklevel)
    return result


def _summarise(command: str, scene: SceneLike, options: Options) -> Result:
    call = call_with(command, options)
    core = _scene_of(scene, options)
    folder = None if (out := options.get("out")) is None else os.fspath(out)
    found = wait_for(call, lambda: getattr(call, command)(core, folder), options.get("progress"))
    return _checked(found, stacklevel=4)


def run(scene: SceneLike, /, **options: Unpack[Options]) -> Result:
    """Advances an ensemble, and gives its statistics and those of its observers."""
    return _summarise("run", scene, options)


def portion(scene: SceneLike, /, **options: Unpack[Options]) -> Result:
    """Measures the share of phase space that is chaotic, or that an orbit visits."""
    return _summarise("portion", scene, options)


def validate(scene: SceneLike, /, **options: Unpack[Options]) -> Result:
    """Checks the back ends against each other, the reference and closed forms."""
    return _summarise("validate", scene, options)


def optimize(scene: SceneLike, /, **options: Unpack[Options]) -> Result:
    """Minimises the scene's loss over `vary`. The result's `parameters` are the best."""
    return _summarise("optimize", scene, options)


def trace(scene: SceneLike, /, **options: Unpack[Options]) -> Trace:
    """Replays one member of the `run` with the same options."""
    if options.get("out") is not None:
        raise TypeError("trace() gives arrays, and takes no 'out'")
    call = call_with("trace", options)
    core = _scene_of(scene, options)
    found, names, rows, nodes = wait_for(call, lambda: call.trace(core), options.get("progress"))
    columns = Trace(
        (name, column.astype(np.int64) if name in _WHOLE_COLUMNS else column)
        for name, column in zip(names, rows.T, strict=True)
    )
    if nodes:
        columns["body"] = np.array(list(nodes.values()))[
            np.searchsorted(list(nodes), columns["body"])
        ]
    columns.result = _checked(found, stacklevel=3)
    return columns


def plot(
    subject: SceneLike | Result, file: Path | None = None, /, **options: Unpack[Options]
) -> Picture:
    """A picture of a scene or of a result, which is also saved to any .png or .svg `file`."""
    if isinstance(subject, Trace):
        raise TypeError("plot() takes the scene, with the options of the trace")
    if isinstance(subject, Result):
        call = call_with("plot of a result", options)
        picture = Picture(wait_for(call, lambda: call.plot(subject._core), None))
    else:
        call = call_with("plot", options)
        core = _scene_of(subject, options)
        picture = Picture(wait_for(call, lambda: call.plot(core), options.get("progress")))
    for warning in picture._core.warnings:
        warnings.warn(warning, RunWarning, stacklevel=2)
    if file is not None:
        picture.save(file, options.get("width"))
    return picture


def animate(scene: SceneLike, file: Path, /, **options: Unpack[Options]) -> None:
    """Writes a .gif of a spreading beam, a world of balls or a swaying tree."""
    call = call_with("plot", options)
    core = _scene_of(scene, options)
    wait_for(call, lambda: call.animate(core, os.fspath(file)), options.get("progress"))


def bench(word: str = "", /, **options: Unpack[Options]) -> list[dict[str, Any]]:
    """Times each workload, or those with `word` in their name."""
    call = call_with("bench", options)
    rates: list[dict[str, Any]] = json.loads(wait_for(call, lambda: call.bench(word), None))
    return rates


@overload
def show() -> dict[str, str]: ...
@overload
def show(name: str) -> str: ...
def show(name: str | None = None) -> dict[str, str] | str:
    """The built-in scenes with their summaries, or the TOML of one."""
    return _core.scenes() if name is None else Scene(name).text


def devices() -> Devices:
    """What carom can run on."""
    return _core.devices()


def load(folder: Path) -> Result:
    """Reads what `out` wrote."""
    return Result(_core.load(os.fspath(folder)))


def to_gpu(array: ArrayLike, device: int = 0) -> object:
    """A copy in a GPU's memory, which `from_dlpack` of CuPy, PyTorch or JAX takes as it is."""
    return _core.to_gpu(np.ascontiguousarray(array), device)
