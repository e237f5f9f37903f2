"""Feedback as plain text."""

import itertools
import textwrap

from treegrade.judging.result import Evidence, ExerciseResult, LostGroup, Result
from treegrade.report import links
from treegrade.report.progress import Progress, share, state

MARKS = {"passed": "✓", "missing": "·", "failed": "✗", "error": "✗", "timeout": "✗"}
_WIDTH = 96
_BAR = 20
_FOLDED_LINES = 5


def printable(text: str) -> str:
    """Control characters in a learner's text must not drive the terminal."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def headline(result: ExerciseResult) -> str:
    lost = "" if result.status == "missing" else ", ".join(result.lost)
    mistake = f"   [{', '.join(result.mistakes)}]" if result.mistakes else ""
    score = f"{result.score:g}/{result.max_score}"
    return f"{MARKS[result.status]} {result.name}  {score}   {lost}{mistake}".rstrip()


def reread(result: ExerciseResult) -> str:
    number, _, title = result.section.partition(" ")
    return f'See {number} "{title}".' if result.section else ""


def evidence_text(evidence: Evidence, width: int = _WIDTH) -> str:
    answers = [
        (label, text)
        for label, text in (("yours", evidence.yours), ("expected", evidence.expected))
        if text
    ]
    stacked = [
        textwrap.indent(text, " " * 9).replace(" " * 9, f"{label:<9}", 1) for label, text in answers
    ]
    blocks = [
        _side_by_side(evidence.inputs, width) or "\n".join(evidence.inputs),
        evidence.trace,
        _side_by_side([" ".join(answer) for answer in answers], width) or "\n".join(stacked),
        evidence.printed.strip()
        and "it printed:\n" + textwrap.indent(evidence.printed.rstrip(), "    "),
    ]
    return printable("\n".join(filter(None, blocks)))


def _side_by_side(parts: list[str], width: int) -> str:
    line = "   ".join(parts)
    return line if len(line) <= width and "\n" not in line else ""


def message(result: ExerciseResult) -> str:
    """All the feedback but its headline."""
    advice = [*result.advice[:-1], "  ".join([*result.advice[-1:], reread(result)])]
    blocks = [evidence_text(result.evidence)] if result.evidence else []
    blocks += [textwrap.fill(printable(paragraph), _WIDTH) for paragraph in advice]
    blocks.append(links.first_url(reread(result), links.address()))
    return "\n".join(filter(None, [*blocks, *map(_folded, result.also_lost)]))


def _folded(group: LostGroup) -> str:
    """Its example where that is short and shows the fault, or else its inputs and first words."""
    evidence = group.evidence or Evidence([])
    example, inputs = evidence_text(evidence), evidence_text(Evidence(evidence.inputs))
    is_short = example and example.count("\n") < _FOLDED_LINES
    sentence = textwrap.fill(printable("".join(group.advice[:1])), _WIDTH - 2)
    looks_right = evidence.yours and evidence.yours == evidence.expected
    brief = example if is_short and not looks_right else f"{inputs}\n{sentence}".strip()
    return f'Also lost: "{group.name}".\n{textwrap.indent(brief, "  ")}'.rstrip()


def exercise_text(result: ExerciseResult) -> str:
    return f"{headline(result)}\n{textwrap.indent(message(result), '  ')}".rstrip()


def result_text(result: Result, course: list[str] | None = None) -> str:
    """With `course`, its assignments, it ends with the progress through all of them."""
    blocks = []
    for (file, assignment), group in itertools.groupby(
        result.exercises, lambda one: (one.file, one.assignment)
    ):
        exercises = list(group)
        untouched = all(one.status == "missing" for one in exercises)
        if course and untouched and file:
            continue
        title = f"{assignment}  ({printable(file)})" if file else assignment
        blocks.append("\n".join([title, *map(exercise_text, exercises)]))
    if result.notes:
        blocks.append("\n".join(f"Note: {printable(note)}" for note in result.notes))
    counted = result
    if course:
        progress = Progress.of(result, course)
        blocks.append(progress_text(progress))
        # As in the bars, a copy of a notebook does not count twice.
        counted = sum(progress.totals.values(), Result([]))
    if not result.unreadable:
        passed = sum(one.status == "passed" for one in counted.exercises)
        blocks.append(
            f"{counted.score}/{counted.max_score} points; "
            f"{passed} of {len(counted.exercises)} exercises pass."
        )
    return "\n\n".join(blocks)


def progress_text(progress: Progress) -> str:
    bars = [
        f"{assignment:<22}{'█' * int(_BAR * share(total)):░<{_BAR}}  {state(total)}"
        for assignment, total in progress.totals.items()
    ]
    url = links.first_url(progress.next_step, links.address())
    return "\n".join([*bars, "", printable(progress.next_step), url]).rstrip()
