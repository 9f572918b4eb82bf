"""The one mechanism behind every explorer: a drawing function tied to controls."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from coursekit.explore.canvas import Canvas
from coursekit.explore.controls import Stepper, close_widget, control_bar, slider
from coursekit.plot.figures import figure_size, picture_output

_made_by_cell: dict[str, list[Explorer]] = {}


class Explorer:
    """Call `draw(ax, **values)` whenever a control moves, and show the new picture.

    Each keyword is a control: a widget, or the values of a slider. What `draw` returns is the
    caption. `alt` says what the picture shows. `panels` is their number or their relative widths;
    with several panels or `rows`, `draw` is given a flat list of axes.

    >>> def parabola(ax, a):
    ...     ax.plot(range(10), [a * x**2 for x in range(10)])
    ...     return f"y = {a}x²"
    >>> explorer = Explorer(parabola, a=range(1, 6))
    >>> explorer.controls["a"].value = 3
    >>> explorer.caption
    'y = 3x²'
    """

    def __init__(
        self,
        draw: Callable[..., object],
        /,
        *,
        alt: str = "",
        panels: int | Sequence[float] = 1,
        rows: int = 1,
        size: tuple[float, float] | None = None,
        **controls: Any,
    ) -> None:
        widths = [1.0] * panels if isinstance(panels, int) else list(panels)
        self.controls = {
            name: control if hasattr(control, "observe") else slider(control)
            for name, control in controls.items()
        }
        self.canvas = Canvas(size or figure_size(len(widths), rows), widths, rows)
        self.png, self.caption, self.error = b"", "", ""
        self._draw, self._alt, self._drawing = draw, alt, False
        self._bar = control_bar(self.controls)
        self._handle: Any = None
        for control in self.controls.values():
            control.observe(self._on_move, "value")
        self._replace_earlier_run()
        self._redraw()

    @property
    def values(self) -> dict[str, Any]:
        """The controls' current values, by name."""
        return {name: control.value for name, control in self.controls.items()}

    def close(self, keep: Iterable[Any] = ()) -> None:
        """Stop following the controls, and remove all but those in `keep`. The picture stays."""
        for control in self.controls.values():
            control.unobserve(self._on_move, "value")
        close_widget(self._bar, list(keep))
        self.controls = {}

    def _redraw(self) -> None:
        self._drawing = True  # a shorter stepper may move itself, which needs no frame of its own
        try:
            for name, control in self.controls.items():
                if isinstance(control, Stepper):
                    control.follow({key: v for key, v in self.values.items() if key != name})
            self.canvas.wipe()
            panels = self.canvas.panels
            caption = self._draw(panels if len(panels) > 1 else panels[0], **self.values)
            self.png, self.error = self.canvas.render(), ""
            self.caption = caption if isinstance(caption, str) else ""
        finally:
            self._drawing = False

    def _on_move(self, change: object) -> None:
        # The browser sends a control's next value only when this has returned, so drawing here,
        # and not in the background, is what keeps stale frames from queueing up.
        if self._drawing:
            return
        try:
            self._redraw()
        except Exception as error:  # a notebook shows nothing of an error raised in an observer
            self.error = f"{type(error).__name__}: {error}"
            raise
        finally:
            if self._handle:
                data, metadata = self._output()
                self._handle.update(data, metadata=metadata, raw=True)

    def _output(self) -> tuple[dict[str, str], dict[str, Any]]:
        if self.error:
            page = f'<p role="alert" style="color:#B00020">{html.escape(self.error)}</p>'
            return {"text/html": page, "text/plain": self.error}, {}
        labels = [text for ax in self.canvas.panels for text in (ax.get_ylabel(), ax.get_xlabel())]
        alt = self._alt or f"A plot of {', '.join(filter(None, labels)) or 'the chosen values'}."
        return picture_output(self.png, f"{alt} {self.caption}".strip(), self.caption)

    def _ipython_display_(self) -> None:
        # The picture is an output of its own: inside a widget it would be lost on saving.
        display(self._bar)
        data, metadata = self._output()
        name = self._handle.display_id if self._handle else True
        self._handle = display(data, metadata=metadata, raw=True, display_id=name)

    def _replace_earlier_run(self) -> None:
        """Close the explorers that the running cell made on its earlier runs."""
        request = getattr(get_ipython(), "parent_header", None) or {}
        self._run = request.get("header", {}).get("msg_id")
        if cell := request.get("metadata", {}).get("cellId") or request.get("content", {}).get(
            "code"
        ):
            earlier = _made_by_cell.get(cell, [])
            _made_by_cell[cell] = [old for old in earlier if old._run == self._run] + [self]
            for old in earlier:
                if old._run != self._run:
                    old.close(keep=self.controls.values())
