"""Ensembles of billiard particles, worlds of balls and trees of springs, on GPUs and CPUs."""

from carom._core import version as __version__
from carom.commands import (
    animate,
    bench,
    devices,
    load,
    optimize,
    plot,
    portion,
    run,
    show,
    to_gpu,
    trace,
    validate,
)
from carom.errors import InputError, RunFailed, RunWarning
from carom.options import Options
from carom.picture import Picture
from carom.records import Array, Check, Devices, Estimate
from carom.result import Result, Trace
from carom.scene import Scene

__all__ = [
    "Array",
    "Check",
    "Devices",
    "Estimate",
    "InputError",
    "Options",
    "Picture",
    "Result",
    "RunFailed",
    "RunWarning",
    "Scene",
    "Trace",
    "__version__",
    "animate",
    "bench",
    "devices",
    "load",
    "optimize",
    "plot",
    "portion",
    "run",
    "show",
    "to_gpu",
    "trace",
    "validate",
]
