"""Draws a picture's panels with matplotlib."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.colors import ListedColormap, LogNorm, Normalize

from carom.records import ColourBar, Layer, Panel


def _literal(text: str) -> str:
    """matplotlib would read a name between dollars as a formula."""
    return text.replace("$", r"\$")


def _draw_layer(axes: Axes, layer: Layer) -> None:
    label = _literal(layer.label)
    places = np.column_stack([layer.x, layer.y])
    colours = layer.colours.tolist()
    if layer.kind == "discs":
        across = 2 * layer.spans
        axes.add_collection(
            EllipseCollection(
                across,
                across,
                0,
                units="xy",
                offsets=places,
                offset_transform=axes.transData,
                facecolors=colours,
                linewidths=0,
                zorder=2,
            )
        )
    elif layer.kind == "dots":
        if layer.spans.size:
            axes.errorbar(
                layer.x, layer.y, layer.spans, fmt="none", ecolor=colours[0], elinewidth=0.9
            )
        axes.scatter(
            layer.x, layer.y, layer.width**2, layer.colours, linewidths=0, label=label, zorder=2
        )
    elif len(colours) == 1:
        style = "--" if layer.is_dashed else "-"
        axes.plot(
            layer.x,
            layer.y,
            style,
            color=colours[0],
            linewidth=layer.width,
            label=label,
            solid_capstyle="round",
        )
    else:
        pieces = np.stack([places[:-1], places[1:]], axis=1)
        axes.add_collection(
            LineCollection(list(pieces), colors=colours[1:], linewidths=layer.width)
        )


def _draw_bar(axes: Axes, bar: ColourBar) -> Normalize:
    scale = bar.scale
    norm = (LogNorm if scale.is_logarithmic else Normalize)(scale.low, scale.high)
    colours = ScalarMappable(norm, ListedColormap(bar.colours))
    drawn = axes.figure.colorbar(colours, ax=axes, label=_literal(scale.label))
    if bar.categories:
        middles = [scale.low + 0.5 + index for index in range(len(bar.categories))]
        drawn.set_ticks(middles, labels=[_literal(name) for name in bar.categories])
    return norm


def _draw_panel(axes: Axes, panel: Panel) -> None:
    if panel.bar is not None:
        norm = _draw_bar(axes, panel.bar)
        if (raster := panel.raster) is not None:
            axes.pcolormesh(
                raster.x_edges,
                raster.y_edges,
                raster.values,
                cmap=ListedColormap(panel.bar.colours),
                norm=norm,
                rasterized=True,
            )
    for layer in panel.layers:
        _draw_layer(axes, layer)
    for name, scale in (("x", panel.x), ("y", panel.y)):
        axes.set(**{f"{name}scale": "log" if scale.is_logarithmic else "linear"})
        axes.set(**{f"{name}lim": (scale.low, scale.high), f"{name}label": _literal(scale.label)})
    if panel.is_to_scale:
        axes.set_aspect("equal")
    if not panel.has_axes:
        axes.set_axis_off()
    if any(layer.label for layer in panel.layers):
        axes.legend(loc="best")


def draw(title: str, panels: list[Panel], axes: Axes | Sequence[Axes] | None) -> list[Axes]:
    if axes is None:
        from matplotlib import pyplot

        columns = min(len(panels), 2)
        rows = -(-len(panels) // columns)
        figure = pyplot.figure(figsize=(2 + 4 * columns, 1 + 3.5 * rows), layout="constrained")
        figure.suptitle(_literal(title))
        axes = [figure.add_subplot(rows, columns, 1 + index) for index in range(len(panels))]
    targets: list[Axes] = list(np.asarray(axes, dtype=object).flat)
    # One axes takes the first panel alone.
    for target, panel in zip(targets, panels, strict=False):
        _draw_panel(target, panel)
    return targets
