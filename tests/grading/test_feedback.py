"""What a learner is told, and what is accepted."""

import dataclasses
import re
import signal

import numpy as np
import pytest
import treeref
from grading.samples import GINI, in_kernel
from treegrade.authoring.sources import course_source
from treegrade.authoring.verifying import result_of
from treegrade.course.catalogue import course
from treegrade.course.exercise import Case
from treegrade.course.inputs import restore, store
from treegrade.course.plain import Between, decode, encode
from treegrade.errors import CannotGrade
from treegrade.execution import deadline
from treegrade.execution.calls import LiveRunner
from treegrade.frontends.notebook import check, hint
from treegrade.judging.compare import Comparator
from treegrade.report.html import exercise_html
from treegrade.report.text import exercise_text
from treegrade.report.tree_picture import binary_boxes

SPLIT = """
import numpy as np

def find_best_split(X, y):
    gini = lambda y: len(y) * y.mean() * (1 - y.mean()) if len(y) else 0
    found = [
        (gini(y[x <= t]) + gini(y[x > t]), j, t)
        for j, x in enumerate(X.T)
        for u in [np.unique(x)]
        for t in {}
    ]
    return {}
"""
MIDPOINTS = SPLIT.format("(u[1:] + u[:-1]) / 2", "min(found)[1:] if found else None")
LEAF = {"value": 1, "n": 2, "impurity": 0.0}


def differs(yours, expected, kind="value"):
    return Comparator(kind).difference(decode(encode(yours)), expected)


def test_the_midpoint_mistake_is_named_and_drawn():
    result = in_kernel(MIDPOINTS, "find_best_split")
    text = " ".join(exercise_text(result).split())
    assert text.startswith("✗ find_best_split 3/5 thresholds [midpoint-threshold]")
    assert (
        "X = [[2.5], [3.5], [1.0], [4.0]] y = [0, 1, 0, 1] yours (0, 3.0) expected (0, 2.5)" in text
    )
    assert '"Where to cut".' in text
    assert "<svg" in exercise_html(result)


def test_a_drawing_gives_the_whole_range_of_thresholds_that_would_do():
    source = "def grow_classification_tree(X, y, *_): return dict(value=0, n=len(y), impurity=0)"
    page = exercise_html(in_kernel(source, "grow_classification_tree"))
    assert re.search(r"≤ any of \[[-\d.]+, [-\d.]+\)<", page)


def test_a_partial_likeness_is_not_diagnosed():
    sometimes = SPLIT.format("((u[1:] + u[:-1]) / 2 if len(y) == 4 else u)", "min(found)[1:]")
    result = in_kernel(sometimes, "find_best_split")
    assert result.lost
    assert "midpoint-threshold" not in result.mistakes


def test_print_for_return():
    result = in_kernel(SPLIT.format("u", "print(min(found)[1:])"), "find_best_split")
    assert "prints its result but returns None" in exercise_text(result)


def test_a_traceback_holds_only_the_learners_lines():
    trace = in_kernel(GINI.format("np.zeros(2)[np.argmax([])]")).evidence.trace
    assert "line 5, in gini_impurity" in trace
    assert "treegrade" not in trace
    assert "numpy" not in trace


def test_a_broken_helper_is_pointed_to():
    source = "def entropy(y):\n    return 1\ndef gini_impurity(y):\n    return entropy(y)"
    assert "Fix `entropy` first" in exercise_text(in_kernel(source))


@pytest.mark.parametrize(
    "source",
    [
        "import treeref\ndef gini_impurity(y):\n    return treeref.gini_impurity(y)",
        "from treeref import gini_impurity",
        "from treeref import gini_impurity as g\ngini_impurity = lambda y, f=g: f(y)",
        "import treeref as t\ndef gini_impurity(y):\n  try: t.entropy(y)\n  except Exception: pass",
        "import importlib as i\ngini_impurity = lambda y: i.import_module('treeref').entropy(y)",
    ],
)
def test_borrowing_fails_in_the_kernel_too(source):
    result = in_kernel(source)
    assert (result.score, result.flag) == (0, "borrowed")


def test_a_library_in_another_cell_is_fine():
    assert in_kernel("import treeref as unique\n" + GINI.format("pass")).status == "passed"


LOOP = "def f():\n    while True:\n        pass"
STUBBORN = """
def f():
    while True:
        try:
            sum(range(10**5))
        except:
            continue
"""


@pytest.mark.parametrize(("source", "signals"), [(LOOP, True), (STUBBORN, True), (LOOP, False)])
def test_an_endless_loop_is_stopped(source, signals, monkeypatch):
    if not signals:
        monkeypatch.delattr(deadline.signal, "setitimer", raising=False)
    elif not hasattr(signal, "setitimer"):
        pytest.skip("there are no timer signals here")
    namespace = {}
    exec(source, namespace)
    assert LiveRunner(namespace).run("f", [{"args": []}], 0.05).outcomes[0].kind == "timeout"


def test_a_function_that_once_looped_gets_time_in_step_with_its_earlier_calls():
    namespace = {}
    source = "def f(seconds):\n    end = clock() + seconds\n    while clock() < end: pass"
    exec(f"from time import process_time as clock\n{source}", namespace)
    runner = LiveRunner(namespace)
    assert runner.run("f", [{"args": [1e9]}], 0.1).outcomes[0].kind == "timeout"
    calls = [{"args": [seconds]} for seconds in (*[0.02] * 8, 0.3, 1e9)]
    assert [one.kind for one in runner.run("f", calls, 9).outcomes] == [*["value"] * 9, "timeout"]


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="there are no timer signals here")
def test_a_loop_in_an_imported_module_is_stopped():
    module = {}
    exec(LOOP, module)
    batch = LiveRunner({"f": module["f"]}).run("f", [{"args": []}], 0.05)
    assert batch.outcomes[0].kind == "timeout"


def test_an_interrupt_passes_through_and_leaves_checking_usable(capsys):
    namespace = {"check": check}
    with pytest.raises(KeyboardInterrupt):
        exec(GINI.format("raise KeyboardInterrupt") + "check('gini_impurity')", namespace)
    exec(GINI.format("pass") + "check(gini_impurity)", namespace)
    assert capsys.readouterr().out.startswith("✓ gini_impurity")


def test_hints_grow_and_names_are_suggested(capsys):
    for _ in range(4):
        hint("find_best_split")
    assert [line[:6] for line in capsys.readouterr().out.splitlines()] == [
        "Hint 1",
        "Hint 2",
        "Hint 3",
        "Hint 3",
    ]
    with pytest.raises(CannotGrade, match="Did you mean 'find_best_split'"):
        check("find_best_spilt")


@pytest.mark.parametrize(
    ("yours", "expected"),
    [
        ([np.int32(0), np.float32(2.5)], (0, 2.5)),
        (np.array([0, 1.0]), (0, 1.0)),
        (0.1 + 0.2, 0.3),
        (-0.0, 0),
        (np.array(3), 3.0),
        (np.str_("a"), "a"),
        (iter([2, 1]), {1, 2}),
        (np.arange(1000), list(range(1000))),
    ],
)
def test_forms_of_a_right_value(yours, expected):
    assert differs(yours, expected) is None


@pytest.mark.parametrize(
    ("yours", "expected"),
    [
        ("1", 1),
        (None, 0),
        (0, None),
        ([1], 1),
        ([[1], [2]], [1, 2]),
        (np.nan, 0.0),
        (0.3333, 1 / 3),
        ([1, 1], {1}),
    ],
)
def test_wrong_values(yours, expected):
    assert differs(yours, expected)


def test_a_set_of_indices_holds_integers():
    assert Comparator(integers=True).difference(np.array([2, 1]), {1, 2}) is None
    assert Comparator(integers=True).difference(np.array([2.0, 1]), {1, 2})
    assert Comparator().difference(np.array([2.0, 1]), {1, 2}) is None


def on_private_cases(wrong, only_if=lambda y: True):
    """Feedback on a Gini impurity that is right on every public input."""
    exercise = course_source("gini_impurity").with_private_cases("a seed")
    public = [restore(case.call["args"])[0].tolist() for case in exercise.short_cases]

    def answer(y):
        is_wrong = y.tolist() not in public and only_if(y)
        return wrong(y) if is_wrong else treeref.gini_impurity(y)

    result = result_of(exercise, answer, trusted=True)
    assert (result.flag, result.evidence, result.mistakes) == ("private-only", None, [])
    return " ".join(exercise_text(result).split())


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (lambda y: -1.0, "recognise the public inputs"),
        (lambda y: round(treeref.gini_impurity(y), 3), "The answer is rounded."),
        (lambda y: y[100], "raises IndexError. An index is out of range."),
    ],
)
def test_a_private_failure_is_described(wrong, words):
    assert words in on_private_cases(wrong)


@pytest.mark.parametrize(
    "wrong",
    [
        lambda y: {}[f"k{len(y)}731"],
        lambda y: getattr(y, f"k{len(y)}731"),
        lambda y: 731 * treeref.gini_impurity(y),
        lambda y: print(731, y),
    ],
)
def test_a_private_failure_quotes_nothing(wrong):
    assert "731" not in on_private_cases(wrong)


def test_a_private_failure_says_what_its_inputs_share():
    longer = Case({"args": store([np.arange(99.0)])}, [], private=True)
    midpoints = course().exercise("midpoints")
    first, *rest = midpoints.groups
    groups = [dataclasses.replace(first, cases=[*first.cases, longer]), *rest]
    result = result_of(dataclasses.replace(midpoints, groups=groups), treeref.midpoints, True)
    assert "`x` is longer than in any case that passes" in result.advice[1]


def test_nodes_may_have_extra_keys_and_the_first_difference_is_located():
    tree = LEAF | {"feature": 0, "threshold": 1.5, "left": LEAF, "right": LEAF}
    roomy = LEAF | {"feature": None, "left": None, "right": None, "depth": 1}
    assert differs(tree | {"left": roomy}, tree, "tree") is None
    assert differs(tree | {"right": LEAF | {"n": 3}}, tree, "tree").steps == ("right", "n")
    assert differs(tree | {"right": tree}, tree, "tree").steps == ("right",)


def test_a_pack_survives_being_written():
    exercise = course().exercise("find_best_split")
    assert dataclasses.asdict(exercise.from_json(exercise.to_json())) == dataclasses.asdict(
        exercise
    )
    with pytest.raises(CannotGrade, match="newer"):
        exercise.from_json(exercise.to_json().replace('"version":2', '"version":3'))


@pytest.mark.parametrize("draw", [np.arange, lambda k: list(range(k))])
def test_the_first_few_draws_are_shown(draw):
    result = result_of(course().exercise("sample_features"), lambda d, k, rng: draw(k))
    assert result.evidence.yours == "[0, 1], [0, 1], [0, 1], ..."


def test_a_right_result_from_a_changed_argument_says_why_it_fails():
    def midpoints(x):
        x.sort()
        return treeref.midpoints(x)

    result = result_of(course().exercise("midpoints"), midpoints, trusted=True)
    assert "The result is right here, but an argument was changed" in exercise_text(result)


def test_a_range_between_neighbouring_floats_shows_both_ends():
    assert repr(Between(1.0, 1 + 2**-52)) == "any t with 1.0 <= t < 1.0000000000000002"
    assert repr(Between(1.0, 2.5)) == "any t with 1 <= t < 2.5"
    node = {"feature": 0, "threshold": Between(1.0, 1.00001), "left": {}, "right": {}}
    assert binary_boxes(node, None, 1).lines[0] == "x[0] ≤ any of [1.0, 1.00001)"
