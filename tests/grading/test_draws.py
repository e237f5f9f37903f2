"""The `draw` comparator catches bad draws, and all but never fails a good one."""

import array
from collections import deque

import numpy as np
import pytest
from scipy.stats import binom
from treecases.catalogue import specs
from treegrade.authoring.spec import Draws
from treegrade.authoring.verifying import result_of
from treegrade.course.catalogue import course
from treegrade.course.plain import Opaque
from treegrade.judging import draws

LOW, HIGH = np.array([-3.0, 2, 5, 10]), np.array([1.0, 2, 9, 30])
BOOTSTRAP = {"size": 6, "below": 6, "replace": True}
SUBSET = {"size": 2, "below": 5, "replace": False}
REALS = {"low": LOW.tolist(), "high": HIGH.tolist()}
CALLS = 500


def symptom(draw, law, calls=CALLS, seed=0):
    first, second = np.random.default_rng(seed), np.random.default_rng(seed)
    answer = [[draw(first) for _ in range(calls)], [draw(second) for _ in range(min(calls, 20))]]
    found = draws.flaws(answer, law)
    return found and found.symptom


def spread(shares):
    return LOW + shares * (HIGH - LOW)


def one_repeat(rng):
    return rng.permutation(6)[[0, 0, 1, 2, 3, 4]]


@pytest.mark.parametrize(
    ("law", "draw"),
    [
        (BOOTSTRAP, lambda rng: rng.integers(0, 6, 6)),
        (BOOTSTRAP, lambda rng: sorted(rng.choice(6, 6).tolist())),
        (BOOTSTRAP, lambda rng: np.floor(6 * rng.random(6)).astype(int)),
        (BOOTSTRAP, lambda rng: np.repeat(np.arange(6), rng.multinomial(6, [1 / 6] * 6))),
        (SUBSET, lambda rng: rng.choice(5, 2, replace=False)),
        (SUBSET, lambda rng: np.sort(rng.permutation(5)[:2])),
        (SUBSET, lambda rng: tuple(rng.random(5).argsort()[-2:])),
        (REALS, lambda rng: rng.uniform(LOW, HIGH)),
        (REALS, lambda rng: spread(1 - rng.random(4)).astype(np.float32)),
        ({"size": 1, "below": 1, "replace": True}, lambda rng: [0]),
        ({"size": 3, "below": 3, "replace": False}, lambda rng: [0, 1, 2]),
        ({"low": [0.1], "high": [0.1]}, lambda rng: [0.1]),
    ],
)
def test_right_draws_pass_whatever_their_stream(law, draw):
    assert symptom(draw, law) is None


@pytest.mark.parametrize(
    ("law", "draw", "expected"),
    [
        (BOOTSTRAP, lambda rng: rng.integers(0, 6), "wrong-length()"),
        (BOOTSTRAP, lambda rng: rng.integers(0, 6, 5), "wrong-length(5,)"),
        (BOOTSTRAP, lambda rng: np.unique(rng.integers(0, 6, 6)), "draws-vary-in-length"),
        (BOOTSTRAP, lambda rng: None, "not-numbers"),
        (BOOTSTRAP, lambda rng: rng.random(6) < 0.5, "not-numbers"),
        (BOOTSTRAP, lambda rng: np.random.default_rng().integers(0, 6, 6), "unseeded"),
        (BOOTSTRAP, lambda rng: np.random.default_rng(0).integers(0, 6, 6), "constant-draws"),
        (BOOTSTRAP, lambda rng: rng.uniform(0, 5, 6), "fractions"),
        (BOOTSTRAP, lambda rng: rng.integers(0, 7, 6), "out-of-range(0, 6)"),
        (BOOTSTRAP, lambda rng: rng.integers(-1, 5, 6), "out-of-range(-1, 4)"),
        (BOOTSTRAP, lambda rng: rng.integers(0, 5, 6), "never-drawn(5)"),
        (BOOTSTRAP, lambda rng: rng.permutation(6), "no-repeats"),
        (BOOTSTRAP, lambda rng: rng.uniform(0, 5, 6).round().astype(int), "uneven-draws"),
        (BOOTSTRAP, lambda rng: np.floor(6 * rng.random(6)), "float-for-integer"),
        (BOOTSTRAP, one_repeat, "wrong-variety"),
        (BOOTSTRAP, lambda rng: np.repeat(rng.integers(0, 6, 3), 2), "wrong-variety"),
        (SUBSET, lambda rng: rng.choice(5, 2), "repeats"),
        (SUBSET, lambda rng: rng.choice(4, 2), "repeats never-drawn(4)"),
        (SUBSET, lambda rng: 1.0 + rng.permutation(5)[:2], "float-for-integer out-of-range(1, 5)"),
        (BOOTSTRAP, lambda rng: np.random.default_rng().permutation(6), "unseeded no-repeats"),
        (SUBSET, lambda rng: [0, 1], "constant-draws"),
        (SUBSET, lambda rng: rng.permutation(2), "never-drawn(2)"),
        (SUBSET, lambda rng: [0, rng.integers(1, 5)], "uneven-draws"),
        (SUBSET, lambda rng: (rng.integers(5) + np.arange(2)) % 5, "dependent-draws"),
        (REALS, lambda rng: np.full(4, np.nan), "not-numbers"),
        (REALS, lambda rng: LOW + HIGH * rng.random(4), "out-of-range([], [1, 2, 3])"),
        (REALS, lambda rng: spread(0.5), "constant-draws"),
        (REALS, lambda rng: spread(rng.random(4)).round(2), "few-values"),
        (REALS, lambda rng: spread(rng.triangular(0, 0.5, 1, 4)), "uneven-draws"),
        (REALS, lambda rng: spread(0.9 * rng.random(4)), "uneven-draws"),
        (REALS, lambda rng: spread(rng.random()), "dependent-draws"),
    ],
)
def test_bad_draws_are_caught_for_what_they_are(law, draw, expected):
    assert [symptom(draw, law, seed=seed) for seed in range(2)] == [expected] * 2


@pytest.mark.parametrize("answer", [None, Opaque("too large"), [], [[], []], [3, 4], [[[0, 1]], 5]])
def test_an_unreadable_answer_is_a_flaw(answer):
    assert draws.flaws(answer, SUBSET)


@pytest.mark.parametrize("trials", [1, 20, 200, 500, 6000])
@pytest.mark.parametrize("chance", [1e-3, 1 / 16, 0.25, 0.632, 0.99])
def test_the_bound_holds_against_the_exact_binomial(trials, chance):
    counts = np.arange(trials + 1)
    mass = binom.pmf(counts, trials, chance)
    possible = counts[mass > 1e-30]
    rejected = [k for k in possible if draws._improbable(k / trials, chance, trials)]
    assert mass[rejected].sum() + trials * 1e-30 <= draws.FALSE_ALARM / draws._TESTS


def fair_draws(law, calls, rng):
    if "low" in law:
        return rng.uniform(law["low"], law["high"], (calls, len(law["low"])))
    if law["replace"]:
        return rng.integers(0, law["below"], (calls, law["size"]))
    return rng.random((calls, law["below"])).argsort(axis=1)[:, : law["size"]]


LAWS = [
    BOOTSTRAP,
    SUBSET,
    REALS,
    {"size": 2, "below": 2, "replace": True},
    # Here a fair run often holds no repeat, or misses a value.
    {"size": 2, "below": 60, "replace": True},
    {"size": 1, "below": 30, "replace": False},
]


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("calls", [2, 80])
def test_a_case_keeps_to_a_rate_large_enough_to_measure(law, calls, monkeypatch):
    monkeypatch.setattr(draws, "FALSE_ALARM", 0.1)
    rng = np.random.default_rng(0)
    runs = (fair_draws(law, calls, rng) for _ in range(200))
    assert sum(draws.flaws([run, run[:2]], law) is not None for run in runs) <= 20


@pytest.mark.parametrize("law", [law for law in LAWS if law.get("below", 0) < 10])
def test_the_chances_that_are_tested_for_are_the_true_ones(law):
    """So many calls that a chance which is out by 0.01 would be rejected."""
    run = fair_draws(law, 100_000, np.random.default_rng(0))
    assert draws.flaws([run, run[:2]], law) is None


@pytest.mark.parametrize("law", [{"size": 2, "below": 5, "replace": True}, SUBSET, REALS])
def test_no_law_has_more_tests_than_share_the_rate(law, monkeypatch):
    """A single call is constant, holds no repeat and misses a value, so every test is reached."""
    chances = []
    monkeypatch.setattr(draws, "_rare", chances.append)
    run = np.array([law.get("low", [0, 1])])
    assert draws.flaws([run, run], law) is None
    assert 5 <= len(chances) <= draws._TESTS


def test_a_whole_exercise_fails_a_right_answer_under_once_in_a_million():
    cases = [
        # The seeded cases are there twice: in public and in private.
        sum(len(g.cases) + 2 * max(g.count, 2) for g in spec.groups if isinstance(g.compare, Draws))
        for assignment in course().assignments
        for spec in specs(assignment)
    ]
    assert 0 < max(cases) * draws.FALSE_ALARM < 1e-6


@pytest.mark.parametrize("make", [np.array, list, deque, lambda items: array.array("q", items)])
def test_an_answer_may_fill_and_return_one_buffer_at_every_call(make):
    buffers = {}

    def sample_features(n_features, max_features, rng):
        buffer = buffers.setdefault(max_features, make(range(max_features)))
        for i, feature in enumerate(rng.permutation(n_features)[:max_features]):
            buffer[i] = feature
        return buffer

    assert result_of(course().exercise("sample_features"), sample_features).lost == []
