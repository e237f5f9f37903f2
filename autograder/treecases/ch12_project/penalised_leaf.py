from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec
from treeref.functions.project import penalised_leaf


def drawn(rng: np.random.Generator, moves: bool) -> Case:
    small, large = np.sort(rng.permutation(16)[:2] + 1) / 2
    size, alpha = (large, small) if moves else (small, large)
    H, lam = int(rng.integers(1, 12)) / 2, float(rng.integers(0, 4))
    return Case(float(size * rng.choice([-1, 1])), H, lam, float(alpha))


def solve(
    G: float,
    H: float,
    lam: float,
    alpha: float,
    shrink: Callable = lambda G, alpha: G - np.clip(G, -alpha, alpha),
    score: Callable = lambda G, shrunk, curvature, alpha: shrunk**2 / curvature,
    sign: int = -1,
    curve: Callable = lambda H, lam: H + lam,
    strength: Callable = lambda curvature: 1,
    factor: float = 1,
    rest_of_f: Callable | None = None,
) -> tuple[float, float]:
    """A right answer, with a place for each thing that people get wrong."""
    curvature = curve(H, lam)
    shrunk = shrink(G, strength(curvature) * alpha)
    v = sign * shrunk / curvature
    if rest_of_f:
        return v, -2 * factor * (G * v + rest_of_f(v, H, lam, alpha))
    return v, factor * score(G, shrunk, curvature, alpha)


def at_the_value(G: float, shrunk: float, curvature: float, alpha: float) -> float:
    """Minus twice f, at whatever value was found."""
    v = -shrunk / curvature
    return -2 * G * v - curvature * v**2 - 2 * alpha * abs(v)


def why(_: tuple, G: float, H: float, lam: float, alpha: float) -> str:
    if abs(G) <= alpha:
        return f"A small step gains {abs(G):g} for each unit and pays {alpha:g}, so 0 is best."
    return (
        f"The penalty leaves a slope of size {abs(G) - alpha:g}, and the curvature is {H + lam:g}."
    )


SPEC = Spec(
    reference=penalised_leaf,
    summary="Find a leaf's value and structure score under L1 and L2 regularisation.",
    section="12.4 Fewer columns and smaller leaves",
    contract=r"""
        `G` and `H` are a leaf's sums of gradients and of Hessians, and `H` is positive. Neither
        `lam` nor `alpha` is negative. Let
        $f(v) = Gv + \frac12 (H + \lambda) v^2 + \alpha \lvert v \rvert$. Return `(value, score)`:
        the $v$ that minimises $f$, and the leaf's structure score, which is $-2 f(v)$ at that $v$.
        """,
    example=Case(
        -5.0,
        3.0,
        1.0,
        1.0,
        why="For positive $v$, $f$ is $-4v + 2v^2$, whose least value is -2, at $v = 1$. For "
        "negative $v$, $f$ is positive.",
    ),
    hints=[
        "On each side of zero, $f$ is an ordinary parabola. Find its lowest point, and ask whether "
        "that point really is on that side.",
        "If neither side's lowest point is on its own side, the best value is at the corner.",
    ],
    groups=[
        Group(
            "core",
            2,
            "The gradient is strong enough to move the leaf, in either direction.",
            partial(drawn, moves=True),
            [
                Case(-5.0, 3.0, 1.0, 1.0),
                Case(5.0, 3.0, 1.0, 1.0),
                Case(-5.0, 3.0, 1.0, 0.0),
                Case(-2.0, 0.25, 0.0, 1.0),
                Case(1.5, 0.125, 0.25, 0.5),
            ],
        ),
        Group(
            "the corner",
            1,
            "When the size of `G` is at most `alpha`, the leaf stays at 0.",
            [partial(drawn, moves=False), partial(drawn, moves=True)],
            [Case(2.0, 1.0, 0.0, 2.0), Case(0.0, 1.0, 1.0, 3.0), Case(2.5, 1.0, 0.0, 2.0)],
        ),
    ],
    mistakes=[
        Mistake(
            "passes-zero",
            "When `alpha` is larger than the size of `G`, your leaf can move uphill. The penalty "
            "can hold it at 0, but cannot push it past.",
            partial(solve, shrink=lambda G, alpha: G - np.sign(G) * alpha),
        ),
        Mistake(
            "one-side-only",
            "You add `alpha` to `G` whatever its sign. That is right only for a positive value.",
            partial(solve, shrink=lambda G, alpha: G + alpha),
        ),
        Mistake(
            "wrong-sign",
            "Your value has the sign of `G`. The leaf should move against the gradient.",
            partial(solve, sign=1),
        ),
        Mistake(
            "score-without-l1",
            "Your structure score is still that of chapter 9, which leaves out `alpha`.",
            partial(solve, score=lambda G, shrunk, curvature, alpha: G**2 / curvature),
        ),
        Mistake(
            "score-halved",
            "Your structure score is the fall in $f$. It should be twice that.",
            partial(solve, factor=0.5),
        ),
        Mistake(
            "score-negative",
            "Your structure score has the wrong sign. It is minus twice $f$, and never below 0.",
            partial(solve, factor=-1),
        ),
        Mistake(
            "returns-f",
            "Your second number is $f$ itself. The structure score is minus twice that.",
            partial(solve, factor=-0.5),
        ),
        Mistake(
            "score-without-the-penalty-term",
            "Your structure score leaves out the term in `alpha` when it evaluates $f$.",
            partial(
                solve, score=lambda G, shrunk, curvature, _: at_the_value(G, shrunk, curvature, 0)
            ),
        ),
        Mistake(
            "ignores-alpha",
            "`alpha` has no effect on your answer. It should draw `G` towards 0.",
            partial(solve, strength=lambda curvature: 0),
        ),
        Mistake(
            "ignores-lam",
            "`lam` has no effect on your answer. It should be added to `H`.",
            partial(solve, curve=lambda H, lam: H),
        ),
        Mistake(
            "half-alpha",
            "You draw `G` towards 0 by half of `alpha`. The slope of the penalty is all of it.",
            partial(solve, strength=lambda curvature: 0.5),
        ),
        Mistake(
            "shrinks-after-dividing",
            "You draw the value towards 0 by `alpha`. It is `G` that moves by `alpha`, before the "
            "division.",
            partial(solve, strength=lambda curvature: curvature),
        ),
        Mistake(
            "shrinks-after-dividing-and-evaluates",
            "You draw the value towards 0 by `alpha`, and evaluate $f$ there. It is `G` that moves "
            "by `alpha`, before the division.",
            partial(solve, strength=lambda curvature: curvature, score=at_the_value),
        ),
        Mistake(
            "passes-zero-and-evaluates",
            "When `alpha` is larger than the size of `G`, your leaf can move. It must stay at 0: "
            "the penalty cannot push it past.",
            partial(solve, shrink=lambda G, alpha: G - np.sign(G) * alpha, score=at_the_value),
        ),
        Mistake(
            "adds-alpha-and-evaluates",
            "You add `alpha` to `G` whatever its sign. Draw `G` towards 0 from either side.",
            partial(solve, shrink=lambda G, alpha: G + alpha, score=at_the_value),
        ),
        Mistake(
            "subtracts-alpha",
            "You subtract `alpha` from `G` whatever its sign. Draw `G` towards 0 from either side.",
            partial(solve, shrink=lambda G, alpha: G - alpha),
        ),
        Mistake(
            "negative-gradient-held",
            "A negative `G` always gives you 0. Compare its size with `alpha`.",
            partial(solve, shrink=lambda G, alpha: max(G - alpha, 0)),
        ),
        Mistake(
            "sign-of-gradient-lost",
            "Your value is never positive. Give the shrunken size the sign of `G` again.",
            partial(solve, shrink=lambda G, alpha: max(abs(G) - alpha, 0)),
        ),
        Mistake(
            "threshold-without-shrinking",
            "You hold a small `G` at 0, but leave a large one whole. It must move towards 0 by "
            "`alpha`.",
            partial(solve, shrink=lambda G, alpha: G * (abs(G) > alpha)),
        ),
        Mistake(
            "score-from-whole-gradient",
            "Your structure score is `-G` times the value, which holds only without `alpha`. "
            "Evaluate $f$, or use the shrunken `G` both times.",
            partial(solve, score=lambda G, shrunk, curvature, _: G * shrunk / curvature),
        ),
        Mistake(
            "f-without-lam",
            "Your structure score leaves out `lam` when it evaluates $f$.",
            partial(solve, rest_of_f=lambda v, H, lam, alpha: H * v**2 / 2 + alpha * abs(v)),
        ),
        Mistake(
            "f-without-absolute-value",
            "Your structure score has `alpha * v` in $f$. The penalty is on the size of $v$.",
            partial(solve, rest_of_f=lambda v, H, lam, alpha: (H + lam) * v**2 / 2 + alpha * v),
        ),
        Mistake(
            "f-without-the-half",
            "Your structure score is always 0. Do you leave out the half in front of the square in "
            "$f$?",
            partial(solve, rest_of_f=lambda v, H, lam, alpha: (H + lam) * v**2 + alpha * abs(v)),
            paired=False,
        ),
        Mistake(
            "positive-gradient-grows",
            "You add `alpha` to a large positive `G`. Draw `G` towards 0 from either side.",
            partial(solve, shrink=lambda G, alpha: (G + alpha) * (abs(G) > alpha)),
        ),
        Mistake(
            "negative-gradient-grows",
            "You subtract `alpha` from a large negative `G`. Draw `G` towards 0 from either side.",
            partial(solve, shrink=lambda G, alpha: (G - alpha) * (abs(G) > alpha)),
            paired=False,
        ),
        Mistake(
            "gradient-grows",
            "`alpha` pushes a large `G` away from 0. It should draw it towards 0.",
            partial(solve, shrink=lambda G, alpha: (G + np.sign(G) * alpha) * (abs(G) > alpha)),
            paired=False,
        ),
        Mistake(
            "divides-by-at-least-one",
            "When `H + lam` is below 1, you divide by 1. `H` is positive, so the division needs "
            "no guard.",
            partial(solve, curve=lambda H, lam: max(H + lam, 1)),
            paired=False,
        ),
    ],
    why=why,
)
