# %% [markdown]
# # 12. A project from start to finish
#
# In this last notebook you will build a whole modern booster: its penalised leaves, its leaf-wise
# grower, and the loop around them with column sampling and early stopping. You will extend it to
# many classes, and then measure a search for its settings honestly. Allow five
# hours.
#
# Nothing here is a new formula to copy. Each exercise joins ideas from several chapters, so plan
# it on paper, and write helper functions where they make it clearer. You may copy in your own
# functions from earlier notebooks. If you are stuck, `hint("penalised_leaf")` gives a hint, and
# says more each time you run it.

# %%
from collections.abc import Callable

import numpy as np
from treegrade import check, hint, summary
from treegrade.lab import draw_tree, given, load, when_ready
from treegrade.stand_ins.project import MedianModel, MedianTree, NearestRows

# %% [markdown]
# The experiments use six columns of the Adult data, and predict whether a person's income was above
# 50,000 dollars. The next cell is given.


# %%
@when_ready()
def experiment() -> None:
    @given
    def adult_in_three() -> tuple[list, list, list]:
        """The training, validation and test rows with their labels; bin edges; and column names."""
        adult = load("adult")
        names = ["age", "education_num", "hours_per_week", "capital_gain", "capital_loss"]
        married = np.char.startswith(adult["marital_status"], "Married")
        X = np.column_stack([*(adult[name] for name in names), married])
        y = (adult["income"] == ">50K").astype(int)
        parts = [(X[rows], y[rows]) for rows in np.split(np.arange(8000), [2000, 4000])]
        edges = [v[:-1] / 2 + v[1:] / 2 for v in map(np.unique, parts[0][0].T)]
        return parts, edges, [*names, "married"]


# %% [markdown]
# ## Two penalties
#
# Chapter 9 charged a leaf $\frac12 \lambda v^2$ for its value $v$. The libraries can also charge
# $\alpha \lvert v \rvert$, which is L1 regularisation. That term has no derivative at 0, so think
# about positive and negative values separately.
#
# {{exercise penalised_leaf}}


# %%
def penalised_leaf(G: float, H: float, lam: float, alpha: float) -> tuple[float, float]:
    """A leaf's best value under both penalties, and its structure score."""
    ### BEGIN SOLUTION
    excess = max(abs(G) - alpha, 0.0)
    return float(-np.sign(G) * excess / (H + lam)), excess**2 / (H + lam)
    ### END SOLUTION


# %%
check("penalised_leaf")


# %%
@when_ready("penalised_leaf", "matplotlib")
def experiment() -> None:
    import matplotlib.pyplot as plt

    sums = np.linspace(-6, 6, 121)
    for lam, alpha, line in [(0, 0, ":"), (2, 0, "--"), (0, 2, "-")]:
        values = [penalised_leaf(G, 2.0, lam, alpha)[0] for G in sums]
        plt.plot(sums, values, line, label=f"λ = {lam}, α = {alpha}")
    plt.gca().set(xlabel="G, in a leaf with H = 2", ylabel="Leaf value")
    plt.legend()
    plt.show()


# %% [markdown]
# $\lambda$ makes every value smaller. $\alpha$ makes the small ones exactly zero, and a split
# between two such leaves gains nothing.
#
# ## The grower
#
# Notebook 9 gave you a leaf-wise grower to read. Now write your own, without looking back. This one
# has both penalties and a least number of rows in a leaf. Recursion does not suit it, because the
# next split may be anywhere in the tree.
#
# {{exercise grow_leafwise}}


# %%
def grow_leafwise(
    bins: np.ndarray,
    g: np.ndarray,
    h: np.ndarray,
    max_leaves: int,
    min_rows: int,
    lam: float,
    alpha: float,
) -> dict:
    """A tree on bin numbers, grown by always making the split that gains most."""
    ### BEGIN SOLUTION
    offers = []

    def new_leaf(rows: np.ndarray) -> dict:
        G, H = g[rows].sum(), h[rows].sum()
        value, unsplit = penalised_leaf(G, H, lam, alpha)
        node, splits = {"value": value, "n": len(rows)}, []
        for j, x in enumerate(bins[rows].T):
            G_L, H_L, n_L = (np.bincount(x, w).cumsum() for w in (g[rows], h[rows], None))
            for b in np.unique(x):
                if min(n_L[b], len(rows) - n_L[b]) >= min_rows:
                    _, left = penalised_leaf(G_L[b], H_L[b], lam, alpha)
                    _, right = penalised_leaf(G - G_L[b], H - H_L[b], lam, alpha)
                    if left + right > unsplit:
                        splits.append((left + right - unsplit, j, int(b), node, rows))
        if splits:
            offers.append(max(splits, key=lambda split: split[0]))
        return node

    root = new_leaf(np.arange(len(g)))
    for _ in range(max_leaves - 1):
        if offers:
            offers.sort(key=lambda split: split[0])
            _, j, b, node, rows = offers.pop()
            left = bins[rows, j] <= b
            node.update(feature=j, threshold=b)
            node.update(left=new_leaf(rows[left]), right=new_leaf(rows[~left]))
    return root
    ### END SOLUTION


# %%
check("grow_leafwise")

# %% [markdown]
# Here is the first tree of a booster, with room for 60 leaves. See how many it uses as $\alpha$
# grows. The drawing is of the last one, and its thresholds are bin numbers.


# %%
@when_ready("grow_leafwise")
def experiment() -> None:
    def leaves_of(node: dict) -> int:
        return leaves_of(node["left"]) + leaves_of(node["right"]) if "left" in node else 1

    ((X, y), *_), edges, names = given.adult_in_three()
    bins = np.column_stack([np.searchsorted(e, x) for e, x in zip(edges, X.T)])
    for alpha in (0.0, 1.0, 3.0, 10.0, 30.0):
        tree = grow_leafwise(bins, y.mean() - y, np.full(len(y), y.var()), 60, 5, 1.0, alpha)
        print(f"alpha = {alpha:4}: {leaves_of(tree)} leaves")
    draw_tree(tree, names)


# %% [markdown]
# The penalty prunes. A leaf whose gradients have a sum between $-\alpha$ and $\alpha$ gets the
# value 0. Splitting it off can still gain something, by raising the score of the other side.
#
# ## The whole booster
#
# What remains is the loop, and it is where real programs go wrong. Three sets of rows must be put
# into the same bins. Each tree knows only the columns that it was given. And the model that you
# keep is not the last one that you fitted.
#
# {{exercise histogram_boost}}


# %%
def histogram_boost(
    X: np.ndarray,
    y: np.ndarray,
    X_val: np.ndarray,
    y_val: np.ndarray,
    edges: list[np.ndarray],
    columns: list[np.ndarray],
    grow: Callable,
    learning_rate: float,
    patience: int,
) -> tuple[Callable, list[float]]:
    """The best round's model, and the validation loss after 0, 1, 2, ... rounds."""

    ### BEGIN SOLUTION
    def binned(rows: np.ndarray) -> np.ndarray:
        return np.column_stack([np.searchsorted(e, x) for e, x in zip(edges, rows.T)])

    def follow(node: dict, x: np.ndarray) -> float:
        while "left" in node:
            node = node["left" if x[node["feature"]] <= node["threshold"] else "right"]
        return node["value"]

    def step(tree: dict, features: np.ndarray, bins: np.ndarray) -> np.ndarray:
        return learning_rate * np.array([follow(tree, x) for x in bins[:, features]])

    def log_loss(F: np.ndarray) -> float:
        return float(np.mean(np.log(1 + np.exp(F)) - y_val * F))

    bins, bins_val, start = binned(X), binned(X_val), np.log(y.mean() / (1 - y.mean()))
    F, F_val = np.full(len(y), start), np.full(len(y_val), start)
    trees, losses = [], [log_loss(F_val)]
    for features in columns:
        p = 1 / (1 + np.exp(-F))
        tree = grow(bins[:, features], p - y, p * (1 - p))
        trees.append((tree, features))
        F, F_val = F + step(tree, features, bins), F_val + step(tree, features, bins_val)
        losses.append(log_loss(F_val))
        if len(trees) - np.argmin(losses) == patience:
            break

    def predict(rows: np.ndarray) -> np.ndarray:
        bins, F = binned(rows), np.full(len(rows), start)
        for tree, features in trees[: np.argmin(losses)]:
            F += step(tree, features, bins)
        return 1 / (1 + np.exp(-F))

    return predict, losses
    ### END SOLUTION


# %%
check("histogram_boost")

# %% [markdown]
# Give it your own grower, and every line of the booster is yours. We run it with all six columns
# in each round, beside scikit-learn with the same settings, and then with three drawn at random.


# %%
@when_ready("grow_leafwise", "histogram_boost", "sklearn", "matplotlib")
def experiment() -> None:
    import matplotlib.pyplot as plt
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.metrics import log_loss

    def grow(bins: np.ndarray, g: np.ndarray, h: np.ndarray) -> dict:
        return grow_leafwise(bins, g, h, 8, 10, 1.0, 0.0)

    (train, (X_val, y_val), (X_test, y_test)), edges, _ = given.adult_in_three()
    library = HistGradientBoostingClassifier(
        learning_rate=0.3, max_leaf_nodes=8, min_samples_leaf=10, l2_regularization=1.0
    ).set_params(early_stopping=True, n_iter_no_change=10)
    library.fit(*train, X_val=X_val, y_val=y_val)
    plt.plot(-library.validation_score_, color="grey", label="scikit-learn, 6 columns")
    rng = np.random.default_rng(0)
    for q, marker in [(6, "o"), (3, "x")]:
        columns = [np.sort(rng.permutation(6)[:q]) for _ in range(100)]
        predict, losses = histogram_boost(*train, X_val, y_val, edges, columns, grow, 0.3, 10)
        print(
            f"{q} columns: ran {len(losses) - 1} rounds and kept {np.argmin(losses)}. "
            f"Test loss {log_loss(y_test, predict(X_test)):.4f}."
        )
        plt.plot(losses, marker, markersize=4, label=f"yours, {q} columns")
    plt.gca().set(xlabel="Round", ylabel="Validation log loss", ylim=(0.3, 0.42))
    plt.legend()
    plt.show()


# %% [markdown]
# Your dots should lie on scikit-learn's line, and stop in the same round. With three columns the
# booster needs more rounds, since some trees are given weak features, and it ends in about
# the same place.
#
# ## More than two classes
#
# With $K$ classes a row has $K$ scores, and each round grows a tree for each. The scores are
# linked by the probabilities, so the order in which you do things matters.
#
# {{exercise boost_multiclass}}


# %%
def boost_multiclass(
    X: np.ndarray, y: np.ndarray, fit: Callable, n_rounds: int, learning_rate: float
) -> Callable:
    """A function that gives every row of a table a probability for each class."""

    ### BEGIN SOLUTION
    def softmax(F: np.ndarray) -> np.ndarray:
        odds = np.exp(F - F.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def steps(trees: list, rows: np.ndarray) -> np.ndarray:
        return learning_rate * np.column_stack([tree(rows) for tree in trees])

    is_class = y[:, None] == np.unique(y)
    start = np.log(is_class.mean(axis=0))
    F, rounds = np.array([start for _ in X]), []
    for _ in range(n_rounds):
        p = softmax(F)
        rounds.append([fit(X, g, h) for g, h in zip((p - is_class).T, (p * (1 - p)).T)])
        F = F + steps(rounds[-1], X)

    def predict(rows: np.ndarray) -> np.ndarray:
        F = np.array([start for _ in rows])
        for trees in rounds:
            F += steps(trees, rows)
        return softmax(F)

    return predict
    ### END SOLUTION


# %%
check("boost_multiclass")

# %% [markdown]
# Three species of penguin, told apart by their bills. Rounded to whole millimetres, the
# measurements can serve as their own bin numbers.


# %%
@when_ready("grow_leafwise", "boost_multiclass", "sklearn", "matplotlib")
def experiment() -> None:
    import matplotlib.pyplot as plt
    from sklearn.ensemble import HistGradientBoostingClassifier

    def values_of(node: dict, rows: np.ndarray) -> np.ndarray:
        if "left" not in node:
            return np.full(len(rows), node["value"])
        left = rows[:, node["feature"]] <= node["threshold"]
        return np.where(left, values_of(node["left"], rows), values_of(node["right"], rows))

    def fit(X: np.ndarray, g: np.ndarray, h: np.ndarray) -> Callable:
        tree = grow_leafwise(X.astype(int), g, h, 4, 10, 1.0, 0.0)
        return lambda rows: values_of(tree, rows)

    penguins = load("penguins")
    X = np.column_stack([penguins["bill_length_mm"], penguins["bill_depth_mm"]]).round()
    known = ~np.isnan(X[:, 0])
    X, (names, y) = X[known], np.unique(penguins["species"][known], return_inverse=True)
    predict = boost_multiclass(X, y, fit, 15, 0.2)
    library = HistGradientBoostingClassifier(
        max_iter=15, learning_rate=0.2, max_leaf_nodes=4, min_samples_leaf=10
    ).set_params(l2_regularization=1.0)
    gap = abs(library.fit(X, y).predict_proba(X) - predict(X)).max()
    print(f"Largest difference from scikit-learn in any probability: {gap:.1e}")
    grid = np.mgrid[31:61, 12:24]
    p = np.asarray(predict(grid.reshape(2, -1).T)).reshape(30, 12, 3)
    _, axes = plt.subplots(1, 3, figsize=(10, 3), sharey=True, layout="constrained")
    for k, ax in enumerate(axes):
        shading = ax.pcolormesh(*grid, p[..., k], vmin=0, vmax=1, cmap="Blues")
        ax.plot(*X[y == k].T, ".", color="C1")
        ax.set(title=names[k], xlabel="Bill length (mm)")
    axes[0].set(ylabel="Bill depth (mm)")
    plt.colorbar(shading, label="Probability")
    plt.show()


# %% [markdown]
# At every point the three pictures add up to 1. Each class has its own trees, and they still learn
# together: raising one class's score lowers the others' probabilities, and so changes their
# gradients in the next round.
#
# ## An honest search
#
# Try enough settings, and one will do well on your validation rows by luck. To learn what a search
# is worth, treat the search itself as the thing that is fitted, and hold rows out from all of it.
#
# {{exercise nested_validation}}


# %%
def nested_validation(
    X: np.ndarray, y: np.ndarray, folds: np.ndarray, fit: Callable, settings: list
) -> tuple[list, list[float]]:
    """For each fold, the setting chosen without it, and that setting's error on it."""

    ### BEGIN SOLUTION
    def error(setting: object, train: np.ndarray, test: np.ndarray) -> float:
        model = fit(X[train], y[train], setting)
        return float(np.mean((model(X[test]) - y[test]) ** 2))

    chosen, errors = [], []
    for outer in np.unique(folds):
        seen = folds != outer
        inner = [
            np.mean([error(s, seen & (folds != k), folds == k) for k in np.unique(folds[seen])])
            for s in settings
        ]
        chosen.append(settings[np.argmin(inner)])
        errors.append(error(chosen[-1], seen, ~seen))
    return chosen, errors
    ### END SOLUTION


# %%
check("nested_validation")

# %% [markdown]
# To test it, search where there is nothing to find. The targets are pure noise with a variance of
# 1, and each of 30 settings fits a line to a different column of noise. No model can have a true
# squared error below 1.


# %%
@when_ready("nested_validation")
def experiment() -> None:
    def fit(X: np.ndarray, y: np.ndarray, j: int) -> Callable:
        slope = X[:, j] @ y / (X[:, j] @ X[:, j])
        return lambda rows: slope * rows[:, j]

    def cross_validated(j: int) -> float:
        parts = [(fit(X[folds != k], y[folds != k], j), folds == k) for k in range(4)]
        return np.mean([(model(X[out]) - y[out]) ** 2 for model, out in parts])

    rng, folds, results = np.random.default_rng(0), np.arange(24) % 4, []
    for _ in range(100):
        X, y, X_new, y_new = (rng.normal(size=s) for s in [(24, 30), 24, (999, 30), 999])
        winner = min(range(30), key=cross_validated)
        nested = np.mean(nested_validation(X, y, folds, fit, list(range(30)))[1])
        truth = np.mean((fit(X, y, winner)(X_new) - y_new) ** 2)
        results.append([cross_validated(winner), nested, truth])
    names = [
        "The winner's cross-validated error",
        "Nested validation",
        "The winner on new rows",
    ]
    for name, mean in zip(names, np.mean(results, axis=0)):
        print(f"{name:36}{mean:.2f}")


# %% [markdown]
# Averaged over a hundred such tables, the winner's own error suggests a pattern. Nested validation
# reports what new rows confirm: the search has made things worse than predicting 0. Its figure is
# a little too high, because each of its searches has only 18 of the 24 rows.
#
# The open project at the end of chapter 12 asks you to use all this on a table of your own.
#
# ## Your score

# %%
summary("12_project")

# %% [markdown]
# ## A question to answer in words
#
# A report says: "We tried 200 settings, each stopped early on the validation rows. The best had a
# validation loss of 0.271, against 0.274 for the defaults. We then checked the five best on the
# test rows, and report the lowest test loss, 0.272." Which of these three numbers would you expect
# to hold on new rows? What should the authors have done to learn whether tuning helped?

# %% [markdown]
# ### BEGIN SOLUTION
# All three are too low on average, by different amounts. The 0.271 is the least of 200 noisy
# numbers, each already the least over its rounds, so it is the most optimistic. The 0.274 was
# chosen only over rounds, and is nearly fair. The 0.272 is the least of five, so the test rows have
# become validation rows. The gap of 0.003 may be nothing but the effect of choosing.
#
# They should have fixed one tuned model before opening the test rows, and evaluated it and the
# default model there, once. The mean of the row-by-row differences in loss, with its standard
# error, says whether tuning helped. With too few rows for that, they could run the whole search,
# early stopping included, inside each fold of an outer cross-validation.
# ### END SOLUTION
