"""The reports' charts. Tags and other text of users stay in the tables, where it can wrap."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from tcm.web.report.curves import Curve
from tcm.web.report.svg import PALETTE, chart

_MAIN_METHODS = ("tcm-plus", "tcm", "popular")  # in the same colours in every chart
_MARKERS = "osD^vP<>X*"


@chart("Precision and recall of each method, for 1 to 10 suggestions")
def precision_recall(axes: Axes, curves: Mapping[str, Curve]) -> None:
    for name, look in _looks(curves).items():
        axes.plot(curves[name].precision.mean(axis=1), curves[name].recall.mean(axis=1), **look)
    axes.set(xlabel="precision", ylabel="recall", ylim=(0, None))
    _legend(axes)


@chart("F of each method, for 1 to 10 suggestions")
def f_by_length(axes: Axes, curves: Mapping[str, Curve]) -> None:
    for name, look in _looks(curves).items():
        f = curves[name].f
        lengths = np.arange(len(f)) + 1
        axes.plot(lengths, f.mean(axis=1), **look)
        axes.fill_between(lengths, f.min(axis=1), f.max(axis=1), fc=look["color"], alpha=0.15)
    axes.set(xlabel="suggestions (M)", ylabel="F", xticks=lengths, ylim=(0, None))
    _legend(axes)


@chart("F@10 of each method in each fold")
def f_by_fold(axes: Axes, curves: Mapping[str, Curve]) -> None:
    looks = _looks(curves)
    for place, (name, curve) in enumerate(curves.items()):
        f = curve.f[-1]
        axes.barh(place, f.mean(), height=0.65, color=looks[name]["color"])
        axes.plot(f, np.full(len(f), place), "|", color="black", markersize=7)
    axes.set_yticks(range(len(curves)), list(curves))
    axes.set_xlabel("F@10")
    axes.invert_yaxis()
    axes.grid(False, axis="y")


@chart("The share of suggestions that were right, against their score")
def reliability(axes: Axes, calibrations: Mapping[str, Mapping[str, Any]]) -> None:
    axes.axline((0, 0), slope=1, color="black", linewidth=0.8, linestyle=":")
    for (name, bins), marker in zip(calibrations.items(), cycle(_MARKERS)):
        axes.plot(bins["predicted"], bins["observed"], marker=marker, linewidth=1.2, label=name)
    axes.set(xlabel="mean score", ylabel="share that were right", xlim=(0, 1), ylim=(0, 1.02))
    _legend(axes, columns=3)


@chart("Held-out log-likelihood after each sweep", height=3)
def convergence(axes: Axes, likelihood: Sequence[float]) -> None:
    axes.plot(np.arange(len(likelihood)) + 1, likelihood, marker="o", color=PALETTE[1])
    axes.set(xlabel="Gibbs sweep", ylabel="log-likelihood")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.ticklabel_format(style="plain", useOffset=False)


@chart("NDCG of each recommender in each case", width=10, height=3)
def recommendation(
    axes: Axes, cases: Mapping[str, Mapping[str, Any]], titles: list[str], methods: list[str]
) -> None:
    width = 0.84 / len(methods)
    for place, method in enumerate(methods):
        gains = [case["methods"].get(method, {}).get("ndcg", np.nan) for case in cases.values()]
        offset = (place - (len(methods) - 1) / 2) * width
        axes.bar(np.arange(len(cases)) + offset, gains, width * 0.9, label=method)
    axes.set_xticks(range(len(cases)), titles)
    axes.set(ylabel="NDCG", xlim=(-0.55, len(cases) - 0.45))
    axes.grid(False, axis="x")
    _legend(axes, columns=len(methods))


def _looks(curves: Mapping[str, Curve]) -> dict[str, dict[str, Any]]:
    names = [*_MAIN_METHODS, *sorted(curves.keys() - _MAIN_METHODS)]
    return {
        name: {"label": name, "color": colour, "marker": marker}
        | ({"zorder": 3} if name in _MAIN_METHODS else {"linewidth": 0.9, "markersize": 3})
        for name, colour, marker in zip(names, cycle(PALETTE), cycle(_MARKERS))
        if name in curves
    }


def _legend(axes: Axes, columns: int = 4) -> None:
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=columns)
