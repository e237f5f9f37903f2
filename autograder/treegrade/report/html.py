"""Feedback as HTML fragments. Styles are inline, and the ink is the page's, light or dark."""

import re
from html import escape

from treegrade.judging.result import Evidence, ExerciseResult
from treegrade.report import links, svg
from treegrade.report.pictures import comparison
from treegrade.report.progress import Progress, share, state
from treegrade.report.text import MARKS, evidence_text, printable, reread

_COLOURS = {"passed": svg.GREEN, "missing": "#888888"}
_COLUMNS = 56
"""What fits in a chapter without scrolling."""
_CODE = (
    "margin:.5em 0;padding:.5em .7em;background:#8881;color:inherit;border-radius:4px;"
    "white-space:pre;overflow-x:auto;font-size:.92em;line-height:1.4"
)


def prose(text: str) -> str:
    """Text, with `backticks` as code and links to the book."""
    marked_up = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(printable(text)))
    return links.link_html(marked_up, links.address())


def card(colour: str, body: str) -> str:
    # The class keeps MathJax from reading a learner's dollar signs.
    return (
        f'<div class="treegrade tex2jax_ignore mathjax_ignore" style="background:{colour}12;'
        f'border-left:4px solid {colour};padding:.5em .9em;margin:.3em 0;line-height:1.5">'
        f"{body}</div>"
    )


def paragraph(text: str) -> str:
    return f'<p style="margin:.4em 0;max-width:48em">{prose(text)}</p>'


def preformatted(text: str) -> str:
    return f'<pre tabindex="0" style="{_CODE}">{escape(text)}</pre>'


def scroller(pictures: str) -> str:
    """Pictures side by side where they fit, at a legible size."""
    style = "display:flex;flex-wrap:wrap;gap:.5em 2em;overflow-x:auto;margin:.5em 0"
    fixed = pictures.replace("<svg ", '<svg style="flex:none;max-width:none" ')
    return f'<div tabindex="0" style="{style}">{fixed}</div>'


def exercise_html(result: ExerciseResult) -> str:
    parts = [_heading(result), _evidence(result.evidence)]
    if result.mistakes:
        label = "Mistakes" if result.mistakes[1:] else "Mistake"
        parts.append(f"<div><b>{label}: {escape(', then '.join(result.mistakes))}</b></div>")
    parts += map(paragraph, filter(None, [*result.advice, reread(result)]))
    parts += (
        f'<details><summary style="cursor:pointer">Also lost: {escape(group.name)}</summary>'
        f"{_evidence(group.evidence)}{''.join(map(paragraph, group.advice))}</details>"
        for group in result.also_lost
    )
    return card(_COLOURS.get(result.status, svg.RED), "".join(parts))


def _evidence(evidence: Evidence | None) -> str:
    if not evidence:
        return ""
    picture = comparison(**vars(evidence.contrast)) if evidence.contrast else ""
    values = preformatted(evidence_text(evidence, _COLUMNS))
    return values + (scroller(picture) if picture else "")


def summary_html(results: list[ExerciseResult]) -> str:
    score, most = sum(one.score for one in results), sum(one.max_score for one in results)
    total = f'<div style="margin-top:.4em"><b>Total {score:g}/{most:g}</b></div>'
    return card(
        svg.GREEN if all(not one.lost for one in results) else svg.BLUE,
        "".join(map(_heading, results)) + total,
    )


def progress_html(progress: Progress) -> str:
    rows = "".join(
        f"<span>{escape(assignment)}</span>"
        f'<span style="height:.7em;background:#8883"><span style="display:block;height:100%;'
        f'width:{share(total):.0%};background:{svg.GREEN}"></span></span>'
        f"<span>{state(total)}</span>"
        for assignment, total in progress.totals.items()
    )
    grid = "display:grid;grid-template-columns:auto 1fr auto;gap:0 1em;align-items:center"
    table = f'<div style="{grid};max-width:32em">{rows}</div>'
    return card(svg.BLUE, table + paragraph(progress.next_step))


def _heading(result: ExerciseResult) -> str:
    groups = (
        ""
        if result.status == "missing"
        else " ".join(
            f'<span style="margin-left:.6em;white-space:nowrap;font-size:.9em">'
            f"{'✓' if group.passed else '✗'} {escape(group.name)}</span>"
            for group in result.groups
        )
    )
    return (
        f"<div><b>{MARKS[result.status]} {escape(result.name)} &nbsp;"
        f"{result.score:g}/{result.max_score}</b> {groups}</div>"
    )
