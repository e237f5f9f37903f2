from collections.abc import Callable
from functools import partial

import numpy as np
from treegrade.authoring import Case, Group, Mistake, Spec, no_choices
from treeref.functions.structure import tree_to_rules

from treecases.ch01_structure import trees
from treecases.ch01_structure.trees import LEANS_RIGHT, is_leaf, random_tree


def rules(
    tree: dict,
    left_sign: str = "<=",
    right_sign: str = ">",
    test: Callable = lambda feature, sign, threshold: (feature, sign, threshold),
    extend: Callable = lambda tests, test: [*tests, test],
    kept: Callable = lambda tests: tests,
    inner_rules: bool = False,
    rule: Callable = lambda tests, node: (tests, node["value"]),
    in_order: Callable = list,
    stops: Callable = is_leaf,
) -> list[tuple]:
    """A right answer, with a switch for each thing that people get wrong."""

    def below(node: dict, tests: list, depth: int) -> list[tuple]:
        found = [(depth, rule(kept(tests), node))] if inner_rules or stops(node) else []
        for side, sign in () if stops(node) else (("left", left_sign), ("right", right_sign)):
            longer = extend(tests, test(node["feature"], sign, node["threshold"]))
            found += below(node[side], longer, depth + 1)
        return found

    return [one for _, one in in_order(below(tree, [], 0)) if one]


def append(tests: list, test: tuple) -> list:
    tests.append(test)
    return tests


def without_needless(tests: list, test: tuple) -> list:
    return [*(earlier for earlier in tests if earlier[:2] != test[:2]), test]


def nothing_needless(rng: np.random.Generator) -> Case | None:
    tree = random_tree(rng, int(rng.integers(2, 7)))
    return Case(tree) if rules(tree) == rules(tree, extend=without_needless) else None


SPEC = Spec(
    reference=tree_to_rules,
    summary="Rewrite a tree as one rule for each leaf.",
    section="1.6 Regions and rules",
    contract="""
        `tree` is a nested dict. Return a list of pairs `(conditions, value)`, one for each leaf,
        from the leftmost leaf to the rightmost. `conditions` lists the tests on the way to that
        leaf, the root's first: `(feature, "<=", threshold)` for a left turn and
        `(feature, ">", threshold)` for a right turn. Keep every test, even one that a later test
        makes needless. A lone leaf gives one rule, whose list of conditions is empty.
        """,
    example=Case(
        LEANS_RIGHT,
        why="The second and third leaves both lie to the right of the root, so their rules begin "
        "with the same condition.",
    ),
    conventions=["The tree format"],
    hints=[
        "Suppose that you had the rules of the left subtree and of the right subtree. What does "
        "each of them lack to be a rule of the whole tree?",
        "Two rules must never share one list of conditions. Joining lists with `+` makes a new "
        "list, whereas `append` changes the one that a sibling is using too.",
        "For a leaf, return a list of one rule. Otherwise get the rules of each child, put this "
        "node's condition for that side at the front of every one, and return the left child's "
        "rules followed by the right child's.",
    ],
    groups=[
        Group(
            "core",
            3,
            "Each leaf gives one rule, in order from left to right, with the root's test first.",
            nothing_needless,
            [
                Case(tree)
                for tree in (
                    trees.STUMP,
                    LEANS_RIGHT,
                    trees.LEANS_LEFT,
                    trees.BALANCED,
                    trees.FINE_CUTS,
                    trees.EQUAL_LEAVES | {"threshold": 0.0},
                )
            ],
            count=6,
        ),
        Group(
            "extremes",
            1,
            "A lone leaf has one rule with no conditions. A long path keeps all of its tests.",
            lambda rng: Case(random_tree(rng, int(rng.choice([1, 5, 6])), chain=True)),
            [
                Case(trees.LONE_LEAF),
                Case(trees.ZIGZAG),
                Case(trees.tree_from((0, 1, [0], (0, 3, [1], [2])))),
            ],
            count=4,
        ),
    ],
    mistakes=[
        Mistake(
            "right-includes-equality",
            'Your right turns say ">=". A row that equals the threshold goes left, so it would '
            "satisfy two rules.",
            partial(rules, right_sign=">="),
        ),
        Mistake(
            "left-excludes-equality",
            'Your left turns say "<". A row that equals the threshold goes left, so it would '
            "satisfy no rule.",
            partial(rules, left_sign="<"),
        ),
        Mistake(
            "right-not-negated",
            "You record the node's test unchanged on both sides. Rows go right when they fail it.",
            partial(rules, right_sign="<="),
        ),
        Mistake(
            "signs-swapped",
            "Each side has the other's sign. The rows on the left are those up to the threshold.",
            partial(rules, left_sign=">", right_sign="<="),
        ),
        Mistake(
            "right-leaves-first",
            "Your rules are right, but run from the rightmost leaf to the leftmost. If you use a "
            "stack, put the right child on it first.",
            partial(rules, in_order=reversed),
        ),
        Mistake(
            "level-by-level",
            "Your rules come level by level, as a queue gives them. List the leaves from left to "
            "right, however deep each lies.",
            partial(rules, in_order=partial(sorted, key=lambda found: found[0])),
        ),
        Mistake(
            "value-then-conditions",
            "Each of your rules has its value first. The conditions must come first.",
            partial(rules, rule=lambda tests, node: (node["value"], tests)),
        ),
        Mistake(
            "leaf-for-value",
            "Each of your rules ends in the whole leaf. Give only its `value`.",
            partial(rules, rule=lambda tests, node: (tests, node)),
        ),
        Mistake(
            "sign-last",
            "Your conditions have the threshold before the sign. The sign must go in the middle.",
            partial(rules, test=lambda feature, sign, threshold: (feature, threshold, sign)),
        ),
        Mistake(
            "shared-list",
            "A test added for one leaf shows up in every other rule. Do they all hold the same "
            "list? Give each child a new list.",
            partial(rules, extend=append),
        ),
        Mistake(
            "tests-never-removed",
            "Tests from the left side are still in your list when you go down the right side. "
            "Give each child a new list, or take a test off again when you come back up.",
            partial(rules, extend=append, kept=list),
        ),
        Mistake(
            "last-test-only",
            "Each rule has only the test just above its leaf. It needs all those from the root.",
            partial(rules, extend=lambda tests, test: [test]),
        ),
        Mistake(
            "leaf-to-root",
            "Your conditions run from the leaf upwards. The root's test must come first.",
            partial(rules, extend=lambda tests, test: [test, *tests]),
        ),
        Mistake(
            "rules-for-inner-nodes",
            "You make a rule for every node. Inner nodes have a `value`, but only leaves predict.",
            partial(rules, inner_rules=True),
        ),
        Mistake(
            "drops-needless-tests",
            "You drop a test when a later one on the same feature is tighter. The rule means the "
            "same, but this exercise keeps every test on the path.",
            partial(rules, extend=without_needless),
        ),
        Mistake(
            "one-test-for-each-feature",
            "Your rules keep only the last test of each feature. Are the conditions in a dict, "
            "keyed by feature? Keep every test.",
            partial(rules, kept=lambda tests: list({test[0]: test for test in tests}.values())),
            paired=False,
        ),
        Mistake(
            "conditions-sorted",
            "Your conditions are sorted by feature. Leave them in the order of the path, the "
            "root's first.",
            partial(rules, kept=sorted),
            paired=False,
        ),
        Mistake(
            "level-by-level-from-the-right",
            "Your rules come level by level, each from right to left. Do you take nodes from the "
            "front of your stack? List the leaves from left to right, however deep each lies.",
            partial(rules, in_order=lambda found: sorted(found, key=lambda one: -one[0])[::-1]),
        ),
        Mistake(
            "no-rule-for-a-lone-leaf",
            "You return no rule for a lone leaf. It has one, whose list of conditions is empty.",
            partial(rules, rule=lambda tests, node: (tests, node["value"]) if tests else None),
        ),
        Mistake(
            "feature-0-is-a-leaf",
            "You stop at any node that tests feature 0. Do you test `feature` for truth, or for "
            "being above 0? Ask only whether the key is there.",
            partial(rules, stops=lambda node: not node.get("feature")),
            paired=False,
        ),
        trees.root_assumed_to_split(rules),
    ],
    fair=no_choices,
)
