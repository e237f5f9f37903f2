"""The search of a node's histograms, and the ways in which people get it wrong."""

import operator
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from treegrade.authoring import Mistake

Table = np.ndarray
Sums = tuple[float, float, float, float]


def running(table: Table) -> Table:
    return table.cumsum(axis=1)


def totals(table: Table) -> Table:
    return table.sum(axis=1, keepdims=True)


def cuts(
    G: Table, H: Table, left: Callable = running, total: Callable = totals
) -> Iterator[tuple[tuple[int, int], Sums]]:
    sums = np.stack([left(G), left(H), total(G) - left(G), total(H) - left(H)], axis=2)
    for j, feature in enumerate(sums.tolist()):
        for b, four in enumerate(feature):
            yield (j, b), tuple(four)


def search(
    G: Table,
    H: Table,
    lam: float,
    gamma: float,
    least: float,
    left: Callable = running,
    total: Callable = totals,
    tried: Callable = lambda j, b, shape: True,
    turn: Callable = tuple,
    heavy: Callable = lambda H_L, H_R, least: min(H_L, H_R) >= least,
    gives_up: bool = False,
    checks_last: bool = False,
    penalised: bool = True,
    parent: int = 1,
    better: Callable = operator.gt,
    bar: float = 1,
    pays: Callable = operator.gt,
    shift: int = 0,
    parent_penalties: int = 1,
    weight_penalties: int = 0,
    keeps_highest: bool = True,
    charges_again: bool = False,
) -> tuple[int, int] | None:
    """A right answer, with a place for each thing that people get wrong."""
    best, highest, abandoned, lam = None, -np.inf, set(), lam * penalised
    for (j, b), (G_L, H_L, G_R, H_R) in sorted(cuts(G, H, left, total), key=lambda c: turn(c[0])):
        is_heavy = heavy(H_L, H_R, least - weight_penalties * lam)
        if gives_up and not is_heavy:
            abandoned.add(j)
        is_open = tried(j, b, G.shape) and j not in abandoned and min(H_L, H_R) > 0
        if is_open and (is_heavy or checks_last):
            gain = G_L**2 / (H_L + lam) + G_R**2 / (H_R + lam)
            gain -= parent * (G_L + G_R) ** 2 / (H_L + H_R + parent_penalties * lam)
            rival = max(highest, 0) + gamma if charges_again else highest
            if better(gain, rival if keeps_highest else gamma):
                best, highest = (j, b + shift) if is_heavy else None, gain
    return best if pays(highest, bar * gamma) else None


MISTAKES = [
    Mistake(
        "one-bin-left",
        "You choose as if the left child were bin `b` alone. It must hold all the bins up to `b`, "
        "so keep running sums.",
        partial(search, left=np.array),
    ),
    Mistake(
        "first-right-bin",
        "Your `b` is one too high. Does your left child stop before bin `b`? It must be the last "
        "bin that goes left.",
        partial(search, shift=1),
    ),
    Mistake(
        "ignores-gamma",
        "You split whenever the gain is positive. It has to be more than `gamma`.",
        partial(search, bar=0),
    ),
    Mistake(
        "always-splits",
        "You return the best allowed cut, however little it gains. If it does not gain more "
        "than `gamma`, the answer is `None`.",
        partial(search, pays=lambda *_: True),
    ),
    Mistake(
        "halved-gain",
        "You split only when the gain is more than twice `gamma`, as happens if the gain is "
        "halved. Use `second_order_gain` as it is.",
        partial(search, bar=2),
    ),
    Mistake(
        "gain-equal-to-gamma",
        "You split when the gain only equals `gamma`. It has to be strictly more.",
        partial(search, pays=operator.ge),
    ),
    Mistake(
        "ignores-child-weight",
        "Your split can leave a child whose Hessians sum to less than `min_child_weight`.",
        partial(search, heavy=lambda *_: True),
    ),
    Mistake(
        "checks-left-child-only",
        "You hold only the left child to `min_child_weight`. Both children must reach it.",
        partial(search, heavy=lambda H_L, H_R, least: least <= H_L),
    ),
    Mistake(
        "must-exceed-child-weight",
        "You refuse a child whose Hessians sum to exactly `min_child_weight`. That is enough.",
        partial(search, heavy=lambda H_L, H_R, least: min(H_L, H_R) > least),
    ),
    Mistake(
        "last-tie-wins",
        "On a tie you keep the last cut. Replace the best so far only when a gain is strictly "
        "higher.",
        partial(search, better=operator.ge),
    ),
    Mistake(
        "equal-is-enough",
        "You accept a gain that only equals `gamma` or the best so far, so the last of a tie "
        "wins. It has to be strictly higher than both.",
        partial(search, better=operator.ge, pays=operator.ge),
    ),
    Mistake(
        "first-feature-only",
        "Only feature 0 is ever chosen. Is the `return` inside the loop over features, or do "
        "the running sums carry on from one feature to the next?",
        partial(search, tried=lambda j, b, shape: j == 0),
    ),
    Mistake(
        "last-feature-only",
        "Only the last feature is ever chosen. Keep the best so far from one feature to the "
        "next, and check what lies inside the loop.",
        partial(search, tried=lambda j, b, shape: j == shape[0] - 1),
    ),
    Mistake(
        "last-cut-skipped",
        "You never choose the cut that leaves only the last bin on the right. Check where your "
        "loop ends.",
        partial(search, tried=lambda j, b, shape: b < shape[1] - 2),
    ),
    Mistake(
        "first-cut-skipped",
        "You never choose the cut that leaves only bin 0 on the left. Check where your loop "
        "starts.",
        partial(search, tried=lambda j, b, shape: b > 0),
    ),
    Mistake(
        "totals-of-all-features",
        "Your node's totals add up every feature, which counts each row once for each of "
        "them. One feature's bins already hold all the rows.",
        partial(search, total=np.sum),
    ),
    Mistake(
        "bin-on-both-sides",
        "You choose as if bin `b` were in both children. The right child must start at `b + 1`.",
        partial(search, total=lambda table: totals(table) + table),
    ),
    Mistake(
        "no-penalty",
        "`lam` has no effect on your choice. Pass it on to `second_order_gain`.",
        partial(search, penalised=False),
    ),
    Mistake(
        "no-parent",
        "You split as if the gain were the children's structure scores, without the parent's "
        "subtracted. Use `second_order_gain`.",
        partial(search, parent=0),
    ),
    Mistake(
        "checks-right-child-only",
        "You hold only the right child to `min_child_weight`. Both children must reach it.",
        partial(search, heavy=lambda H_L, H_R, least: least <= H_R),
    ),
    Mistake(
        "one-heavy-child-is-enough",
        "You allow a cut when either child reaches `min_child_weight`. Both must.",
        partial(search, heavy=lambda H_L, H_R, least: max(H_L, H_R) >= least),
    ),
    Mistake(
        "gives-up-at-light-child",
        "You leave a feature at the first cut with a light child. The left child grows as `b` "
        "rises, so skip that cut and go on.",
        partial(search, gives_up=True),
    ),
    Mistake(
        "weight-checked-last",
        "You return `None` when the best cut of all has a child that is too light. Leave such cuts "
        "out of the search: the next best may be allowed.",
        partial(search, checks_last=True),
    ),
    Mistake(
        "bin-before-feature",
        "On a tie you take the lowest bin of any feature. The feature is compared first.",
        partial(search, turn=lambda split: split[::-1]),
    ),
    Mistake(
        "parent-not-penalised",
        "You choose as if the parent's structure score had no `lam`, which makes the gains too "
        "low. Use `second_order_gain`.",
        partial(search, parent_penalties=0),
    ),
    Mistake(
        "penalty-counts-as-weight",
        "You allow a child that reaches `min_child_weight` only if `lam` is added. The Hessians "
        "alone must reach it.",
        partial(search, weight_penalties=1),
    ),
    Mistake(
        "last-split-that-pays",
        "You return the last allowed cut that gains more than `gamma`, and not the best. Do "
        "you update the best gain along with the best split?",
        partial(search, keeps_highest=False),
        paired=False,
    ),
    Mistake(
        "first-split-that-pays",
        "You return the first allowed cut that gains more than `gamma`. A later one may gain "
        "more, so try them all.",
        partial(search, keeps_highest=False, turn=lambda split: (-split[0], -split[1])),
        paired=False,
    ),
    Mistake(
        "last-feature-wins-tie",
        "When two features tie, you take the later one. The lowest feature wins.",
        partial(search, turn=lambda split: (-split[0], split[1])),
        paired=False,
    ),
    Mistake(
        "must-beat-best-by-gamma",
        "A later cut replaces your best so far only if it gains `gamma` more. Any higher gain is "
        "better: `gamma` decides only whether to split at all.",
        partial(search, charges_again=True),
        paired=False,
    ),
]
