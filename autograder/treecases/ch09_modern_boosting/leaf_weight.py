from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Anything, Case, Group, Mistake, Spec, no_choices
from treeref.functions.modern_boosting import leaf_weight

from treecases.ch09_modern_boosting.rows import TINY, derivatives, penalty


def leaf(rng: np.random.Generator, penalised: bool) -> Case:
    g, h = derivatives(rng, int(rng.integers(2, 7)))
    return Case(g, h, penalty(rng) if penalised else 0.0)


def step(
    g: np.ndarray,
    h: np.ndarray,
    lam: float,
    sign: int = -1,
    weigh: Callable = np.array,
    shrink: Callable = lambda lam, n: lam,
    divide: Callable = lambda g, h, lam: g.sum() / (h.sum() + lam),
    guarded: bool = False,
) -> float:
    """A right answer, with a place for each thing that people get wrong."""
    if guarded and h.sum() < TINY:
        raise Anything
    return divide(sign * g, weigh(h), shrink(lam, len(g)))


SPEC = Spec(
    reference=leaf_weight,
    summary="Give a leaf the value that minimises its penalised second-order loss.",
    section="9.1 The best leaf",
    contract=r"""
        `g` and `h` are float arrays with the gradient and the Hessian of each row in a leaf. There
        is at least one row, and every Hessian is positive. `lam` is the penalty $\lambda \ge 0$.
        Return the number $v$ that minimises
        $\sum_i (g_i v + \frac12 h_i v^2) + \frac12 \lambda v^2$. Note that `g` is the gradient
        itself, not the negative gradient of notebook 8.
        """,
    example=Case(
        np.array([-0.5, -0.5, -0.5]),
        np.array([0.25, 0.25, 0.25]),
        0.25,
        why="The gradients sum to -1.5. The Hessians sum to 0.75, or 1 with the penalty.",
    ),
    conventions=["Second-order gain"],
    hints=[
        "Collect the terms in $v$ and those in $v^2$. Where is the lowest point of that parabola?",
        "Sum each array first. The penalty joins the Hessians' sum, once, and the leaf moves "
        "against the gradient.",
    ],
    groups=[
        Group(
            "core",
            2,
            "With no penalty, the value is one Newton step for the leaf as a whole.",
            partial(leaf, penalised=False),
        ),
        Group(
            "penalty",
            1,
            "The penalty is added once to the sum of the Hessians, and nothing else is.",
            partial(leaf, penalised=True),
            [
                Case(np.array([3.0]), np.array([0.5]), 1.0),
                Case(np.array([1e-6]), np.array([5e-4]), 0.0),
                Case(np.array([-1e-6, -1e-6]), np.array([3e-4, 4e-4]), 1e-4),
                Case(np.array([1e-11]), np.array([5e-7]), 0.0),
                Case(np.array([-1e-11]), np.array([4e-7]), 1e-7),
                # Nothing limits the size of the step.
                Case(np.array([-90.0, -60]), np.array([0.25, 0.25]), 0.5),
                Case(np.array([4000.0]), np.array([1.0]), 1.0),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "uphill",
            "Your sign is wrong. `g` points towards higher loss, so the leaf must move the other "
            "way.",
            partial(step, sign=1),
        ),
        Mistake(
            "no-penalty",
            "`lam` has no effect on your value. It belongs with the Hessians, where it shrinks the "
            "leaf towards zero.",
            partial(step, shrink=lambda lam, n: 0),
        ),
        Mistake(
            "penalty-for-every-row",
            "Your value is what a penalty for each row would give. Is `lam` inside the sum, or "
            "added to a mean? A leaf pays it once, which is why it matters less in a large leaf.",
            partial(step, shrink=lambda lam, n: lam * n),
        ),
        Mistake(
            "counts-rows",
            "You divide by the number of rows. That equals the sum of the Hessians only for "
            "squared loss.",
            partial(step, weigh=np.ones_like),
        ),
        Mistake(
            "mean-of-steps",
            "You average a Newton step for each row. The leaf takes one step: sum the gradients, "
            "sum the Hessians, and only then divide.",
            partial(step, divide=lambda g, h, lam: np.mean(g / (h + lam))),
        ),
        Mistake(
            "penalty-outside-fraction",
            "The penalty is added after the division. Check your brackets: it is part of the "
            "denominator.",
            partial(step, divide=lambda g, h, lam: g.sum() / h.sum() + lam),
        ),
        Mistake(
            "sum-of-steps",
            "You add up a Newton step for each row. The leaf takes one step: sum the gradients, "
            "sum the Hessians, and only then divide.",
            partial(step, divide=lambda g, h, lam: np.sum(g / (h + lam))),
        ),
        Mistake(
            "step-for-each-row",
            "You return a step for each row. The leaf takes one: sum the gradients and the "
            "Hessians before you divide.",
            partial(step, divide=lambda g, h, lam: g / (h + lam)),
        ),
        Mistake(
            "half-the-penalty",
            "`lam` counts half as much as it should. Differentiating the square cancels its half, "
            "as it does for the Hessians.",
            partial(step, shrink=lambda lam, n: lam / 2),
        ),
        Mistake(
            "tiny-hessians",
            "Your value goes wrong when the Hessians are tiny. Look for a clamp, or a small "
            "constant in the denominator. It is positive, so it needs none.",
            partial(step, guarded=True),
        ),
        Mistake(
            "twice-the-penalty",
            "`lam` counts twice as much as it should beside the Hessians. Differentiating cancels "
            "the half in front of each.",
            partial(step, shrink=lambda lam, n: 2 * lam),
        ),
        Mistake(
            "half-the-hessians",
            "You divide by half the sum of the Hessians. Differentiating the square cancels that "
            "half.",
            partial(step, weigh=lambda h: h / 2),
            paired=False,
        ),
        Mistake(
            "mean-hessian",
            "You divide the sum of the gradients by the mean of the Hessians. Sum both.",
            partial(step, weigh=np.mean),
            paired=False,
        ),
        Mistake(
            "mean-gradient",
            "You divide the mean of the gradients by the sum of the Hessians. Sum both.",
            partial(step, divide=lambda g, h, lam: g.mean() / (h.sum() + lam)),
            paired=False,
        ),
        Mistake(
            "last-row-only",
            "Only the last row counts in your value. Do you assign where you should add?",
            partial(step, divide=lambda g, h, lam: g[-1] / (h[-1] + lam)),
            paired=False,
        ),
    ],
    fair=no_choices,
    why=lambda _, g, h, lam: f"Here G = {g.sum():g} and H = {h.sum():g}.",
)
