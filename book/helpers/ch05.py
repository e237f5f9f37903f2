"""Measurements and drawings of ensembles, for chapters 5 and 6."""

from typing import Any

import numpy as np
from bookkit import BLUE, GREY, INK, ORANGE, Axis, Plot, Slider
from matplotlib.axes import Axes

GRID = np.linspace(0, 2 * np.pi, 200)[:, None]
TRUTH = np.sin(GRID[:, 0])


def members(ensemble: Any, X: np.ndarray) -> np.ndarray:
    """What each tree predicts, as (trees, rows), if every tree was given all the columns."""
    return np.array([member.tree_.predict(X) for member in ensemble.estimators_])


def running_mean(outputs: np.ndarray) -> np.ndarray:
    """The mean of the first 1, 2, 3, ... trees."""
    return (outputs.cumsum(axis=0).T / np.arange(1, len(outputs) + 1)).T


def correlation_and_variance(predictions: np.ndarray) -> tuple[float, float]:
    """Estimates of rho and sigma squared, from (training sets, trees, rows)."""
    within = predictions.var(axis=1, ddof=1).mean()
    # A finite bag's mean still carries 1/B of the variance within it.
    shared = predictions.mean(axis=1).var(axis=0, ddof=1).mean() - within / predictions.shape[1]
    return float(shared / (shared + within)), float(shared + within)


def log_axis(ax: Axes, ticks: list[int], label: str) -> None:
    ax.set(xscale="log", xlabel=label)
    ax.set_xticks(ticks, list(map(str, ticks)))
    ax.minorticks_off()


def wave() -> Plot:
    plot = Plot(Axis("x", 0, 2 * np.pi), Axis("Prediction", -1.9, 1.9), height=(290, 220))
    return plot.line(GRID[:, 0], TRUTH, INK, width=1.3, dashed=True, name="truth")


def sampling(drawn: np.ndarray, count: int, control: Slider) -> Plot:
    """The training rows, above the first `count` draws. Each copy comes down from its row."""
    slots = np.arange(len(drawn))
    made, names = slots < count, (slots + 1).astype(str)
    repeated = np.array([row in drawn[:slot] for slot, row in enumerate(drawn)])
    colours, used = np.where(repeated, ORANGE, BLUE), np.isin(slots, drawn[made])
    x, y = np.where(made, slots, drawn), np.where(made, 1, 0)
    across = Axis(None, -0.6, len(drawn) - 0.4)
    plot = Plot(across, Axis(None, 1, 0), height=(220, 190), margin=(36, 0, 66, 0))
    plot.legend("first draw", BLUE, "box").legend("repeat", ORANGE, "box")
    plot.text(across.low, 0, "Training rows", anchor="start", dy=-27)
    plot.text(across.low, 1, "Sample", anchor="start", dy=26)
    plot.points(slots, 1, GREY, size=2)
    ends = {"x0": drawn, "y0": 0, "dx0": -2, "x1": x, "y1": y, "dx1": -2}
    plot.mark("ribbons", colours, 0.5 * made, width=4, link=drawn, **ends)
    plot.mark("cards", colours, 1 * made, x=x, y=y, text=names[drawn], look="leaf", link=drawn)
    looks, tints = np.where(used, "leaf", "faded"), np.where(used, BLUE, GREY)
    plot.mark("cards", tints, x=slots, y=0, text=names, look=looks, link=slots)
    stops = np.maximum(np.arange(len(drawn) + 1) - 1, across.low)
    return plot.rail(control, count, stops, 1, dy=50)
