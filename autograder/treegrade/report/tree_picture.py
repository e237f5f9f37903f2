"""Draws a tree, in the course's format or ID3's, even when a learner's is malformed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from treegrade.course.plain import Between
from treegrade.judging.compare import Steps, is_inner
from treegrade.report import svg

_CHARACTER, _LINE, _GAP, _DROP = 6.7, 15, 10, 80
_MAX_BRANCHES = 8


@dataclass
class Box:
    lines: list[str]
    marked: bool = False
    children: list[tuple[str, "Box"]] = field(default_factory=list)
    """Each with the label of its branch."""
    span: float = 0

    @property
    def width(self) -> float:
        return max(map(len, self.lines)) * _CHARACTER + 14


def binary_boxes(node: Any, marked: Steps | None, depth: int, names: Sequence[str] = ()) -> Box:
    """Levels below `depth` are folded away, except on the way to the marked node."""
    if not isinstance(node, dict):
        return Box([_short(node)], marked is not None)
    step = marked[0] if marked else None
    here = marked is not None and (step not in ("left", "right") or not is_inner(node))
    facts = ", ".join(
        f"{name} {_short(node[key])}"
        for key, name in (("n", "n"), ("impurity", "H"))
        if key in node
    )
    # The value of an inner node is shown only when it is the thing that differs.
    extra = [f"{step} {_short(node.get(step))}"] if here and step not in _ALWAYS_SHOWN else []
    if not is_inner(node):
        extra = [] if step == "value" else extra
        return Box([f"value {_short(node.get('value'))}", facts, *extra], here)
    feature = node.get("feature")
    name = names[int(feature)] if len(names) and feature is not None else f"x[{_short(feature)}]"
    box = Box([f"{name} ≤ {_short(node.get('threshold'))}", facts, *extra], here)
    if depth <= 0 and marked is None:
        return Box([box.lines[0], "… and below"])
    for side, answer in (("left", "yes"), ("right", "no")):
        below = marked[1:] if marked and step == side else None
        box.children.append((answer, binary_boxes(node.get(side), below, depth - 1, names)))
    return box


_ALWAYS_SHOWN = (None, "feature", "threshold", "n", "impurity")


def id3_boxes(node: Any, marked: Steps | None, depth: int) -> Box:
    if not (isinstance(node, dict) and len(node) == 1):
        return Box([_short(node)], marked is not None)
    ((attribute, branches),) = node.items()
    box = Box([f"{_short(attribute)}?"], marked is not None and len(marked) < 2)
    if isinstance(branches, dict) and (depth > 0 or marked is not None):
        for value, child in list(branches.items())[:_MAX_BRANCHES]:
            below = marked[2:] if marked and marked[1:2] == (value,) else None
            box.children.append((_short(value), id3_boxes(child, below, depth - 1)))
    return box


def draw(root: Box, title: str) -> str:
    shapes = [svg.label(4, 14, title, "start", bold=True)] if title else []
    width = max(_measure(root), len(title) * _CHARACTER + _GAP)
    height = _place(root, (width - root.span) / 2, 24 if title else 4, shapes)
    return svg.picture(width, height + 4, f"A tree diagram. {title}", shapes)


def _measure(box: Box, branch: str = "") -> float:
    below = sum(_measure(child, label) for label, child in box.children)
    box.span = max(box.width + _GAP, 2 * len(branch) * _CHARACTER, below)
    return box.span


def _place(box: Box, left: float, top: float, shapes: list[str]) -> float:
    """Adds the shapes of a subtree, and returns where it ends."""
    x, height = left + box.span / 2, len(box.lines) * _LINE + 8
    colour = svg.RED if box.marked else svg.BLUE if box.children else svg.GREEN
    shapes.append(svg.box(x, top, box.width, height, colour, 5, heavy=box.marked))
    shapes += [svg.label(x, top + _LINE * (i + 1), text) for i, text in enumerate(box.lines)]
    bottom = top + height
    left += (box.span - sum(child.span for _, child in box.children)) / 2
    for branch, child in box.children:
        to = left + child.span / 2
        shapes.append(svg.line(x, top + height, to, top + _DROP))
        side = -1 if to < x else 1
        shapes.append(
            svg.label(to + 6 * side, top + _DROP - 6, branch, "end" if side < 0 else "start")
        )
        bottom = max(bottom, _place(child, left, top + _DROP, shapes))
        left += child.span
    return bottom


def _short(value: Any) -> str:
    if isinstance(value, Between):
        return "any of [{}, {})".format(*value.ends(4))
    return f"{value:z.4g}" if isinstance(value, float) else str(value)[:24]
