"""A picture, as the data that the command line draws too."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from carom import _core
from carom.records import Panel
from carom.scene import Path

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Picture:
    """A notebook shows it by itself."""

    def __init__(self, core: _core.Picture) -> None:
        self._core = core
        self.name = core.name
        self.title = core.title

    @cached_property
    def panels(self) -> list[Panel]:
        return self._core.panels()

    def save(self, file: Path, width: int | None = None) -> None:
        """To .png or .svg, without matplotlib. `width` is in pixels."""
        self._core.save(os.fspath(file), width)

    def draw(self, axes: "Axes | Sequence[Axes] | None" = None) -> "list[Axes]":
        """Onto matplotlib axes, one for each panel, or else into a new figure."""
        from carom.drawing import draw

        return draw(self.title, self.panels, axes)

    def _repr_png_(self) -> bytes:
        return self._core.png()
