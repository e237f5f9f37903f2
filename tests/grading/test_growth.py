"""The speed group judges how time grows, and not how long it is."""

import itertools
import random

import pytest
from grading.scans import ANSWERS
from treegrade.execution import growth
from treegrade.frontends.notebook import grade_in_kernel


@pytest.mark.parametrize("style", ANSWERS)
def test_scans_pass_and_quadratic_searches_lose_the_speed_group(style):
    result = grade_in_kernel({"gini_scores": ANSWERS[style]}, "gini_scores")
    assert result.lost == ([] if style.startswith("linear") else ["speed"]), result.advice


@pytest.mark.parametrize("slowness", [0.1, 1, 30])
@pytest.mark.parametrize("step", [1e-7, 0.016], ids=["fine clock", "Windows clock"])
@pytest.mark.parametrize(
    ("per_row", "per_pair", "is_quadratic"),
    [(1e-4, 0, False), (1e-7, 0, False), (5e-6, 3e-10, True)],
)
def test_on_any_machine_under_any_load(
    monkeypatch, slowness, step, per_row, per_pair, is_quadratic
):
    """On a made-up clock, where load makes each call take up to twice as long."""
    rng, now = random.Random(0), [0.0]

    def prepare(rows):
        seconds = slowness * rng.uniform(1, 2) * (rows * per_row + rows**2 * per_pair)
        return lambda: now.append(now.pop() + seconds)

    monkeypatch.setattr(growth, "_clock", lambda: now[0] // step * step)
    monkeypatch.setattr(growth, "_clock_step", lambda: step)
    monkeypatch.setattr(growth, "_one_pass", lambda rows: slowness * rows * 3e-11)
    verdicts = [
        bool(growth.too_slow(prepare, 32_000)) for _ in range(10 if per_row < 1e-6 else 100)
    ]
    assert set(verdicts) == {is_quadratic}


@pytest.mark.parametrize("busy_calls", range(12))
def test_a_busy_spell_that_ends_does_not_hide_a_gentle_rise(monkeypatch, busy_calls):
    """A browser has only a wall clock, on which another program can triple the time."""
    now, calls = [0.0], itertools.count()

    def prepare(rows):
        seconds = (3 if next(calls) < busy_calls else 1) * (rows * 2e-5 + rows**2 * 6e-10)
        return lambda: now.append(now.pop() + seconds)

    monkeypatch.setattr(growth, "_clock", lambda: now[0])
    monkeypatch.setattr(growth, "_clock_step", lambda: 1e-4)
    monkeypatch.setattr(growth, "_one_pass", lambda rows: rows * 6e-11)
    assert growth.too_slow(prepare, 32_000)


@pytest.mark.parametrize("spell", [0.2, 1, 4])
@pytest.mark.parametrize("per_pair", [0, 4.3e-10], ids=["linear", "quadratic"])
def test_in_a_browser_beside_programs_that_come_and_go(monkeypatch, spell, per_pair):
    """The costs are those of `quadratic__flags` under Pyodide."""
    rng, now = random.Random(0), 0.0
    spells = ((rng.expovariate(1 / spell), rng.choice([1, 2, 3])) for _ in itertools.count())
    left, slowness = next(spells)

    def work(seconds):
        nonlocal now, left, slowness
        while seconds * slowness > left:
            now, seconds = now + left, seconds - left / slowness
            left, slowness = next(spells)
        now, left = now + seconds * slowness, left - seconds * slowness

    def prepare(rows):
        return lambda: work(rows * 1.45e-5 + rows**2 * per_pair)

    monkeypatch.setattr(growth, "_ENOUGH_MULTIPLE", 2)
    monkeypatch.setattr(growth, "_clock", lambda: now)
    monkeypatch.setattr(growth, "_clock_step", lambda: 1e-4)
    monkeypatch.setattr(growth, "_one_pass", lambda rows: rows * 1.1e-10)
    assert {bool(growth.too_slow(prepare, 32_000)) for _ in range(100)} == {bool(per_pair)}
