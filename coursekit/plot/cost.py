"""How running time grows with the number of samples."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from coursekit.plot.charts import name_rows
from coursekit.plot.figures import axes, panels
from coursekit.plot.style import color, dots

SPANS = {"1 ms": 1e-3, "1 s": 1, "1 min": 60, "1 h": 3600, "1 month": 2.6e6, "100 years": 3.2e9}


def growth(
    times: Mapping[str, Mapping[int, float]], slopes: Mapping[str, float], *, ax: Axes | None = None
) -> Axes:
    """Draw each method's {samples: seconds} on log-log axes, with a line of the given slope."""
    ax = panels(figsize=(8.8, 3.8)) if ax is None else ax
    for number, (name, measured) in enumerate(times.items()):
        sizes, seconds = np.array(list(measured.items())).T
        level = np.exp(np.log(seconds / sizes ** slopes[name]).mean())
        ax.plot(sizes, level * sizes ** slopes[name], color=color(number))
        ax.plot(sizes, seconds, **dots(number, 1.5), label=f"{name}: slope {slopes[name]:.1f}")
    ax.set(xscale="log", yscale="log", xlabel="samples", ylabel="time (s)")
    for axis, form in ((ax.xaxis, "{x:,.0f}"), (ax.yaxis, "{x:g}")):
        axis.set_major_formatter(StrMethodFormatter(form))
        axis.set_minor_formatter(NullFormatter())
    ax.grid(True)
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return ax


def durations(seconds: Sequence[float], names: Sequence[str], *, ax: Axes | None = None) -> Axes:
    """Draw one bar a name, on a logarithmic axis from under a millisecond to centuries."""
    ax, start = axes(ax), -5
    for row, end in enumerate(np.log10(seconds)):
        ax.plot([start, end], [row, row], color=color(row), linewidth=18, solid_capstyle="butt")
    ax.set(xlim=(start, 13), xlabel="expected time (logarithmic)")
    ax.set_xticks(np.log10(list(SPANS.values())), SPANS)
    ax.grid(True, axis="x")
    return name_rows(names, ax)
