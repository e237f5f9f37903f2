"""Grades one piece of work against one assignment. Every front end comes through `grade`.

The cells run from top to bottom as in Jupyter, and an exercise gets the better of its score at its
own `check` and at the end.
"""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Protocol

from treegrade.course.assignment import Assignment
from treegrade.course.exercise import Exercise
from treegrade.execution import growth
from treegrade.execution.outcome import Batch
from treegrade.judging.feedback import explain
from treegrade.judging.result import ExerciseResult, GroupScore, Result
from treegrade.judging.verdict import Verdict, judge, lost_groups

GRACE = 0.1
"""The share of the time limit that a group gets once an earlier one has used all of it."""
_VOIDS_THE_EXERCISE = ("borrowed", "unlisted", "unloadable")


class Runner(Protocol):
    def run(self, name: str, calls: list[dict], seconds: float, private: bool = False) -> Batch: ...


class Work(Protocol):
    """A live kernel, or a saved file."""

    notes: list[str]

    def at_end(self, exercises: list[str], /) -> AbstractContextManager[Runner]: ...

    def at_checks(
        self, exercises: list[str], wanted: Collection[str], /
    ) -> Iterator[tuple[str, Runner]]: ...


def grade(assignment: Assignment, work: Work, only: Collection[str] | None = None) -> Result:
    names = [name for name in assignment.names if only is None or name in only]
    with work.at_end(assignment.names) as runner:
        sitting = _Sitting(assignment, runner)
        best = {name: sitting.attempt_with_helper(name) for name in names}
        # Every public case comes first: code that has seen a private input is never quoted again.
        for attempt in best.values():
            attempt.run(runner, private=True)
    _improve_at_checks(assignment, work, best)
    return _result(assignment, [one.result(assignment.name) for one in best.values()], work.notes)


def not_handed_in(assignment: Assignment) -> Result:
    advice = [f"No file holds {assignment.name}."]
    results = [
        ExerciseResult(one.name, assignment.name, "missing", _scores(one, ()), advice=advice)
        for one in assignment.exercises
    ]
    return _result(assignment, results, [])


def _improve_at_checks(assignment: Assignment, work: Work, best: dict[str, "_Attempt"]) -> None:
    """Only what fell short at the end is tried where it was checked, in fresh runs of the file."""
    short = [name for name, attempt in best.items() if attempt.failed]
    promising = {}
    for stop, (name, runner) in enumerate(work.at_checks(assignment.names, short)):
        sitting = _Sitting(assignment, runner)
        if sitting.attempt(name).merit > best[name].merit:
            promising[stop] = sitting.attempt_with_helper(name)
    if promising and assignment.seed_fingerprint:
        tried = {}
        for stop, (name, runner) in enumerate(work.at_checks(assignment.names, short)):
            if stop in promising and promising[stop].exercise.name == name:
                tried[stop] = promising[stop].run(runner, private=True)
        promising = tried
    for attempt in promising.values():
        name = attempt.exercise.name
        best[name] = max(best[name], attempt, key=lambda one: one.merit)


@dataclass
class _Attempt:
    exercise: Exercise
    verdicts: list[Verdict] = field(default_factory=list)
    uses: set[str] = field(default_factory=set)
    cut_short: set[str] = field(default_factory=set)
    helper: str | None = None

    def run(self, runner: Runner, private: bool) -> "_Attempt":
        for group in self.exercise.groups:
            cases = [case for case in group.cases if case.private == private]
            if not cases or group.name in self.cut_short:
                continue
            calls = [case.call for case in cases]
            batch = runner.run(self.exercise.name, calls, self._seconds(calls), private)
            self.uses.update(batch.uses)
            self.verdicts += [judge(group, *pair) for pair in zip(cases, batch.outcomes)]
            if batch.outcomes[-1].kind in _VOIDS_THE_EXERCISE:
                self.cut_short.update(one.name for one in self.exercise.groups)
            elif batch.outcomes[-1].ends_batch:
                self.cut_short.add(group.name)
        return self

    def _seconds(self, calls: list[dict]) -> float:
        limit = growth.SECONDS if any("every" in call for call in calls) else self.exercise.seconds
        has_timed_out = any(verdict.outcome.kind == "timeout" for verdict in self.verdicts)
        return GRACE * limit if has_timed_out else limit

    @property
    def passed_groups(self) -> set[str]:
        lost = self.cut_short | lost_groups(self.verdicts)
        return {group.name for group in self.exercise.groups} - lost

    @property
    def failed(self) -> bool:
        return len(self.passed_groups) < len(self.exercise.groups)

    @property
    def merit(self) -> tuple[float, int]:
        """Its points, and then its groups, since a group may be worth nothing."""
        passed = self.passed_groups
        return sum(group.score for group in _scores(self.exercise, passed)), len(passed)

    def result(self, assignment: str) -> ExerciseResult:
        scores = _scores(self.exercise, self.passed_groups)
        return explain(self.exercise, assignment, self.verdicts, scores, self.helper)


class _Sitting:
    """The attempts on the public cases at one point in the work."""

    def __init__(self, assignment: Assignment, runner: Runner) -> None:
        self._assignment, self._runner = assignment, runner
        self._attempts: dict[str, _Attempt] = {}

    def attempt_with_helper(self, name: str) -> _Attempt:
        """If it fails, it also finds the first exercise that it calls and that fails too."""
        attempt = self.attempt(name)
        helpers = (one for one in self._assignment.names if one in attempt.uses and one != name)
        if attempt.failed:
            attempt.helper = next((one for one in helpers if self.attempt(one).failed), None)
        return attempt

    def attempt(self, name: str) -> _Attempt:
        if name not in self._attempts:
            self._attempts[name] = _Attempt(self._assignment[name]).run(self._runner, private=False)
        return self._attempts[name]


def _scores(exercise: Exercise, passed: Collection[str]) -> list[GroupScore]:
    return [GroupScore(group.name, group.name in passed, group.points) for group in exercise.groups]


def _result(assignment: Assignment, results: list[ExerciseResult], notes: list[str]) -> Result:
    editions = {assignment.name: assignment.edition}
    return Result(results, list(notes), "", editions, assignment.seed_fingerprint)
