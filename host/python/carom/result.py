"""What a command finds."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from carom import _core
from carom.options import call_with
from carom.picture import Picture
from carom.records import Array, Check, Estimate, Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ROWS_SHOWN = 20


class Result:
    """`result["lyapunov"]` is short for `result.estimates["lyapunov"]`."""

    def __init__(self, core: _core.Result) -> None:
        self._core = core

    @cached_property
    def counts(self) -> dict[str, int]:
        return self._core.counts()

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return self._core.estimates()

    @cached_property
    def arrays(self) -> dict[str, Array]:
        return self._core.arrays()

    @cached_property
    def tables(self) -> dict[str, dict[str, Floats]]:
        """Each by its columns. A sweep has the table "sweep", with a row for each point."""
        return self._core.tables()

    @cached_property
    def sweep(self) -> list["Result"]:
        """The result of each point."""
        return [Result(self._core.point(index)) for index in range(self._core.points())]

    @cached_property
    def pictures(self) -> dict[str, Picture]:
        """All that it has, the most telling first."""
        return {picture.name: Picture(picture) for picture in _core.pictures_of(self._core)}

    @property
    def parameters(self) -> dict[str, float]:
        """The scene's. After `optimize` they are the best that were found."""
        return self._core.parameters()

    @property
    def checks(self) -> list[Check]:
        return self._core.checks()

    @property
    def warnings(self) -> list[str]:
        return self._core.warnings

    @property
    def digest(self) -> str:
        return self._core.digest

    @property
    def seconds(self) -> float:
        return self._core.seconds

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        summary: dict[str, Any] = json.loads(self._core.json())
        return summary

    def draw(
        self, axes: "Axes | Sequence[Axes] | None" = None, picture: str | None = None
    ) -> "list[Axes]":
        """Draws its first picture, or that of this name, as `Picture.draw` does."""
        return Picture(call_with("plot", {"picture": picture}).plot(self._core)).draw(axes)

    def __getitem__(self, name: str) -> Estimate:
        if name not in self.estimates:
            raise KeyError(f"no estimate {name!r} among {list(self.estimates)}")
        return self.estimates[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.estimates)

    def __repr__(self) -> str:
        return self._core.text(_ROWS_SHOWN)


class Trace(dict[str, NDArray[Any]]):
    """One member's history, by the columns that `carom trace` prints."""

    result: Result
