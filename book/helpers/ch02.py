"""Data and drawings for chapter 2."""

from collections.abc import Callable
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import treeref
from bookkit import BLUE, GREEN, GREY, INK, ORANGE, RED, Axis, Plot
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from treecases.ch02_impurity.tables import PLAY_TENNIS
from treeref.impurity import split_score

MEASURES: dict[str, Callable] = {
    "Error rate": treeref.error_rate,
    "Gini": treeref.gini_impurity,
    "Entropy": treeref.entropy,
}
LINES = {
    "Error rate": {"color": GREEN, "linestyle": ":"},
    "Gini": {"color": BLUE, "linestyle": "-"},
    "Entropy": {"color": ORANGE, "linestyle": "--"},
}
SHARES = np.linspace(0, 1, 101)
CURVES = {
    name: np.array([measure(np.arange(100) < positives) for positives in range(101)])
    for name, measure in MEASURES.items()
}
TENNIS = pd.DataFrame(PLAY_TENNIS.args[0]).rename(columns={"PlayTennis": "Play"})


def score(y: np.ndarray, left: np.ndarray, measure: Callable) -> float:
    return split_score([y[left], y[~left]], measure)


def gain(y: np.ndarray, left: np.ndarray, measure: Callable) -> float:
    return measure(y) - score(y, left, measure)


def plot_children(ax: Axes, y: np.ndarray, left: np.ndarray, title: str) -> None:
    """Each child as a bar: as wide as its share of the rows, and filled to its share of 1s."""
    edges = [0, left.mean(), 1]
    for start, end, rows in zip(edges, edges[1:], (left, ~left)):
        middle, share = (start + end) / 2, y[rows].mean()
        ax.bar(middle, 1, end - start, color=to_rgba(BLUE, 0.12), edgecolor=GREY)
        ax.bar(middle, share, end - start, color=ORANGE, edgecolor=GREY)
        ax.text(middle, 1.02, f"{share:.0%}", ha="center", va="bottom")
    ax.set_xticks([edges[1] / 2, (edges[1] + 1) / 2], ["yes", "no"])
    ax.set(title=title, xlim=(-0.08, 1.08), ylim=(0, 1.15), yticks=[])
    ax.spines[["left", "bottom"]].set_visible(False)


def chord(y: np.ndarray, left: np.ndarray, name: str) -> Plot:
    """The impurity curve of two classes, with a parent, its children and the chord between them."""
    measure, children = MEASURES[name], (y[left], y[~left])
    parent, remaining = measure(y), score(y, left, measure)
    shares = np.array([child.mean() for child in children])
    heights = np.array([measure(child) for child in children])
    plot = Plot(
        Axis("Share of high earners", 0, 0.4, format=".0%"),
        Axis(name, 0, 1.1 * CURVES[name][40]),
        height=(270, 200),
    )
    plot.line(SHARES[:41], CURVES[name][:41], GREY, width=1.8)
    plot.segments(*shares, *heights, INK, width=1.3)
    plot.segments(y.mean(), y.mean(), remaining, parent, RED, width=5, name="gain")
    sizes = 2.5 + 5 * np.sqrt([left.mean(), 1 - left.mean()])
    plot.points(shares, heights, INK, size=sizes, hollow=True, name="children")
    plot.points(y.mean(), parent, INK, size=3.5)
    return plot.text(y.mean(), parent, "parent", anchor="end", dx=-5, dy=-15)


def plot_id3(tree: dict) -> None:
    """Leaves are spaced evenly, and each question stands over the middle of its branches."""
    _, ax = plt.subplots(figsize=(4.4, 2.7))
    ax.set_axis_off()
    write = partial(ax.text, ha="center", va="center")
    leaves = 0

    def draw(node: dict | str, depth: int) -> float:
        nonlocal leaves
        if isinstance(node, str):
            leaves += 1
            x, text, colour = float(leaves), node, ORANGE if node == "Yes" else BLUE
        else:
            ((attribute, branches),) = node.items()
            ends = {value: draw(child, depth + 1) for value, child in branches.items()}
            x, text, colour = float(np.mean(list(ends.values()))), f"{attribute}?", GREY
            for value, end in ends.items():
                ax.plot([x, end, end], depth + np.array([0.16, 0.42, 0.54]), color=GREY, lw=1.2)
                ax.plot([end, end], depth + np.array([0.76, 0.86]), color=GREY, lw=1.2)
                write(end, depth + 0.66, value, size=10, style="italic")
        write(x, depth, text, bbox={"boxstyle": "round", "fc": to_rgba(colour, 0.2), "ec": colour})
        return x

    draw(tree, 0)
    ax.set(xlim=(0.5, leaves + 0.5), ylim=(2.2, -0.2))
