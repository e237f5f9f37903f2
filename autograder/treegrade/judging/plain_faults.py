"""What one case proves: an exception, no result, a changed argument, a bad draw, or slowness."""

from collections.abc import Iterator

from treegrade.course.exercise import Exercise
from treegrade.judging.draws import Flaws
from treegrade.judging.exceptions import in_plain_words
from treegrade.judging.glossary import MEANINGS
from treegrade.judging.verdict import Verdict


def plain_faults(exercise: Exercise, verdict: Verdict) -> Iterator[tuple[str, str]]:
    """The name and the explanation of each."""
    outcome = verdict.outcome
    if outcome.kind == "error" and (words := in_plain_words(outcome.trace)):
        yield words
    if lacks_result(exercise, verdict):
        yield (
            "returns-nothing",
            "Your function can return None, which is never the answer. Does every path end in a "
            "`return` of the result?",
        )
    if isinstance(verdict.fault, Flaws):
        # A flaw's own words are about one input, and are given where that input is shown.
        yield from ((flaw.name, MEANINGS[flaw.name]) for flaw in verdict.fault.each)
    if outcome.kind == "slow":
        yield "quadratic-time", verdict.group.about
    if outcome.changed:
        changed = (name for at, name in enumerate(exercise.parameters) if at in outcome.changed)
        names = " and ".join(f"`{name}`" for name in changed)
        advice = "Work on a copy instead, of whatever is nested inside as well."
        yield "changes-argument", f"Your function changed {names} in place. {advice}"


def lacks_result(exercise: Exercise, verdict: Verdict) -> bool:
    is_none = verdict.outcome.kind == "value" and verdict.answer is None
    return is_none and all(case.expected is not None for case in exercise.short_cases)
