from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Anything, Case, Group, Mistake, Spec, no_choices
from treeref.functions.modern_boosting import second_order_gain

from treecases.ch09_modern_boosting.rows import TINY, derivatives, penalty


def children(rng: np.random.Generator, penalised: bool) -> Case:
    (G_L, G_R), (H_L, H_R) = (sums.tolist() for sums in derivatives(rng, 2))
    return Case(G_L, H_L, G_R, H_R, penalty(rng) if penalised else 0.0)


def scores(*sums: float) -> list[float]:
    G_L, H_L, G_R, H_R, lam = sums
    return [G**2 / (H + lam) for G, H in [(G_L, H_L), (G_R, H_R), (G_L + G_R, H_L + H_R)]]


def gain(
    G_L: float,
    H_L: float,
    G_R: float,
    H_R: float,
    lam: float,
    above: Callable = np.square,
    merge: Callable = lambda above, G_L, G_R: above(G_L + G_R),
    penalties: tuple[int, int] = (1, 1),
    parent_sign: int = -1,
    factor: float = 1,
    finish: Callable = float,
    guarded: bool = False,
    beneath: Callable = lambda H_L, H_R: (H_L, H_R),
    divide: Callable = lambda above, H, lam: above / (H + lam),
) -> float:
    """A right answer, with a place for each thing that people get wrong."""
    if guarded and min(H_L, H_R) < TINY:
        raise Anything
    of_child, of_parent = lam * np.array(penalties)
    both = sum(divide(above(G), H, of_child) for G, H in zip((G_L, G_R), beneath(H_L, H_R)))
    parent = divide(merge(above, G_L, G_R), H_L + H_R, of_parent)
    return finish(factor * (both + parent_sign * parent))


SPEC = Spec(
    reference=second_order_gain,
    summary="Find a split's gain from its children's sums of gradients and Hessians.",
    section="9.2 The gain of a split",
    contract=r"""
        The arguments are floats: the sums of gradients and of Hessians in the left child, the same
        for the right child, and the penalty $\lambda \ge 0$. Both sums of Hessians are positive. A
        node's structure score is $G^2/(H + \lambda)$. Return the sum of the two children's
        structure scores minus that of their parent, which holds the rows of both. Do not halve the
        result, and return it as it is when it is negative.
        """,
    example=Case(
        2.0, 1.0, -3.0, 2.0, 1.0, why="The children have 4/2 and 9/3, and the parent has 1/4."
    ),
    conventions=["Second-order gain"],
    hints=[
        "The parent's sums are not among the arguments. How do they follow from the children's?",
        "Use one formula for three nodes. Each has the penalty once, the parent too, and the "
        "parent's gradients are added before they are squared.",
    ],
    groups=[
        Group(
            "core",
            2,
            "With no penalty, the gain is the children's G²/H minus the parent's.",
            partial(children, penalised=False),
        ),
        Group(
            "penalty",
            1,
            "Each of the three nodes pays the penalty once, so a gain can be negative.",
            partial(children, penalised=True),
            [
                Case(2.0, 1.0, 2.0, 1.0, 1.0),
                Case(-3.0, 2.0, -1.0, 1.0, 2.0),
                Case(1e-3, 5e-4, -0.002, 1.0, 0.0),
                Case(0.002, 1.0, -1e-3, 5e-4, 1e-4),
                # The parent's gradients sum to 0.
                Case(2.0, 1.0, -2.0, 3.0, 1.0),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "halved",
            "You halve the gain, as the XGBoost paper does. This course follows the XGBoost "
            "library, which leaves out the half.",
            partial(gain, factor=0.5),
        ),
        Mistake(
            "no-parent",
            "You add the children's structure scores and stop. The gain is their excess over the "
            "parent that they replace.",
            partial(gain, parent_sign=0),
        ),
        Mistake(
            "parent-minus-children",
            "The sign is reversed. Unlike an impurity, a structure score is better when it is "
            "higher, so the parent is what you subtract.",
            partial(gain, factor=-1),
        ),
        Mistake(
            "squares-then-adds",
            "For the parent you square each child's gradient sum and then add. Add first: "
            "gradients of opposite sign cancel in the parent, which is why splitting them pays.",
            partial(gain, merge=lambda above, G_L, G_R: above(G_L) + above(G_R)),
        ),
        Mistake(
            "parent-penalised-twice",
            "Your parent has the penalty twice, once from each child. It is one leaf, and pays "
            "once.",
            partial(gain, penalties=(1, 2)),
        ),
        Mistake(
            "parent-not-penalised",
            "Your children have the penalty and your parent does not. All three must use the same "
            "formula.",
            partial(gain, penalties=(1, 0)),
        ),
        Mistake(
            "clipped-at-zero",
            "You return 0 where the gain is negative. With a penalty a split really can do harm; "
            "leave it to the caller to refuse it.",
            partial(gain, finish=lambda gain: max(gain, 0)),
        ),
        Mistake(
            "no-penalty",
            "`lam` has no effect on your gain. It joins the Hessians of each of the three nodes.",
            partial(gain, penalties=(0, 0)),
        ),
        Mistake(
            "children-not-penalised",
            "Your parent has the penalty and your children do not. All three must use the same "
            "formula.",
            partial(gain, penalties=(0, 1)),
        ),
        Mistake(
            "parent-added",
            "You add the parent's structure score. The children replace the parent, so subtract "
            "it.",
            partial(gain, parent_sign=1),
        ),
        Mistake(
            "not-squared",
            "You do not square the sums of gradients. A structure score is G² over H + λ.",
            partial(gain, above=float),
        ),
        Mistake(
            "tiny-hessians",
            "Your gain goes wrong when a child's Hessians are tiny. Look for a clamp, or a small "
            "constant in the denominators. They are positive, so they need none.",
            partial(gain, guarded=True),
        ),
        Mistake(
            "penalty-outside-fraction",
            "Your answer is the gain with no penalty, plus `lam`. Check your brackets: `lam` "
            "belongs in each denominator.",
            partial(gain, divide=lambda above, H, lam: above / H + lam),
        ),
        Mistake(
            "hessians-swapped",
            "Each child's gradients are divided by the other child's Hessians. Check the order of "
            "the arguments.",
            partial(gain, beneath=lambda H_L, H_R: (H_R, H_L)),
            paired=False,
        ),
        Mistake(
            "penalty-subtracted",
            "Your answer is the gain with no penalty, minus `lam`, as if that were `gamma`. It "
            "should join the Hessians of each of the three nodes.",
            partial(gain, divide=lambda above, H, lam: above / H - lam),
            paired=False,
        ),
    ],
    fair=no_choices,
    why=lambda _, *sums: (
        "The right structure scores are {:.4g} and {:.4g} for the children, and {:.4g} for the "
        "parent."
    ).format(*scores(*sums)),
)
