# %% [markdown]
# # 8. Gradient boosting
#
# Fit a small tree, look at what it missed, and fit another tree to that. In this notebook you write
# that loop, and then take it apart, so that the same loop can minimise any loss. You end with a
# regressor, a regressor that ignores outliers and a classifier, all running on your own trees from
# chapter 3 and all matching scikit-learn.
#
# Fill in each function, then run the `check` cell below it, which shows the smallest input that
# you get wrong and names the mistake when it can. `hint("name")` gives one more hint each time you
# call it. Allow three to four hours. The checks need no earlier notebook; the experiments use your
# saved `predict_row` and `grow_regression_tree`.

# %%
from collections.abc import Callable

import numpy as np
from treegrade import check, hint, summary
from treegrade.lab import given, load, mine, when_ready
from treegrade.stand_ins.boosting import Rule, SliceLeaves, SliceMeans

# %% [markdown]
# The experiments predict how many bicycles are hired in an hour in Washington, DC. To keep them
# quick they train on a few hundred hours, and hold out hours from other days. `own_trees` wraps
# your tree in the form that a booster wants: a function `fit(X, r)` that returns a model, where a
# model is a function from rows to predictions.


# %%
@when_ready()
def experiment() -> None:
    @given
    def bike_rows() -> tuple[np.ndarray, ...]:
        """Training rows and hires, then held-out rows and hires. Column 0 is the hour."""
        bikes = load("bikeshare")
        weather = [np.round(100 * bikes[name]) for name in ("temperature", "humidity")]
        rows = np.column_stack([bikes["hour"], bikes["working_day"], *weather])
        sampled, held = np.arange(len(rows)) % 11 == 0, bikes["day"] % 3 == 0
        train, test = sampled & ~held, sampled & held
        return rows[train], bikes["bikers"][train], rows[test], bikes["bikers"][test]


# %%
@when_ready()
def experiment() -> None:
    @given
    def own_trees(max_depth: int, min_samples_leaf: int = 10) -> Callable:
        grow, predict = mine.grow_regression_tree, mine.predict_row

        def fit(X: np.ndarray, r: np.ndarray) -> Callable:
            tree = grow(X, np.asarray(r, float), max_depth, 2, min_samples_leaf)
            return lambda rows: np.array([predict(tree, x) for x in rows])

        return fit


# %% [markdown]
# ## Fitting what is left
#
# A model's residuals are the part of the targets that it has not explained. They make a regression
# problem of their own, and whatever a second model learns about them can be added to the first.
# The checks pass your function a simple `fit` of their own in place of a tree.
#
# {{exercise boost_regressor}}


# %%
def boost_regressor(
    X: np.ndarray, y: np.ndarray, fit: Callable, n_rounds: int, learning_rate: float
) -> tuple[float, list[Callable]]:
    """The starting constant, and each round's model of the residuals."""
    ### BEGIN SOLUTION
    start = float(y.mean())
    F, trees = np.full(len(y), start), []
    for _ in range(n_rounds):
        tree = fit(X, y - F)
        F = F + learning_rate * tree(X)
        trees.append(tree)
    return start, trees
    ### END SOLUTION


# %%
check("boost_regressor")


# %%
@when_ready("boost_regressor", "mine.grow_regression_tree", "mine.predict_row", "matplotlib")
def experiment() -> None:
    import matplotlib.pyplot as plt

    hours, hires, _, _ = given.bike_rows()
    clock = np.arange(24.0)[:, None]
    _, stumps = boost_regressor(hours[:, :1], hires, given.own_trees(1), 4, 1.0)
    _, axes = plt.subplots(1, 4, figsize=(10, 2.6), sharey=True, layout="constrained")
    for number, (ax, stump) in enumerate(zip(axes, stumps), start=1):
        ax.axhline(0, color="grey", linewidth=0.8)
        ax.step(clock, stump(clock), where="mid")
        ax.set(title=f"Stump {number}", xlabel="Hour")
    axes[0].set_ylabel("Hires added")
    plt.show()


# %% [markdown]
# These four stumps saw only the hour. The first finds that the early hours are quiet, and the
# second that the late evening is. None of them predicts a number of hires: each is a correction,
# and lies partly below zero.
#
# ## Adding them up
#
# To predict, add the corrections to the start. The first $m$ trees of a booster are themselves a
# booster, so one pass gives the predictions of every smaller model too, at no extra cost.
#
# {{exercise staged_scores}}


# %%
def staged_scores(
    start: float, trees: list[Callable], learning_rate: float, X: np.ndarray
) -> np.ndarray:
    """Row m holds the scores after m rounds."""
    ### BEGIN SOLUTION
    stages = [np.full(len(X), start)]
    for tree in trees:
        stages.append(stages[-1] + learning_rate * tree(X))
    return np.array(stages)
    ### END SOLUTION


# %%
check("staged_scores")


# %%
@when_ready(
    "boost_regressor",
    "staged_scores",
    "mine.grow_regression_tree",
    "mine.predict_row",
    "matplotlib",
)
def experiment() -> None:
    import matplotlib.pyplot as plt

    hours, hires, new_hours, new_hires = given.bike_rows()
    _, ax = plt.subplots(figsize=(6.5, 3.4), layout="constrained")
    for rate, dash in [(1.0, ":"), (0.2, "-"), (0.03, "--")]:
        booster = boost_regressor(hours, hires, given.own_trees(4, 3), 40, rate)
        misses = np.array(staged_scores(*booster, rate, new_hours)) - new_hires
        ax.plot(np.sqrt((misses**2).mean(axis=1)), dash, label=f"learning rate {rate}")
    ax.set(xlabel="Rounds", ylabel="Held-out RMSE (hires)")
    ax.legend()
    plt.show()


# %% [markdown]
# Full steps are quickest at first, but a rate of 0.2 overtakes them, since a full step includes all
# of a tree's noise. The smallest rate is still improving at the last round. A rate and
# a number of rounds have to be chosen together.
#
# ## From residuals to gradients
#
# The residual $y - F$ is minus the derivative of $\frac12 (y - F)^2$ with respect to $F$. So your
# loop has been doing gradient descent on squared loss, with a tree to carry each step over to new
# rows. Exchange the derivative, and it will descend another loss.
#
# One of the three below is for classifying. There the score $F$ is the log-odds of class 1, and the
# sigmoid turns it into a probability $p$. Section 8.5 explains that derivative.
#
# {{exercise negative_gradient}}


# %%
def negative_gradient(y: np.ndarray, F: np.ndarray, loss: str) -> np.ndarray:
    """Minus the derivative of the loss at each row's score."""
    ### BEGIN SOLUTION
    if loss == "squared":
        return y - F
    if loss == "absolute":
        return np.where(y >= F, 1.0, -1.0)
    p = 1 / (1 + np.exp(-F))
    return y - p
    ### END SOLUTION


# %%
check("negative_gradient")


# %%
@when_ready("negative_gradient", "matplotlib")
def experiment() -> None:
    import matplotlib.pyplot as plt

    grid = np.linspace(-4, 4, 401)
    _, ax = plt.subplots(figsize=(6.5, 3.4), layout="constrained")
    ax.axhline(0, color="grey", linewidth=0.8)
    for name, dash in [("squared", "-"), ("absolute", "--"), ("log", ":")]:
        ax.plot(grid, negative_gradient(np.ones(len(grid), int), grid, name), dash, label=name)
    ax.set(xlabel="Score F of a row with y = 1", ylabel="Negative gradient")
    ax.legend()
    plt.show()


# %% [markdown]
# This is how hard one row pulls on the next tree. Under squared loss the pull grows without limit,
# so one extreme target can control a tree. The other two never pull with more than 1. Log loss
# never pulls a label of 1 downwards, but almost stops once the row is safely right.
#
# ## Where to start
#
# The mean was the right start because it is the constant with the least squared loss. Each loss has
# its own.
#
# {{exercise best_constant}}


# %%
def best_constant(y: np.ndarray, loss: str) -> float:
    """The one score that gives the least total loss."""
    ### BEGIN SOLUTION
    if loss == "squared":
        return float(y.mean())
    if loss == "absolute":
        return float(np.median(y))
    p = y.mean()
    return float(np.log(p / (1 - p)))
    ### END SOLUTION


# %%
check("best_constant")


# %%
@when_ready("best_constant")
def experiment() -> None:
    _, hires, _, _ = given.bike_rows()
    mistyped = np.append(hires[1:], 99_999)
    for name in ("squared", "absolute"):
        clean, spoilt = best_constant(hires, name), best_constant(mistyped, name)
        print(f"{name:8} loss starts at {clean:5.1f}, or at {spoilt:5.1f} with one count of 99,999")


# %% [markdown]
# One bad entry among about five hundred more than doubles the mean. The median hardly moves.
#
# ## One step
#
# A gradient says which way to go, but not how far. Under absolute loss it is always $\pm 1$,
# whether the targets are in millimetres or miles. So gradient boosting keeps only the shape of the
# tree that it fits to the gradient, and then asks of each leaf: what one number, added to these
# rows' scores, would lower their loss most?
#
# {{exercise leaf_values}}


# %%
def leaf_values(y: np.ndarray, F: np.ndarray, leaves: np.ndarray, loss: str) -> np.ndarray:
    """What each leaf should add to the scores of its rows."""
    ### BEGIN SOLUTION
    values = []
    for leaf in np.unique(leaves):
        targets, scores = y[leaves == leaf], F[leaves == leaf]
        if loss == "squared":
            values.append((targets - scores).mean())
        elif loss == "absolute":
            values.append(np.sort(targets - scores)[(len(targets) - 1) // 2])
        else:
            p = 1 / (1 + np.exp(-scores))
            values.append((targets - p).sum() / (p * (1 - p)).sum())
    return np.array(values)
    ### END SOLUTION


# %%
check("leaf_values")


# %%
@when_ready("leaf_values")
def experiment() -> None:
    nine_in_ten, one_leaf, score = (np.arange(10) < 9).astype(int), np.zeros(10, int), 0.0
    for number in range(1, 6):
        score += leaf_values(nine_in_ten, np.full(10, score), one_leaf, "log")[0]
        print(f"After Newton step {number}: {score:.6f}")
    print(f"The best score, ln 9: {np.log(9):.6f}")


# %% [markdown]
# Nine of this leaf's ten labels are 1. Repeated Newton steps approach the best score, and the first
# already covers most of the distance. A booster takes only that one, and shrinks it, since later
# trees will add the rest.
#
# ## Any loss
#
# Now put the three parts into the loop. The learner no longer has to predict: it only sorts rows
# into leaves. One small tool is given, because this is easy to get wrong in Python. A `lambda` made
# inside a loop reads the loop's variables when it is called, so every such tree would use the last
# round's leaves. `with_values` gives each tree its own.


# %%
def with_values(leaf_of: Callable, values: np.ndarray) -> Callable:
    """The tree that sends rows to leaves by `leaf_of`, and predicts `values[leaf]`."""
    return lambda rows: np.asarray(values)[leaf_of(rows)]


# %% [markdown]
# {{exercise gradient_boost}}


# %%
def gradient_boost(
    X: np.ndarray,
    y: np.ndarray,
    fit_leaves: Callable,
    loss: str,
    n_rounds: int,
    learning_rate: float,
) -> tuple[float, list[Callable]]:
    """The best constant, and each round's tree."""
    ### BEGIN SOLUTION
    start = best_constant(y, loss)
    F, trees = np.full(len(y), start), []
    for _ in range(n_rounds):
        leaf_of = fit_leaves(X, negative_gradient(y, F, loss))
        tree = with_values(leaf_of, leaf_values(y, F, leaf_of(X), loss))
        F = F + learning_rate * tree(X)
        trees.append(tree)
    return start, trees
    ### END SOLUTION


# %%
check("gradient_boost")

# %% [markdown]
# Your own tree can serve as `fit_leaves`: write a number into each leaf in place of its value, and
# `predict_row` returns that number. The experiment adds 2,000 hires to one training hour in forty,
# as a faulty counter might, and boosts with both regression losses.


# %%
@when_ready()
def experiment() -> None:
    @given
    def own_leaves(max_depth: int, min_samples_leaf: int = 10) -> Callable:
        grow, predict = mine.grow_regression_tree, mine.predict_row

        def fit_leaves(X: np.ndarray, r: np.ndarray) -> Callable:
            numbers = iter(range(len(X)))

            def numbered(node: dict) -> dict:
                if node.get("left") is None:
                    return node | {"value": next(numbers)}
                return node | {side: numbered(node[side]) for side in ("left", "right")}

            tree = numbered(grow(X, np.asarray(r, float), max_depth, 2, min_samples_leaf))
            return lambda rows: np.array([predict(tree, x) for x in rows], int)

        return fit_leaves


# %%
@when_ready("gradient_boost", "staged_scores", "mine.grow_regression_tree", "mine.predict_row")
def experiment() -> None:
    hours, hires, new_hours, new_hires = given.bike_rows()
    faulty = hires + 2000 * (np.arange(len(hires)) % 40 == 0)
    for name in ("squared", "absolute"):
        for kind, counts in [("clean", hires), ("faulty", faulty)]:
            booster = gradient_boost(hours, counts, given.own_leaves(3), name, 30, 0.3)
            miss = np.abs(staged_scores(*booster, 0.3, new_hours)[-1] - new_hires).mean()
            print(f"{name:8} loss, {kind:6} counts: held-out mean absolute error {miss:5.1f}")


# %% [markdown]
# On clean counts squared loss is a little ahead. The faulty ones ruin it, while absolute loss sees
# only that those rows' scores are too low, and not by how much.
#
# ## Against scikit-learn
#
# Here are your trees in your loop, beside scikit-learn's, with the same settings. The classifier's
# task is to say whether an hour has more than 150 hires.


# %%
@when_ready(
    "gradient_boost", "staged_scores", "mine.grow_regression_tree", "mine.predict_row", "sklearn"
)
def experiment() -> None:
    from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor

    hours, hires, new_hours, _ = given.bike_rows()
    same = {"n_estimators": 20, "learning_rate": 0.25, "max_depth": 2, "min_samples_leaf": 20}
    for name, truth, theirs in [
        ("squared", hires, GradientBoostingRegressor(**same)),
        ("absolute", hires, GradientBoostingRegressor(loss="absolute_error", **same)),
        ("log", (hires > 150).astype(int), GradientBoostingClassifier(**same)),
    ]:
        theirs.set_params(random_state=0).fit(hours, truth)
        their_scores = (theirs.decision_function if name == "log" else theirs.predict)(new_hours)
        booster = gradient_boost(hours, truth, given.own_leaves(2, 20), name, 20, 0.25)
        gap = np.abs(staged_scores(*booster, 0.25, new_hours)[-1] - their_scores).max()
        print(f"{name:8} loss: held-out scores differ by at most {gap:.0e}")


# %% [markdown]
# Differences below about 1e-12 are rounding: the models are the same. With deeper trees or smaller
# leaves you may see them differ, above all under absolute loss. Its gradients are all $\pm 1$, so
# splits often tie, and scikit-learn breaks ties at random.
#
# ## When to stop
#
# More rounds lower the training loss, but not the loss on new rows for ever. So watch the loss on
# validation rows, and stop when it has ceased to improve. The curve is noisy, and one bad round is
# no reason to stop.
#
# {{exercise early_stopping}}


# %%
def early_stopping(losses: np.ndarray, patience: int) -> tuple[int, int]:
    """The round to keep, and the round at which to stop."""
    ### BEGIN SOLUTION
    best = 0
    for m, loss in enumerate(losses):
        if loss < losses[best]:
            best = m
        if m - best == patience:
            break
    return best, m
    ### END SOLUTION


# %%
check("early_stopping")


# %%
@when_ready(
    "gradient_boost",
    "staged_scores",
    "early_stopping",
    "mine.grow_regression_tree",
    "mine.predict_row",
    "matplotlib",
)
def experiment() -> None:
    import matplotlib.pyplot as plt

    hours, hires, new_hours, new_hires = given.bike_rows()
    booster = gradient_boost(hours, (hires > 150).astype(int), given.own_leaves(3), "log", 60, 0.5)
    _, ax = plt.subplots(figsize=(6.5, 3.4), layout="constrained")
    for name, rows, counts, dash in [
        ("training", hours, hires, "--"),
        ("validation", new_hours, new_hires, "-"),
    ]:
        towards_label = np.where(counts > 150, 1, -1) * np.array(staged_scores(*booster, 0.5, rows))
        curve = np.logaddexp(0, -towards_label).mean(axis=1)
        ax.plot(curve, dash, label=name)
    kept, stopped = early_stopping(curve, 10)
    ax.plot(kept, curve[kept], "o", color="grey", label=f"keep {kept} rounds")
    ax.axvline(stopped, color="grey", linestyle=":", label=f"stop at {stopped}")
    ax.set(xlabel="Rounds", ylabel="Log loss", ylim=(0, None))
    ax.legend()
    plt.show()


# %% [markdown]
# The training loss keeps falling, while the validation loss turns and climbs: the classifier is
# growing sure of answers that are wrong. The rows that chose the round have now shaped the model,
# so a fair test would need a third set.
#
# ## Your score

# %%
summary("08_gradient_boosting")

# %% [markdown]
# ## A question to answer in words
#
# Suppose that `gradient_boost` skipped `leaf_values`, and left each leaf with the mean negative
# gradient of its rows. For which loss would nothing change? What would go wrong if you then
# predicted house prices in pounds with absolute loss, 100 rounds and a learning rate of 0.1, and
# why would prices in millions of pounds behave differently?

# %% [markdown]
# ### BEGIN SOLUTION
# Nothing changes for squared loss: its negative gradient is the residual, and the mean residual is
# already the best value for a leaf.
#
# Under absolute loss every gradient is +1 or -1, so a leaf's mean lies between -1 and 1 in any
# units. In 100 rounds at a rate of 0.1, no prediction could move more than 10 pounds from the
# starting median, and the model would be almost constant. In millions of pounds, one round could
# move a prediction by 100,000 pounds: it would arrive quickly, and then might go too far. The
# median residual is in the units of the target, so with it the model is the same in any units.
# ### END SOLUTION
