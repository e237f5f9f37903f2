"""Calls one function on a batch of inputs and records, as plain data, what came of each."""

import contextlib
import difflib
import io
import marshal
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from treegrade.course.catalogue import course
from treegrade.course.inputs import Scrambled, restore
from treegrade.course.plain import Plain, decode, encode, thinned
from treegrade.execution import growth
from treegrade.execution.deadline import Deadline, OutOfTime, run_learner_code
from treegrade.execution.libraries import (
    Borrowed,
    calls_restricted,
    imports_restricted,
    is_unlisted,
    unlisted_message,
)
from treegrade.execution.outcome import Batch, ends_batch
from treegrade.execution.reach import reach
from treegrade.execution.tracebacks import is_environmental, learner_trace

_PRINTED_KEPT = 400
_DRAWS_REPEATED = 20
_MISSPELT = 0.8


class _Printed(io.TextIOBase):
    """Keeps the beginning of what is written to it."""

    text = ""
    encoding = "utf-8"

    def write(self, text: str) -> int:
        self.text += text[: _PRINTED_KEPT - len(self.text)]
        return len(text)


@contextlib.contextmanager
def quietly() -> Iterator[_Printed]:
    printed: Any = _Printed()
    with (
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(printed),
        warnings.catch_warnings(action="ignore"),
    ):
        yield printed


def ended(kind: str, message: str = "", **facts: object) -> Plain:
    """A batch that stops before its first call."""
    return {"outcomes": [{"kind": kind, "message": message, **facts}], "uses": []}


def not_defined(name: str, namespace: dict[str, Any], advice: str) -> Plain:
    """`advice` is given unless a function there has nearly this name."""
    own = [one for one, value in namespace.items() if isinstance(value, FunctionType)]
    others = [one for one in own if one not in course().assignment_of]
    if close := difflib.get_close_matches(name, others, n=1, cutoff=_MISSPELT):
        advice = f"If `{close[0]}` is your answer, give it that name."
    return ended("missing", f"`{name}` is not defined. {advice}")


class LiveRunner:
    """Runs the functions of a live namespace, such as a notebook's.

    The library rules are lifted for `trusted` code, which is how a spec's own answers are tried.
    """

    def __init__(self, namespace: dict[str, Any], trusted: bool = False) -> None:
        self.namespace, self.trusted = namespace, trusted
        self.stuck: set[str] = set()
        self.on_tick: Callable[[], None] = lambda: None

    def run(self, name: str, calls: list[dict], seconds: float, private: bool = False) -> Batch:
        return Batch.from_plain(self.run_plain(name, calls, seconds), len(calls))

    def run_plain(self, name: str, calls: list[dict], seconds: float) -> Plain:
        if name not in self.namespace:
            return not_defined(name, self.namespace, "Run the cell that defines it.")
        function = self.namespace[name]
        if not callable(function):
            return ended(
                "unloadable",
                f"`{name}` is now a {type(function).__name__}, not a function: a variable has "
                "taken its name. Rename the variable and run the function's cell again.",
            )
        reached = reach(function, self.namespace)
        if not self.trusted and (unlisted := sorted(filter(is_unlisted, reached.modules))):
            return ended("unlisted", unlisted_message(unlisted[0]))
        is_timed = any("timed" in call for call in calls)
        deadline = Deadline(seconds, self.namespace, self.stuck, self.on_tick)
        outcomes = []
        # Watching for borrowed code would slow the timed calls, and the other groups show it.
        with quietly() as printed, self._library_rules(watch=not is_timed), deadline.running():
            for call in calls:
                printed.text = ""
                outcome = call_once(function, call, self.namespace)
                outcomes.append(outcome | {"printed": printed.text} if printed.text else outcome)
                if ends_batch(outcome["kind"], outcome.get("error", "")):
                    break
        return {"outcomes": outcomes, "uses": sorted(reached.names)}

    @contextlib.contextmanager
    def _library_rules(self, watch: bool) -> Iterator[None]:
        if self.trusted:
            yield
            return
        with imports_restricted() as are_loaded, calls_restricted(watch and are_loaded):
            yield


class LiveWork:
    """A live namespace as the work to grade. It has no earlier state to go back to."""

    def __init__(self, namespace: dict[str, Any], trusted: bool = False) -> None:
        self._runner = LiveRunner(namespace, trusted)
        self.notes: list[str] = []

    def at_end(self, _exercises: list[str]) -> contextlib.nullcontext[LiveRunner]:
        return contextlib.nullcontext(self._runner)

    def at_checks(self, *_: object) -> Iterator[tuple[str, LiveRunner]]:
        return iter(())


def call_once(function: Callable, call: dict, namespace: dict[str, Any]) -> dict[str, Plain]:
    # A timed call makes its own arguments, of several lengths.
    args = [] if "timed" in call else restore(call["args"])
    before = list(map(_contents, args))
    try:
        if "timed" in call:
            return run_learner_code(_timed_outcome, function, call)
        value = run_learner_code(_answer, function, args, call)
    except KeyboardInterrupt:
        raise
    except OutOfTime as error:
        return {"kind": "timeout", "trace": learner_trace(error, namespace, summary=False)}
    except Borrowed as borrowed:
        return {"kind": "borrowed", "message": str(borrowed)}
    except BaseException as error:
        return _failure(error, function, namespace)
    changed = [i for i, argument in enumerate(args) if _contents(argument) != before[i]]
    return {"kind": "value", "value": value, "changed": changed}


def _timed_outcome(function: Callable, call: dict) -> dict[str, Plain]:
    """Times the function on shorter and longer forms of the case, and keeps the case's answer."""
    recipes = restore(call["args"], make=False)
    rows = max(recipe.n for recipe in recipes if isinstance(recipe, Scrambled))
    answers = {}

    def answer(size: int, args: list) -> None:
        answers[size] = thinned(function(*args), call.get("every", 1))

    def prepare(size: int) -> Callable[[], None]:
        args = [
            replace(recipe, n=size).make() if isinstance(recipe, Scrambled) else restore(stored)
            for recipe, stored in zip(recipes, call["args"])
        ]
        return partial(answer, size, args)

    if finding := growth.too_slow(prepare, rows):
        return {"kind": "slow", "message": finding}
    if rows not in answers:
        prepare(rows)()
    return {"kind": "value", "value": encode(answers[rows])}


def _answer(function: Callable, args: list, call: dict) -> Plain:
    if "repeats" in call:
        draws = _draws(function, args, call["repeats"])
        return [draws, _draws(function, restore(call["args"]), _DRAWS_REPEATED)]
    if "probe" in call:
        return encode(function(*args), on_callable=lambda model: _probed(model, call["probe"]))
    return encode(thinned(function(*args), call.get("every", 1)))


def _draws(function: Callable, args: list, count: int) -> Plain:
    """As one array where they make one, since encoding thousands one by one is slow."""
    calls = (function(*args) for _ in range(count))
    # Each is kept at once, since a function may fill the same container again at its next call.
    draws = [one.copy() if type(one) is np.ndarray else decode(encode(one)) for one in calls]
    forms = {(one.shape, one.dtype) if type(one) is np.ndarray else None for one in draws}
    return encode(np.array(draws) if len(forms) == 1 and None not in forms else draws)


def _probed(model: Callable, probe: Plain) -> Any:
    """The second answer, after a call on other rows, so that a model that keeps state shows it."""
    first = restore(probe)
    model(first[::-1].copy() if isinstance(first, np.ndarray) and first.ndim == 2 else first)
    return model(restore(probe))


def _contents(argument: Any) -> object:
    """What is compared before and after a call, to see whether the call changed it."""
    if isinstance(argument, np.ndarray):
        return argument.shape, argument.tobytes()
    if not isinstance(argument, list | tuple | dict | set):
        return None
    # As bytes or text, since NaN equals nothing. Version 2 records values, and not identities.
    try:
        return marshal.dumps(argument, 2)
    except ValueError:
        return repr(encode(argument))


def _failure(error: BaseException, function: Callable, namespace: dict[str, Any]) -> dict:
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    in_own_body = last and last.tb_frame.f_code is getattr(function, "__code__", None)
    if isinstance(error, NotImplementedError) and in_own_body:
        message = "Not written yet: replace `raise NotImplementedError()` with your code."
        return {"kind": "missing", "message": message}
    outcome = {"kind": "error", "error": type(error).__name__}
    if isinstance(error, NameError) and error.name:
        outcome["undefined"] = error.name
        outcome["message"] = (
            f"`{error.name}` is not defined. Check its spelling, and that a cell defines it. In "
            "a running notebook, a name can linger after its cell is gone: restart and run all."
        )
    trace = learner_trace(error, namespace)
    return {**outcome, "trace": trace, "environmental": is_environmental(error)}
