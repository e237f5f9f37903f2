"""The whole booster, and the ways in which people get it wrong."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Mistake
from treeref.losses import sigmoid

from treecases.stand_ins.project import reached_values


def has_stalled(losses: list[float], patience: int) -> bool:
    return len(losses) - 1 - int(np.argmin(losses)) >= patience


def boost(
    X: np.ndarray,
    y: np.ndarray,
    X_val: np.ndarray,
    y_val: np.ndarray,
    edges: list,
    columns: list,
    grow: Callable,
    rate: float,
    patience: int,
    side: Any = "left",
    start: Callable = lambda y: np.log(y.mean() / (1 - y.mean())),
    gradient: Callable = np.subtract,
    read: Callable = lambda bins, features: bins[:, features],
    total: Callable = np.mean,
    stalled: Callable = has_stalled,
    keep: Callable = np.argmin,
    bin_new_rows: bool = True,
    shrink_model: bool = True,
    link: Callable = sigmoid,
    hessian: Callable = lambda p: p * (1 - p),
    given: Callable = np.asarray,
    val_starts: bool = True,
    model_starts: bool = True,
    shrink_scores: bool = True,
    log_base: float = np.e,
    recorded: Callable = list,
    model_reads: Callable | None = None,
    first_rival: int = 0,
    cut_back: Callable = lambda best, losses, patience: best,
    val_trees: slice = np.s_[:],
) -> tuple[Callable, list[float]]:
    """A right answer, with a place for each thing that people get wrong."""

    def binned(rows: np.ndarray) -> np.ndarray:
        return np.column_stack([np.searchsorted(e, x, side) for e, x in zip(edges, rows.T)])

    def scores(
        bins: np.ndarray, trees: list, shrinks: bool, starts: bool = True, read: Callable = read
    ) -> np.ndarray:
        step = rate if shrinks else 1
        steps = (step * reached_values(tree, read(bins, features)) for tree, features in trees)
        return sum(steps, np.full(len(bins), start(y) * starts))

    def loss() -> float:
        F = scores(binned(X_val), trees[val_trees], shrink_scores, val_starts)
        return total(np.logaddexp(0, F) - y_val * F) / np.log(log_base)

    def predict(rows: np.ndarray) -> np.ndarray:
        bins = binned(rows) if bin_new_rows else rows
        kept = cut_back(first_rival + keep(losses[first_rival:]), losses, patience)
        return link(scores(bins, trees[:kept], shrink_model, model_starts, model_reads or read))

    trees: list[tuple] = []
    losses = [loss()]
    for features in map(given, columns):
        p = sigmoid(scores(binned(X), trees, shrink_scores))
        trees.append((grow(binned(X)[:, features], gradient(p, y), hessian(p)), features))
        losses.append(loss())
        if stalled(losses[first_rival:], patience):
            break
    return predict, recorded(losses)


def rises_in_a_row(losses: list[float], patience: int) -> bool:
    return len(losses) > patience and all(np.diff(losses[-1 - patience :]) > 0)


def failures_in_all(losses: list[float], patience: int) -> bool:
    return int(np.sum(losses > np.minimum.accumulate(losses))) >= patience


def only_if_stalled(best: int, losses: list[float], patience: int) -> int:
    return best if has_stalled(losses, patience) else len(losses)


reads_all_columns = partial(boost, read=lambda bins, features: bins)
edge_goes_up = partial(boost, side="right")
compares_with_last = partial(boost, stalled=rises_in_a_row)
never_resets = partial(boost, stalled=failures_in_all)
keeps_every_tree = partial(boost, keep=len)


MISTAKES = [
    Mistake(
        "starts-at-zero",
        "Your scores start at 0. Start at the log-odds of the training labels.",
        partial(boost, start=lambda y: 0.0),
        section="8.5 Classification",
    ),
    Mistake(
        "negative-gradient",
        "Your scores move the wrong way. The leaves already step against the gradient, so give "
        "`grow` `p - y`, and add their values.",
        partial(boost, gradient=lambda p, y: y - p),
        section="9.1 The best leaf",
    ),
    Mistake(
        "total-loss",
        "You record the sum of the validation rows' losses. Record their mean.",
        partial(boost, total=np.sum),
    ),
    Mistake(
        "returns-scores",
        "`predict` gives log-odds. Turn them into probabilities.",
        partial(boost, link=np.asarray),
    ),
    Mistake(
        "new-rows-not-binned",
        "`predict` sends raw values through trees whose thresholds are bin numbers. Put its "
        "rows into the same bins first.",
        partial(boost, bin_new_rows=False),
    ),
    Mistake(
        "model-not-shrunk",
        "You shrink the trees in training, but `predict` adds them whole.",
        partial(boost, shrink_model=False),
    ),
    Mistake(
        "reads-all-columns",
        "You grow a tree on some columns, and then send the whole table through it. Its "
        "`feature` 0 means the first column that it was given.",
        reads_all_columns,
    ),
    Mistake(
        "keeps-every-tree",
        "`predict` uses every tree that was grown. Leave out those after the best round.",
        keeps_every_tree,
    ),
    Mistake(
        "keeps-one-too-many",
        "`predict` uses one tree beyond the best round. The first loss belongs to no tree.",
        partial(boost, keep=lambda losses: np.argmin(losses) + 1),
    ),
    Mistake(
        "waits-one-too-long",
        "You wait one round too long. Stop when the best round is exactly `patience` ago.",
        partial(boost, stalled=lambda losses, patience: has_stalled(losses, patience + 1)),
    ),
    Mistake(
        "compares-with-last-round",
        "You count a round as an improvement if it beats the one before. It must beat the best "
        "so far.",
        compares_with_last,
        section="8.7 When to stop",
    ),
    Mistake(
        "patience-never-resets",
        "You count every round that fails to improve. A new best round must start the count again.",
        never_resets,
        section="8.7 When to stop",
    ),
    Mistake(
        "edge-goes-up",
        "You put a value that equals an edge in the bin above. Count only the edges that are "
        "strictly below it.",
        edge_goes_up,
        section="9.3 Bins",
    ),
    Mistake(
        "starts-at-the-share",
        "Your scores start at the share of ones. That is a probability, and a score is its "
        "log-odds.",
        partial(boost, start=np.mean),
        paired=False,
    ),
    Mistake(
        "validation-starts-at-zero",
        "Your validation rows' scores start at 0. They should start at the training log-odds too.",
        partial(boost, val_starts=False),
    ),
    Mistake(
        "start-left-out",
        "`predict` leaves out the starting score.",
        partial(boost, model_starts=False),
    ),
    Mistake(
        "rate-ignored",
        "The learning rate has no effect on your model. It scales every tree.",
        partial(boost, shrink_scores=False, shrink_model=False),
    ),
    Mistake(
        "hessian-of-one",
        "Your Hessians are all 1. For log loss they should be p(1 - p).",
        partial(boost, hessian=np.ones_like),
        paired=False,
    ),
    Mistake(
        "columns-sorted",
        "You sort each round's features. Give them to `grow` in the order listed.",
        partial(boost, given=np.sort),
    ),
    Mistake(
        "loss-in-bits",
        "You take logarithms to base 2. The loss uses natural ones.",
        partial(boost, log_base=2),
        paired=False,
    ),
    Mistake(
        "no-loss-for-round-zero",
        "Your losses begin after the first tree. Record the start as round 0.",
        partial(boost, recorded=lambda losses: losses[1:]),
    ),
    Mistake(
        "losses-cut-back",
        "Your losses end at the best round. Return all that you recorded.",
        partial(boost, recorded=lambda losses: losses[: np.argmin(losses) + 1]),
        paired=False,
    ),
    Mistake(
        "keeps-one-too-few",
        "`predict` leaves out the best round's own tree. After round `m` there are `m` trees.",
        partial(boost, keep=lambda losses: max(np.argmin(losses) - 1, 0)),
        paired=False,
    ),
    Mistake(
        "never-stops",
        "You run every round. Stop when the best one is `patience` rounds ago.",
        partial(boost, stalled=lambda losses, patience: False),
        paired=False,
    ),
    Mistake(
        "model-reads-all-columns",
        "`predict` sends the whole table through each tree. Keep each tree's features with it, "
        "and give it only those.",
        partial(boost, model_reads=lambda bins, features: bins),
    ),
    Mistake(
        "round-zero-never-best",
        "Your first tree always counts as an improvement. The best loss so far must start as that "
        "of round 0.",
        partial(boost, first_rival=1),
    ),
    Mistake(
        "drops-patience-trees",
        "`predict` leaves out the last `patience` trees, even when the rounds simply ran out. "
        "Keep the trees up to the best round.",
        partial(boost, cut_back=lambda best, losses, patience: -patience),
        paired=False,
    ),
    Mistake(
        "keeps-all-when-rounds-run-out",
        "When the rounds run out before the patience does, `predict` uses every tree. Go back "
        "to the best round then too.",
        partial(boost, cut_back=only_if_stalled),
        paired=False,
    ),
    Mistake(
        "validation-has-latest-tree-only",
        "Your validation scores are the start plus the latest tree alone. Add each tree to the "
        "scores so far.",
        partial(boost, val_trees=np.s_[-1:]),
        paired=False,
    ),
]
