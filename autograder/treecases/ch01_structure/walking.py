"""predict_row and decision_path: one row's way down a tree."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec, no_choices
from treeref.functions.structure import decision_path, predict_row

from treecases.ch01_structure import trees
from treecases.ch01_structure.trees import LEANS_LEFT, LEANS_RIGHT, LONE_LEAF, STUMP, is_leaf

SECTION = "1.4 Predicting a row"


def case(tree: dict, *x: float, why: str = "") -> Case:
    return Case(tree, np.array(x, dtype=float), why=why)


def off_the_thresholds(rng: np.random.Generator) -> Case:
    x = rng.integers(trees.LOW, trees.HIGH, trees.FEATURES) + 0.5
    return Case(trees.random_tree(rng, int(rng.integers(3, 8))), x)


def on_a_threshold(rng: np.random.Generator) -> Case:
    tree, x = off_the_thresholds(rng).args
    asked = [node for node, _ in walk(tree, x)]
    node = asked[rng.integers(len(asked))]
    x[node["feature"]] = node["threshold"]
    return Case(tree, x)


def any_depth(rng: np.random.Generator) -> Case | None:
    _, x = off_the_thresholds(rng).args
    if rng.random() < 0.3:
        return Case(trees.random_tree(rng, 1), x)
    tree = trees.random_tree(rng, 9, chain=True)
    return Case(tree, x) if len(walk(tree, x)) > 3 else None


def walk(
    tree: dict,
    x: np.ndarray,
    goes_left: Callable = operator.le,
    sides: tuple[str, str] = ("left", "right"),
    stops: Callable = is_leaf,
    from_the_root: tuple[str, ...] = (),
    column: Callable = int,
    most_turns: Callable = lambda x: None,
) -> list[tuple[dict, str]]:
    """The nodes that question x and its turn at each, with a switch for each common slip."""
    node, turns = tree, list[tuple[dict, str]]()
    while not stops(node) and len(turns) != most_turns(x):
        split = node | {key: tree[key] for key in from_the_root}
        side = sides[0] if goes_left(x[column(split["feature"])], split["threshold"]) else sides[1]
        turns.append((node, side))
        node = node[side]
    return turns


def value(
    tree: dict,
    x: np.ndarray,
    answer: Callable = operator.itemgetter("value"),
    returns_from_below: bool = True,
    from_parent: bool = False,
    **slips: Any,
) -> Any:
    turns = walk(tree, x, **slips)
    if turns and not returns_from_below:
        return None
    if turns and from_parent:
        return answer(turns[-1][0])
    return answer(turns[-1][0][turns[-1][1]] if turns else tree)


def path(
    tree: dict,
    x: np.ndarray,
    word: Callable = str,
    kept: slice = slice(None),
    ends_in_value: bool = False,
    listed: Callable = list,
    **slips: Any,
) -> list:
    turns = listed([word(side) for _, side in walk(tree, x, **slips)][kept])
    return [*turns, value(tree, x, **slips)] if ends_in_value else turns


def why(_: Any, tree: dict, x: np.ndarray) -> str:
    steps = [
        f"x[{node['feature']}] <= {node['threshold']:g} is {side == 'left'}, so go {side}"
        for node, side in walk(tree, x)
    ]
    return f"From the root: {'; '.join(steps)}." if steps else "The root is already a leaf."


def slips_in_the_walk(answer: Callable) -> list[Mistake]:
    return [
        trees.root_assumed_to_split(answer),
        Mistake(
            "strictly-less-goes-left",
            "You send a row right when it equals the threshold. It must go left.",
            partial(answer, goes_left=operator.lt),
        ),
        Mistake(
            "sides-swapped",
            "You turn the wrong way at every node. Values up to the threshold must go left, and "
            "larger ones right.",
            partial(answer, sides=("right", "left")),
        ),
        Mistake(
            "always-the-root-split",
            "You move down the tree but keep asking the root's question. Each node has its own "
            "feature and threshold.",
            partial(answer, from_the_root=("feature", "threshold")),
        ),
        Mistake(
            "always-the-root-threshold",
            "You compare with the root's threshold at every node. Each node has its own.",
            partial(answer, from_the_root=("threshold",)),
        ),
        Mistake(
            "always-the-root-feature",
            "You look at the same feature at every node, the root's. Each node names its own.",
            partial(answer, from_the_root=("feature",)),
        ),
        Mistake(
            "feature-0-is-a-leaf",
            "You stop at any node that tests feature 0. Do you test `feature` for truth, or for "
            "being above 0? Ask only whether the key is there.",
            partial(answer, stops=lambda node: not node.get("feature")),
        ),
        Mistake(
            "stops-at-the-root",
            "You answer as if the root were a leaf. Check your test for a leaf: every node has a "
            "`value`, and a leaf is a node with no `left`.",
            partial(answer, stops=lambda node: True),
        ),
        trees.threshold_0_is_a_leaf(answer),
        Mistake(
            "always-feature-0",
            "You compare `x[0]` with the threshold at every node. Each node names its own feature.",
            partial(answer, column=lambda feature: 0),
            paired=False,
        ),
        Mistake(
            "one-turn-for-each-feature",
            "You stop after as many questions as the row has features. A path can test a feature "
            "again, so go on until you reach a leaf.",
            partial(answer, most_turns=len),
            paired=False,
        ),
    ]


GROUPS = [
    Group(
        "core",
        2,
        "The row goes from the root to a leaf, and equals no threshold on the way.",
        off_the_thresholds,
        [
            case(STUMP, 3),
            case(STUMP, 1),
            case(LEANS_RIGHT, 3, 4),
            case(LEANS_RIGHT, 3, 6),
            case(LEANS_LEFT, 7, 2),
            case(trees.FINE_CUTS, -2.25, 0.0001),
            case(trees.EQUAL_LEAVES, 3),
        ],
    ),
    Group(
        "equality",
        1,
        "A row that equals the threshold goes left, and one that is over it by any amount goes "
        "right.",
        on_a_threshold,
        [
            case(STUMP, 2),
            case(LEANS_RIGHT, 3, 5),
            case(trees.tree_from((1, 0, [1], [0, 0])), 5, 0),
            case(trees.tree_from((0, 0, [2], [1, 1])), 0),
            case(trees.FINE_CUTS, -2.45, 1),
            case(
                STUMP,
                np.nextafter(2, 3),
                why="The row is over the threshold, if only just, so it goes right.",
            ),
        ],
        count=6,
    ),
    Group(
        "depths",
        1,
        "A tree may be a lone leaf, or many questions deep.",
        any_depth,
        [case(LONE_LEAF, 1), case(trees.tree_from([0.5]), 4, 2), case(trees.ZIGZAG, 5)],
        count=6,
    ),
]

PREDICT_ROW = Spec(
    reference=predict_row,
    summary="Follow one row down a tree, and return the value of its leaf.",
    section=SECTION,
    contract="""
        `tree` is a nested dict, and may be a lone leaf. `x` is one row: a 1-D float array with
        no missing values. At an inner node, the row goes left when `x[feature] <= threshold`,
        and right otherwise. Return the `value` of the leaf that it reaches.
        """,
    example=case(
        LEANS_RIGHT,
        3,
        4,
        why="`x[0]` is 3, which is over 2, so the row goes right. There `x[1]` is 4, which is at "
        "most 5, so it goes left, to a leaf whose value is 1.",
    ),
    conventions=["The tree format"],
    hints=[
        "Trace the example with a finger. At each node you need to know two things: whether to "
        "stop, and if not, which child is next.",
        "A leaf is a node without the key `left`. A child is a tree in its own right, so whatever "
        "you did at the root works there too.",
        "Keep a variable for the current node, starting at the root. While it is not a leaf, "
        "compare the row's entry for that node's feature with that node's threshold, and replace "
        "the node with one of its children. After the loop, return the node's value.",
    ],
    groups=GROUPS,
    mistakes=[
        *slips_in_the_walk(value),
        Mistake(
            "one-question-only",
            "You return the `value` of a child of the root. That child may be an inner node too: "
            "the answer must come from a leaf.",
            partial(value, most_turns=lambda x: 1),
        ),
        Mistake(
            "returns-the-leaf",
            "You find the right leaf, but return the whole dict. Return its `value`.",
            partial(value, answer=dict),
        ),
        Mistake(
            "recursion-not-returned",
            "Only a lone leaf gets an answer. If your function calls itself on a child, it must "
            "also return what that call gives back.",
            partial(value, returns_from_below=False),
        ),
        Mistake(
            "answers-from-the-parent",
            "You return the `value` of the last node that asked a question. Return that of the "
            "leaf below it.",
            partial(value, from_parent=True),
        ),
    ],
    fair=no_choices,
    why=why,
)

DECISION_PATH = Spec(
    reference=decision_path,
    summary="List the turns that take one row from the root to its leaf.",
    section=SECTION,
    contract="""
        The arguments are those of `predict_row`. Return a list with one string for each question
        that the row is asked, `"left"` or `"right"`, starting with the turn at the root. A lone
        leaf asks nothing, so its path is the empty list.
        """,
    example=case(
        LEANS_RIGHT,
        3,
        4,
        why="The row fails the root's test, `x[0] <= 2`, and passes the next, `x[1] <= 5`.",
    ),
    conventions=["The tree format"],
    hints=[
        "This is the walk of `predict_row`. What must you write down along the way?",
        "Start a new empty list in every call: a default argument such as `path=[]` is made only "
        "once, and keeps the turns of earlier calls. At each inner node, work out the side, add it "
        "to the list, and move to that child. The two strings are also the children's keys.",
    ],
    groups=GROUPS,
    mistakes=[
        *slips_in_the_walk(path),
        Mistake(
            "leaf-to-root",
            "Your turns are right, but listed from the leaf upwards. A node's own turn must come "
            "before those made below it.",
            partial(path, kept=slice(None, None, -1)),
        ),
        Mistake(
            "last-turn-missing",
            "Your path stops one short. The turn that leads into the leaf belongs to it too.",
            partial(path, kept=slice(-1)),
        ),
        Mistake(
            "last-turn-only",
            "Only the last turn survives. Is the list started again at each node?",
            partial(path, kept=slice(-1, None)),
        ),
        Mistake(
            "first-turn-only",
            "Your path has only the root's turn. Do you stop there, or drop the turns found below "
            "it? List every turn down to the leaf.",
            partial(path, kept=slice(1)),
        ),
        Mistake(
            "letters-for-turns",
            'You write the turns as "L" and "R". Spell them out, as "left" and "right".',
            partial(path, word=lambda side: side[0].upper()),
        ),
        Mistake(
            "booleans-for-turns",
            'You record whether each test was passed. Record "left" or "right".',
            partial(path, word=lambda side: side == "left"),
        ),
        Mistake(
            "value-in-path",
            "Your path ends with the leaf's value. It should hold only the turns.",
            partial(path, ends_in_value=True),
        ),
        Mistake(
            "words-swapped",
            "You visit the right nodes, but write each turn down as its opposite.",
            partial(path, word={"left": "right", "right": "left"}.get),
            paired=False,
        ),
        Mistake(
            "left-turns-only",
            "Your path has only the left turns. Record the turn whichever way the row goes.",
            partial(path, listed=lambda turns: [turn for turn in turns if turn == "left"]),
            paired=False,
        ),
        Mistake(
            "right-turns-only",
            "Your path has only the right turns. Record the turn whichever way the row goes.",
            partial(path, listed=lambda turns: [turn for turn in turns if turn == "right"]),
            paired=False,
        ),
        Mistake(
            "words-spelt-out",
            "Your list holds single letters. Do you use `+=` or `extend`, which take a string "
            "apart? Use `append`.",
            partial(path, listed=lambda turns: list("".join(turns))),
            paired=False,
        ),
    ],
    fair=no_choices,
    why=why,
)
