"""Turns a spec and a seed into an exercise of a pack, and refuses one that would not be fair."""

import hashlib
import inspect
import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from treegrade.authoring import pairs, rounding
from treegrade.authoring.spec import Anything, Case, Draws, Group, Mistake, Spec, SpecError
from treegrade.course import exercise as pack
from treegrade.course.inputs import restore, store
from treegrade.course.plain import Plain, encode, thinned
from treegrade.course.values import show
from treegrade.execution.calls import call_once
from treegrade.execution.outcome import read_outcome
from treegrade.judging.verdict import ANYTHING, EVIDENCE_NEEDED, judge

_TRIES_PER_CASE = 300


def public_exercise(spec: Spec, noisy: Callable | None = None) -> pack.Exercise:
    """`noisy` is the reference with rounding errors added, to find the cases that they decide."""
    groups = [_GroupBuilder(spec, group, noisy).public() for group in spec.groups]
    for mistake in spec.mistakes:
        caught = sum(mistake.name in case.mistaken for group in groups for case in group.cases)
        if caught < EVIDENCE_NEEDED:
            raise SpecError(
                f"The mistake {mistake.name} of {spec.name} fails {caught} of the cases, and "
                f"needs to fail {EVIDENCE_NEEDED} to be named. Add cases on which it goes wrong."
            )
    return pack.Exercise(
        name=spec.name,
        parameters=list(inspect.signature(spec.reference).parameters),
        summary=spec.summary or (inspect.getdoc(spec.reference) or "").partition("\n")[0],
        section=spec.section,
        hints=list(spec.hints),
        seconds=spec.seconds,
        picture=spec.picture,
        groups=groups,
        mistakes=[_mistake(spec, one, groups) for one in spec.mistakes],
        pairs=pairs.signatures(spec.mistakes, groups),
    )


def with_private_cases(
    public: pack.Exercise, spec: Spec, seed: str, noisy: Callable | None = None
) -> pack.Exercise:
    groups = [
        _GroupBuilder(spec, group, noisy, seed).extended(built)
        for group, built in zip(spec.groups, public.groups, strict=True)
    ]
    return replace(public, groups=groups)


def arguments(case: Case) -> list[Any]:
    """Fresh, and just as a learner's function receives them."""
    return list(restore(store(list(case.args))))


def reference_answer(spec: Spec, case: Case, is_private: bool = False) -> Any:
    function = (is_private and spec.uncompiled) or spec.reference
    outcome = read_outcome(call_once(function, _call(case), getattr(function, "__globals__", {})))
    if outcome.kind != "value" or outcome.changed:
        how = outcome.trace or outcome.message or "It changes an argument in place."
        raise SpecError(f"The answer to {spec.name} fails on {_shown(case)}.\n{how}")
    return outcome.value


class _GroupBuilder:
    """It makes public cases, or with a secret seed private ones."""

    def __init__(
        self, spec: Spec, group: Group, noisy: Callable | None, seed: str | None = None
    ) -> None:
        self._spec, self._group, self._seed = spec, group, seed
        self._is_private = seed is not None
        is_drawn = isinstance(group.compare, Draws)
        self._noisy = None if is_drawn else noisy
        comparator = {"kind": "draw"} if is_drawn else asdict(group.compare)
        self._empty = pack.Group(group.name, group.points, group.about, comparator, [])

    def public(self) -> pack.Group:
        picked = []
        for case in self._group.cases:
            if not (built := self._fair_case(case)):
                raise SpecError(
                    f"A case in the group {self._group.name} of {self._spec.name} is unfair: "
                    f"rounding could decide the answer for {_shown(case)}. Change the case, or "
                    "mark it `exact=True` if no correct program can round it differently."
                )
            picked.append(self._with_mistakes(built))
        return self.extended(replace(self._empty, cases=picked))

    def extended(self, built: pack.Group) -> pack.Group:
        """With generated cases added."""
        group = self._group
        seeded: list[pack.Case] = []
        answers: Counter[str] = Counter()
        for case in self._fresh_cases(built.cases):
            answers[answer := json.dumps(case.expected)] += 1
            # With no answer in over half the cases, a constant fails, even beside a lookup table.
            if answers[answer] <= max(1, group.count // 2):
                seeded.append(
                    replace(case, private=True) if self._is_private else self._with_mistakes(case)
                )
            if len(seeded) == max(group.count, 2):
                seeded.sort(key=lambda one: len(str(one.call)))
                return replace(built, cases=[*built.cases, *seeded])
        raise SpecError(
            f"In the group {group.name} of {self._spec.name}, only {len(seeded)} of "
            f"{group.count} generated cases are new, varied in their answers and not decided by "
            "rounding. Shape the generator."
        )

    def _fresh_cases(self, taken: list[pack.Case]) -> Iterator[pack.Case]:
        group, seed = self._group, self._seed
        digest = hashlib.sha256(json.dumps([seed, self._spec.name, group.name]).encode()).digest()
        rng = np.random.default_rng(int.from_bytes(digest))
        seen = {json.dumps(case.call["args"]) for case in taken}
        generators = [group.generate] if callable(group.generate) else group.generate
        for _ in range(_TRIES_PER_CASE * group.count):
            case = generators[len(seen) % len(generators)](rng)
            if case is not None and not isinstance(case, Case):
                raise SpecError(f"The generator of the group {group.name} must return a Case.")
            is_new = case and (key := json.dumps(_call(case)["args"])) not in seen
            if case and is_new and (built := self._fair_case(case)):
                seen.add(key)
                yield built

    def _fair_case(self, case: Case) -> pack.Case | None:
        if not (case.exact or self._spec.fair(*arguments(case))):
            return None
        built = self._case(case)
        return built if case.exact or self._survives_noise(built) else None

    def _survives_noise(self, case: pack.Case) -> bool:
        if not self._noisy:
            return True
        tolerance = max(self._empty.comparator["tolerance"], rounding.TOLERANCE)
        lenient = replace(self._empty, comparator=self._empty.comparator | {"tolerance": tolerance})
        outcomes = (call_once(self._noisy, case.call, {}) for _ in range(rounding.TRIALS))
        return all(judge(lenient, case, read_outcome(outcome)).passed for outcome in outcomes)

    def _case(self, case: Case) -> pack.Case:
        spec, group = self._spec, self._group
        call, why, args, also = _call(case), case.why, arguments(case), []
        if isinstance(group.compare, Draws):
            call["repeats"] = max(case.repeats, group.compare.repeats)
            expected = encode(group.compare.law(*args))
        else:
            answer = reference_answer(spec, case, self._is_private)
            if spec.why and not (why or self._is_private):
                why = spec.why(answer, *args)
            expected = self._stored(answer, args)
            also = [[name, one] for name, one in self._slips_of_others(case) if one != expected]
            if group.compare.every > 1:
                call["every"] = group.compare.every
        return pack.Case(call | ({"timed": True} if case.timed else {}), expected, why, also=also)

    def _stored(self, answer: Any, args: list) -> Plain:
        group = self._group
        answer = group.loosen(answer, *args) if group.loosen else answer
        return _rounded(encode(thinned(answer, self._empty.comparator["every"])), group)

    def _slips_of_others(self, case: Case) -> Iterator[tuple[str, Plain]]:
        """For each mistake that costs another group, that group and what the mistake gives."""
        for mistake in self._spec.mistakes:
            if mistake.costs not in ("", self._group.name):
                args = arguments(case)
                try:
                    yield mistake.costs, self._stored(mistake.variant(*args), args)
                except Anything:
                    yield mistake.costs, ANYTHING

    def _with_mistakes(self, case: pack.Case) -> pack.Case:
        # Mistakes are plain loops, and may be quadratic.
        if "every" in case.call:
            return case
        records = {one.name: _record(one, self._empty, case) for one in self._spec.mistakes}
        mistaken = {name: _rounded(one, self._group) for name, one in records.items() if one}
        return replace(case, mistaken=mistaken)


def _mistake(spec: Spec, mistake: Mistake, groups: list[pack.Group]) -> pack.Mistake:
    shown_on = _call(mistake.shown_on)["args"] if mistake.shown_on else None
    failed = (c.call["args"] for group in groups for c in group.cases if mistake.name in c.mistaken)
    if shown_on and shown_on not in failed:
        raise SpecError(f"{mistake.name} must be shown on a case of {spec.name} that it fails.")
    return pack.Mistake(
        mistake.name, mistake.explanation, mistake.section or spec.section, shown_on
    )


def _call(case: Case) -> dict[str, Plain]:
    probe = {} if case.probe is None else {"probe": store(case.probe)}
    return {"args": store(list(case.args)), **probe}


def _shown(case: Case) -> str:
    return ", ".join(map(show, case.args))


def _record(mistake: Mistake, group: pack.Group, case: pack.Case) -> Plain:
    """What the mistake gives on the case, or None if it passes."""
    if not (verdict := pairs.tried(mistake.variant, group, case)):
        return ANYTHING
    return None if verdict.passed else verdict.fingerprint()


def _rounded(data: Plain, group: Group) -> Plain:
    """Twelve digits: the last ones differ between machines, and would only bloat the pack."""
    if isinstance(group.compare, Draws) or group.compare.tolerance < 1e-9:
        return data
    match data:
        case float():
            return float(f"{round(data, 14):.12g}") + 0.0
        case list():
            return [_rounded(item, group) for item in data]
        case dict() if "between" not in data:
            return {key: _rounded(item, group) for key, item in data.items()}
    return data
