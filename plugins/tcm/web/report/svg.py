"""Matplotlib charts as inline SVG that takes the page's font and text colour."""

import io
import re
from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from markupsafe import Markup
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Data = ParamSpec("Data")

# Each is legible on white and on near-black.
PALETTE = (
    "#2f7ed8", "#e8790c", "#8a919c", "#1fa37a", "#d4569b",
    "#8f6fe0", "#c2a000", "#e0504a", "#35b4cf", "#a5754a",
)  # fmt: skip
_STYLE = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.ymargin": 0.08,
    "figure.constrained_layout.use": True,
    "font.sans-serif": ["DejaVu Sans"],
    "font.size": 9.5,
    "grid.alpha": 0.12,
    "grid.color": "black",
    "legend.columnspacing": 1,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "legend.handletextpad": 0.5,
    "lines.markersize": 4,
    "savefig.transparent": True,
    "svg.fonttype": "none",
    "text.parse_math": False,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_GROUP_ID = re.compile(r'<g id="[^"]*"')  # Every chart has the same ones, and nothing uses them.
_POINTS_AN_INCH = 72


def chart(
    label: str, width: float = 5, height: float = 3.7
) -> Callable[[Callable[Concatenate[Axes, Data], None]], Callable[Data, Markup]]:
    """Turn `draw(axes, *data)` into a function from the data to an `<svg>` element."""

    def decorate(draw: Callable[Concatenate[Axes, Data], None]) -> Callable[Data, Markup]:
        @wraps(draw)
        def drawn(*data: Data.args, **named: Data.kwargs) -> Markup:
            # The salt makes the ids of shapes the same in each run, and different in each chart.
            with style.context(["default", _STYLE, {"svg.hashsalt": label}]):
                figure = Figure((width, height))
                axes = figure.add_subplot()
                axes.set_prop_cycle(color=PALETTE)
                draw(axes, *data, **named)
                return _element(figure, label)

        return drawn

    return decorate


def _element(figure: Figure, label: str) -> Markup:
    figure.savefig(file := io.StringIO(), format="svg", metadata=_NO_METADATA)
    document = file.getvalue()
    content = _GROUP_ID.sub("<g", document[document.index("<defs>") :])
    opening = Markup('<svg role="img" aria-label="{}" viewBox="0 0 {:g} {:g}">')
    width, height = figure.get_size_inches() * _POINTS_AN_INCH
    return opening.format(label, width, height) + Markup(content.replace("#000000", "currentColor"))
