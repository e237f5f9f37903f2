"""Chooses what to tell the learner: a failing case for each lost group, why, and what to reread."""

from dataclasses import replace

import numpy as np

from treegrade.course.exercise import Exercise
from treegrade.course.inputs import restore
from treegrade.course.values import show
from treegrade.judging.compare import Difference
from treegrade.judging.diagnosis import Finding, diagnose
from treegrade.judging.draws import Flaws
from treegrade.judging.private_advice import private_advice
from treegrade.judging.result import (
    Contrast,
    Evidence,
    ExerciseResult,
    GroupScore,
    LostGroup,
    Status,
)
from treegrade.judging.verdict import Verdict

_STATUS: dict[str, Status] = {
    "value": "failed",
    "borrowed": "failed",
    "unlisted": "failed",
    "slow": "timeout",
    "error": "error",
    "crash": "error",
    "unloadable": "error",
    "timeout": "timeout",
    "missing": "missing",
}
_NEVER_CALLED = ("missing", "borrowed", "unlisted", "unloadable")
_UNREMARKABLE = ("value", "error", "missing", "slow")


def explain(
    exercise: Exercise,
    assignment: str,
    verdicts: list[Verdict],
    scores: list[GroupScore],
    helper: str | None,
) -> ExerciseResult:
    """`helper` is a failing exercise that this one calls."""
    result = ExerciseResult(exercise.name, assignment, "passed", scores)
    if not (failures := [v for v in verdicts if not v.passed and v.group.name in result.lost]):
        return result
    findings = diagnose(exercise, verdicts)
    shown = _clearest(exercise, failures, findings)
    status = _STATUS[shown.outcome.kind]
    result = replace(result, status=status, flag=_flag(shown), helper=helper)
    if shown.outcome.kind in _NEVER_CALLED and not shown.case.private:
        trace = Evidence([], trace=shown.outcome.trace) if shown.outcome.trace else None
        return replace(result, evidence=trace, advice=[shown.outcome.message])

    first = _lost_group(exercise, shown, verdicts, is_diagnosed=bool(findings))
    advice = [*first.advice, *_explanations(findings)]
    if helper:
        advice.append(f"This calls `{helper}`, which does not pass yet. Fix `{helper}` first.")
    others = [
        _clearest(exercise, its_own, findings[1:])
        for group in exercise.groups
        if group.name != shown.group.name
        and (its_own := [verdict for verdict in failures if verdict.group.name == group.name])
    ]
    return replace(
        result,
        status="failed" if status == "missing" else status,
        mistakes=[finding.name for finding in findings],
        evidence=first.evidence,
        advice=list(dict.fromkeys(advice)),
        also_lost=[_lost_group(exercise, one, verdicts, is_diagnosed=False) for one in others],
        section=(findings and findings[0].section) or exercise.section,
    )


def _explanations(findings: list[Finding]) -> list[str]:
    """An explanation may say what else is right, which holds only if its slip is the only one."""
    if len(findings) < 2:
        return [one.explanation for one in findings]
    return [
        "Several things go wrong, and one slip may cause more than one of them. Each is described "
        "as if it were the only one.",
        f"First, fix {findings[0].name}. {findings[0].explanation}",
        *(f"If it remains after that, fix {one.name}. {one.explanation}" for one in findings[1:]),
    ]


def _flag(shown: Verdict) -> str | None:
    if shown.case.private:
        return "private-only"
    if shown.outcome.environmental or shown.outcome.kind == "unlisted":
        return "environment"
    return None if shown.outcome.kind in _UNREMARKABLE else shown.outcome.kind


def _clearest(exercise: Exercise, failures: list[Verdict], findings: list[Finding]) -> Verdict:
    """The smallest public input of the first group that fails, and one that shows the finding."""
    showing = {id(v) for one in findings[:1] for v in one.best_shown_by}
    groups = [group.name for group in exercise.groups]

    def obscurity(verdict: Verdict) -> tuple[bool, bool, int, int]:
        position, size = groups.index(verdict.group.name), len(str(verdict.case.call))
        return verdict.case.private, id(verdict) not in showing, position, size

    return min(failures, key=obscurity)


def _lost_group(
    exercise: Exercise, verdict: Verdict, verdicts: list[Verdict], is_diagnosed: bool
) -> LostGroup:
    if verdict.case.private:
        advice = [*private_advice(exercise, verdict, verdicts), _purpose(verdict)]
        return LostGroup(verdict.group.name, None, list(filter(None, advice)))
    return LostGroup(
        verdict.group.name, _evidence(exercise, verdict), _advice(verdict, is_diagnosed)
    )


def _purpose(verdict: Verdict) -> str:
    """Worded so that it cannot be taken for a diagnosis."""
    return f"What this group is for: {verdict.group.about}" if verdict.group.about else ""


def _evidence(exercise: Exercise, verdict: Verdict) -> Evidence:
    call, outcome = verdict.case.call, verdict.outcome
    args = [restore(arg, make=False) for arg in call["args"]]
    inputs = [show(arg, f"{name} = ") for name, arg in zip(exercise.parameters, args)]
    if "probe" in call:
        inputs.append(show(restore(call["probe"]), "each model you return is called on "))
    evidence = Evidence(inputs, trace=outcome.trace, printed=outcome.printed)
    if "repeats" in call:
        draws = verdict.answer[0] if isinstance(verdict.answer, list) and verdict.answer else None
        if not isinstance(draws, list | np.ndarray):
            return evidence
        return replace(evidence, yours=", ".join(map(show, draws[:3])) + ", ...")
    expected = verdict.case.expected_value
    if outcome.kind == "slow":
        return evidence
    if outcome.kind != "value":
        return replace(evidence, expected=show(expected))
    evidence = replace(evidence, yours=show(verdict.answer), expected=show(expected))
    if not (exercise.picture and isinstance(verdict.fault, Difference)):
        return evidence
    contrast = Contrast(exercise.picture, args, verdict.answer, expected, verdict.fault.steps)
    return replace(evidence, contrast=contrast)


def _advice(verdict: Verdict, is_diagnosed: bool) -> list[str]:
    outcome, fault = verdict.outcome, verdict.fault
    if outcome.kind == "timeout":
        return [
            "It was stopped at the limit of processor time, on an input that needs a tiny part "
            "of that. Does every loop come to an end?"
        ]
    advice = [outcome.message]
    if fault and verdict.answer is None and outcome.printed:
        advice.append("Your function prints its result but returns None here.")
    elif isinstance(fault, Flaws) or (fault and _adds_to_the_values(fault, verdict)):
        advice.append(str(fault))
    elif outcome.changed and not fault:
        advice.append("The result is right here, but an argument was changed in place.")
    if fault:
        advice.append(verdict.case.why or ("" if is_diagnosed else _purpose(verdict)))
    return list(filter(None, advice))


def _adds_to_the_values(fault: Difference, verdict: Verdict) -> bool:
    """Short answers, shown one above the other, speak for themselves."""
    yours, expected = show(verdict.answer), show(verdict.case.expected_value)
    return yours == expected or (bool(fault.steps) and len(expected) > 30) or fault.is_of_shape
