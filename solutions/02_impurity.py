# %% [markdown]
# # 2. Impurity and gain
#
# To choose a question, a tree must be able to tell a good one from a bad one. In this notebook you
# write three measures of how mixed a node is, and turn them into a way to judge a split. On real
# data you will watch one of the three fail. Then you put the pieces together in ID3, your first
# complete learning algorithm, which takes a table and returns a tree. Allow two to three hours.
#
# Replace each `raise NotImplementedError()` with your code, run that cell, and then run the `check`
# below it. `hint("entropy")` gives a hint, and a stronger one each time you run it.

# %%
import numpy as np
from treegrade import check, hint, summary
from treegrade.lab import draw_tree, given, load, when_ready

# %% [markdown]
# The experiments use two data sets: the 333 Palmer penguins whose records are complete, and the
# Adult survey, where the label says whether a person earns over 50,000 dollars a year.


# %%
@when_ready()
def experiment() -> None:
    penguins = load("penguins")
    given.penguins = {name: cells[penguins["sex"] != ""] for name, cells in penguins.items()}
    given.adult = load("adult")
    given.earns_more = (given.adult["income"] == ">50K").astype(int)


# %% [markdown]
# ## Counting mistakes
#
# The plainest way to judge a node is to make it a leaf, and see how often it is wrong.
#
# {{exercise error_rate}}


# %%
def error_rate(y: np.ndarray) -> float:
    """The share of the labels that differ from the commonest."""
    ### BEGIN SOLUTION
    if len(y) == 0:
        return 0.0
    _, counts = np.unique(y, return_counts=True)
    return 1 - counts.max() / len(y)
    ### END SOLUTION


# %%
check("error_rate")

# %% [markdown]
# How much easier is it to guess a penguin's species if you know where it lives?


# %%
@when_ready("error_rate")
def experiment() -> None:
    penguins = given.penguins
    print(f"{'Anywhere':10} {error_rate(penguins['species']):.3f}")
    for island in np.unique(penguins["island"]):
        print(f"{island:10} {error_rate(penguins['species'][penguins['island'] == island]):.3f}")


# %% [markdown]
# Knowing nothing, you are wrong more often than not. Torgersen has only Adelie penguins, so it is a
# pure node. On Dream two species are almost equally common, so the commonest is wrong almost half
# of the time.
#
# ## Gini impurity
#
# The error rate looks only at the largest class. Gini impurity uses them all: it is the chance that
# two rows drawn from the node, with replacement, have different labels. It is what scikit-learn's
# classification trees use unless you say otherwise.
#
# {{exercise gini_impurity}}


# %%
def gini_impurity(y: np.ndarray) -> float:
    """The chance that two labels, drawn with replacement, differ."""
    ### BEGIN SOLUTION
    _, counts = np.unique(y, return_counts=True)
    p = counts / len(y)
    return np.sum(p * (1 - p))  # equal to 1 - sum(p**2), and 0 when there are no labels
    ### END SOLUTION


# %%
check("gini_impurity")

# %% [markdown]
# Test that description by experiment: draw 100,000 pairs of penguins from each island, and count
# how often their species differ.


# %%
@when_ready("gini_impurity")
def experiment() -> None:
    penguins = given.penguins
    for island in np.unique(penguins["island"]):
        residents = penguins["species"][penguins["island"] == island]
        first, second = np.random.default_rng(0).choice(residents, (2, 100_000))
        differ = np.mean(first != second)
        print(
            f"{island:10} your Gini {gini_impurity(residents):.3f}, pairs that differ {differ:.3f}"
        )


# %% [markdown]
# The formula and the experiment agree apart from chance. Dream is close to 0.5, the most that two
# species can reach.
#
# ## Entropy
#
# A label whose share is $p$ carries $-\log_2 p$ bits of surprise: none if it was certain, one bit
# if it was a coin toss, and more the rarer it is. Entropy is the average surprise of a node's rows.
#
# {{exercise entropy}}


# %%
def entropy(y: np.ndarray) -> float:
    """The entropy of the labels, in bits."""
    ### BEGIN SOLUTION
    _, counts = np.unique(y, return_counts=True)
    p = counts / len(y)
    return np.sum(p * np.log2(1 / p))
    ### END SOLUTION


# %%
check("entropy")

# %% [markdown]
# Draw all three of your measures, for a node of 100 rows with anything from 0 to 100 positives.


# %%
@when_ready("error_rate", "gini_impurity", "entropy", "matplotlib")
def experiment() -> None:
    import matplotlib.pyplot as plt

    mixtures = [(np.arange(100) < positives).astype(int) for positives in range(101)]
    _, ax = plt.subplots(figsize=(6, 3.6), layout="constrained")
    for measure, line in [(entropy, "-"), (gini_impurity, "--"), (error_rate, ":")]:
        ax.plot([measure(mixture) for mixture in mixtures], line, label=measure.__name__)
    ax.set(xlabel="Positives among 100 rows", ylabel="Impurity")
    ax.legend()
    plt.show()


# %% [markdown]
# All three are 0 at the ends and highest in the middle. The heights do not matter, since we only
# ever compare a measure with itself. The shapes do: two of the curves bend everywhere, while the
# error rate is made of straight lines.
#
# ## Weighted impurity and gain
#
# A split makes several children, and we need one number for them all. A pure child with one row
# means little, so each child counts in proportion to its rows.
#
# {{exercise weighted_impurity}}


# %%
def weighted_impurity(sizes: np.ndarray, impurities: np.ndarray) -> float:
    """The children's impurities, each weighted by its share of the rows."""
    ### BEGIN SOLUTION
    return np.sum(sizes / sizes.sum() * impurities)
    ### END SOLUTION


# %%
check("weighted_impurity")

# %% [markdown]
# A split's gain is the parent's impurity minus this weighted impurity. Try every split of the
# survey by age, and plot the gain under each of your measures.


# %%
@when_ready("error_rate", "gini_impurity", "entropy", "weighted_impurity", "matplotlib")
def experiment() -> None:
    import matplotlib.pyplot as plt

    adult, earns_more = given.adult, given.earns_more
    ages = np.unique(adult["age"])[:-1]
    halves = [(earns_more[adult["age"] <= age], earns_more[adult["age"] > age]) for age in ages]
    _, ax = plt.subplots(figsize=(6, 3.6), layout="constrained")
    for measure, line in [(entropy, "-"), (gini_impurity, "--"), (error_rate, ":")]:
        remaining = [
            weighted_impurity(
                np.array([len(young), len(old)]), np.array([measure(young), measure(old)])
            )
            for young, old in halves
        ]
        ax.plot(ages, measure(earns_more) - np.array(remaining), line, label=measure.__name__)
    ax.set(xlabel="Split at this age", ylabel="Gain")
    ax.legend()
    plt.show()
    print(f"High earners up to age 29: {earns_more[adult['age'] <= 29].mean():.0%}")
    print(f"High earners over age 29:  {earns_more[adult['age'] > 29].mean():.0%}")


# %% [markdown]
# Entropy and Gini both find a clear best cut in the late twenties, and the shares show that it is a
# real one. The error rate gains nothing at any age. High earners are a minority on both sides of
# every cut, so both children predict the same label and together make the parent's mistakes.
#
# ## Information gain
#
# A categorical feature needs no threshold: it can have a child for each of its values. The fall in
# entropy is then called information gain: how many bits the feature tells you about the label.
#
# {{exercise information_gain}}


# %%
def information_gain(x: np.ndarray, y: np.ndarray) -> float:
    """The fall in the entropy of y when each value of x gets a child."""
    ### BEGIN SOLUTION
    values, sizes = np.unique(x, return_counts=True)
    impurities = np.array([entropy(y[x == value]) for value in values])
    return entropy(y) - weighted_impurity(sizes, impurities)
    ### END SOLUTION


# %%
check("information_gain")

# %% [markdown]
# Rank some of the penguins' features, with one useless one: a tag with a different random number
# for each bird. The last column divides the gain by the entropy of the feature itself, which is
# C4.5's gain ratio. scikit-learn has the gain under the name of mutual information, in natural
# logarithms.


# %%
@when_ready("entropy", "information_gain", "sklearn")
def experiment() -> None:
    from sklearn.metrics import mutual_info_score

    penguins = given.penguins
    candidates = {
        "island": penguins["island"],
        "long flippers": np.where(penguins["flipper_length_mm"] > 206, "yes", "no"),
        "sex": penguins["sex"],
        "tag": np.random.default_rng(0).permutation(len(penguins["sex"])),
    }
    print(f"{'':14}{'your gain':>10}{'scikit-learn':>14}{'gain ratio':>12}")
    for title, cells in candidates.items():
        yours = information_gain(cells, penguins["species"])
        theirs = mutual_info_score(cells.astype(str), penguins["species"]) / np.log(2)
        print(f"{title:14}{yours:10.4f}{theirs:14.4f}{yours / entropy(cells):12.4f}")


# %% [markdown]
# Sex says almost nothing about species, as it should. But the tag beats everything: each of its
# children holds one penguin and is pure, though it could not help with a single new bird. Gain
# favours features with many values. The gain ratio charges for them, and puts the flippers first.
#
# ## Variance reduction
#
# A regression leaf predicts its mean, and its mean squared error is then the variance of its
# targets. So variance serves as the impurity of numbers, and the rest of the method is unchanged.
#
# {{exercise variance_reduction}}


# %%
def variance_reduction(y: np.ndarray, goes_left: np.ndarray) -> float:
    """The fall in the variance of y when the rows marked in goes_left go left."""
    ### BEGIN SOLUTION
    children = [y[side] for side in (goes_left, ~goes_left) if side.any()]
    return y.var() - sum(len(child) / len(y) * child.var() for child in children)
    ### END SOLUTION


# %%
check("variance_reduction")

# %% [markdown]
# Where should the day be cut, to predict bicycle hires? Let the gain choose.


# %%
@when_ready("variance_reduction", "matplotlib", "sklearn")
def experiment() -> None:
    import matplotlib.pyplot as plt
    from sklearn.tree import DecisionTreeRegressor

    bikes = load("bikeshare")
    hours, hires = bikes["hour"], bikes["bikers"]
    cuts = np.arange(23) + 0.5
    falls = [variance_reduction(hires, hours <= cut) for cut in cuts]

    _, ax = plt.subplots(figsize=(6, 3.2), layout="constrained")
    ax.plot(cuts, falls, "o-")
    ax.set(xlabel="Split at this hour", ylabel="Fall in the variance of hires")
    plt.show()
    stump = DecisionTreeRegressor(max_depth=1).fit(hours[:, None], hires)
    print(f"Your best cut: {cuts[np.argmax(falls)]}. scikit-learn's: {stump.tree_.threshold[0]}.")


# %% [markdown]
# The best cut separates the night from the day. Trying every threshold and keeping the best is all
# that scikit-learn did, and it is the subject of the next chapter.
#
# ## ID3
#
# You can now choose a question. ID3 asks the best one, divides the examples by their answers, and
# starts again on each group. It calls rows *examples* and features *attributes*, and because a node
# can have any number of children, its trees have a format of their own.
#
# {{exercise learn_decision_tree}}


# %%
def learn_decision_tree(
    examples: list[dict[str, str]], attributes: list[str], target_attr: str
) -> dict | str:
    """An ID3 tree: a label, or {attribute: {value: subtree}}."""
    ### BEGIN SOLUTION
    y = [example[target_attr] for example in examples]
    if len(set(y)) == 1 or not attributes:
        return max(sorted(set(y)), key=y.count)  # max keeps the first of equals

    def gain(attribute: str) -> float:
        return information_gain(np.array([example[attribute] for example in examples]), np.array(y))

    best = max(attributes, key=gain)
    rest = [attribute for attribute in attributes if attribute != best]
    branches = {}
    for value in sorted({example[best] for example in examples}):
        subset = [example for example in examples if example[best] == value]
        branches[value] = learn_decision_tree(subset, rest, target_attr)
    return {best: branches}
    ### END SOLUTION


# %%
check("learn_decision_tree")

# %% [markdown]
# ID3 needs categories, so we describe each penguin in words. Grow a tree on two thirds of the birds
# and test it on the rest. Then offer it the tag as well.


# %%
@when_ready("learn_decision_tree")
def experiment() -> None:
    penguins = given.penguins
    words = {
        "island": penguins["island"],
        "bill": np.where(penguins["bill_length_mm"] > 43, "long", "short"),
        "flippers": np.where(penguins["flipper_length_mm"] > 206, "long", "short"),
        "tag": np.arange(len(penguins["sex"])),
        "species": penguins["species"],
    }
    birds = [dict(zip(words, map(str, cells))) for cells in zip(*words.values())]
    held_out, training = birds[::3], birds[1::3] + birds[2::3]

    def id3_accuracy(id3_tree: dict, tested: list[dict]) -> float:
        """A bird that meets a node with no branch for its value counts as wrong."""
        right = 0
        for bird in tested:
            node = id3_tree
            while isinstance(node, dict):
                ((asked, below),) = node.items()
                node = below.get(bird[asked])
            right += node == bird["species"]
        return right / len(tested)

    honest = learn_decision_tree(training, ["island", "bill", "flippers"], "species")
    tagged = learn_decision_tree(training, ["island", "bill", "flippers", "tag"], "species")
    draw_tree(honest)
    for title, grown in [("Without the tag", honest), ("With the tag", tagged)]:
        scores = id3_accuracy(grown, training), id3_accuracy(grown, held_out)
        print(f"{title:16} training {scores[0]:.0%}, held out {scores[1]:.0%}")


# %% [markdown]
# Three coarse attributes are enough to name most of the held-out birds. With the tag, ID3 asks one
# question, is perfect on its training birds, and has no branch for any other. Gain is measured on
# training rows, and cannot tell a pattern from a list.
#
# ## Your score

# %%
summary("02_impurity")

# %% [markdown]
# ## A question to answer in words
#
# A node has 8 positives and 2 negatives. A split sends 5 positives left, and the other rows right.
# Work out its gain in error rate and in Gini impurity. Use the shapes of the two curves to explain
# the difference, and say why a tree should make this split though no prediction changes.

# %% [markdown]
# ### BEGIN SOLUTION
# The error rate is 0.2 before the split and 0.5 × 0 + 0.5 × 0.4 = 0.2 after it, so it gains
# nothing. Gini falls from 0.32 to 0.5 × 0 + 0.5 × 0.48 = 0.24, a gain of 0.08. The weighted
# impurity lies on the chord between the children's points on the curve. Both children have a
# majority of positives, so they are on the same straight piece of the error curve, and the chord
# coincides with it. The Gini curve is strictly concave, so the chord lies below it. The split
# finishes five rows and gathers the negatives in a smaller node, where one more split may give them
# a majority.
# ### END SOLUTION
