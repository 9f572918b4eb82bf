"""A figure that is redrawn quickly, by keeping what has not changed.

Most of Matplotlib's time goes on axes, ticks and labels. So each frame is a backdrop of those,
reused while they stay the same, with the marks (points, lines, texts, legends) drawn on top.
"""

from collections.abc import Hashable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.scale import LinearScale

from coursekit.plot.figures import to_png

KEPT_BACKDROPS = 12  # at about 1.3 MB each


class Canvas:
    """Call `wipe`, draw on `panels`, then call `render`."""

    def __init__(self, size: tuple[float, float], widths: list[float], rows: int) -> None:
        self.figure = Figure(size)  # unknown to pyplot, so it cannot pile up there
        self.figure.set_layout_engine("none")
        self._agg = FigureCanvasAgg(self.figure)
        self.figure.subplots(rows, len(widths), width_ratios=widths)
        self.panels = self.figure.axes
        self._sides = {side: spine.get_visible() for side, spine in self.panels[0].spines.items()}
        self._places: list[Any] = []
        self._backdrops: dict[Hashable, Any] = {}

    def wipe(self) -> None:
        """Empty the panels. Unlike `ax.clear`, this keeps the costly ticks, and so their style."""
        for ax in self.figure.axes:
            if ax not in self.panels:  # a twin or a colour bar
                self.figure.delaxes(ax)
        for ax, place in zip(self.panels, self._places, strict=False):
            ax.set_position(place)
        for ax in self.panels:
            if not (_is_plain(ax.xaxis) and _is_plain(ax.yaxis)):
                ax.clear()
            for side, spine in ax.spines.items():
                spine.set_visible(self._sides[side])
            for mark in _marks(ax):
                mark.remove()
            for axis in (ax.xaxis, ax.yaxis):
                LinearScale(axis).set_default_locators_and_formatters(axis)
                axis.label.set_text("")
            ax.containers.clear()
            ax.title.set_text("")
            ax.set_prop_cycle(None)
            ax.set_aspect("auto", adjustable="box")
            ax.set_axis_on()
            ax.relim()
            ax.set_xlim(0, 1, auto=True)
            ax.set_ylim(0, 1, auto=True)

    def render(self) -> bytes:
        """Return the figure as a PNG."""
        if not self._places:  # lay out once, with room to spare, so that the panels never jump
            ConstrainedLayoutEngine(w_pad=0.16, h_pad=0.06).execute(self.figure)
            self._places = [ax.get_position(original=True) for ax in self.panels]
        marks = [mark for ax in self.panels for mark in _marks(ax)]
        marks += [ax for ax in self.figure.axes if ax not in self.panels]
        marks = [mark for mark in marks if mark.get_visible()]
        look = tuple(_look(ax) for ax in self.panels)
        if look in self._backdrops:
            self._agg.restore_region(self._backdrops[look])
        else:
            self._draw_backdrop(look, marks)
        for mark in marks:
            self.figure.draw_artist(mark)
        return to_png(self._agg)

    def _draw_backdrop(self, look: Hashable, marks: list[Artist]) -> None:
        for mark in marks:
            mark.set_visible(False)
        self._agg.draw()
        for mark in marks:
            mark.set_visible(True)
        if len(self._backdrops) == KEPT_BACKDROPS:
            del self._backdrops[next(iter(self._backdrops))]
        self._backdrops[look] = self._agg.copy_from_bbox(self.figure.bbox)


def _marks(ax: Axes) -> list[Artist]:
    """Return what was drawn on `ax`, from the bottom layer up."""
    marks: list[Artist] = [*ax.images, *ax.collections, *ax.patches, *ax.lines, *ax.texts]
    marks += [*ax.artists, *ax.tables, *ax.child_axes, *filter(None, [ax.get_legend()])]
    return sorted(marks, key=Artist.get_zorder)


def _look(ax: Axes) -> Hashable:
    """Return all that decides a panel's backdrop."""
    ax.apply_aspect()
    axes = (_axis_look(ax.xaxis), _axis_look(ax.yaxis)) if ax.axison else None
    return ax.bbox.bounds, ax.get_title(), axes, *(s.get_visible() for s in ax.spines.values())


def _axis_look(axis: Axis) -> Hashable:
    ticks = list(axis.get_majorticklocs())
    texts = axis.get_major_formatter().format_ticks(ticks)
    limits = axis.get_view_interval()
    return axis.get_label_text(), axis.get_scale(), _has_grid(axis), *limits, *ticks, *texts


def _is_plain(axis: Axis) -> bool:
    return axis.get_scale() == "linear" and not axis.have_units() and not _has_grid(axis)


def _has_grid(axis: Axis) -> bool:
    return axis.majorTicks[0].gridline.get_visible()
