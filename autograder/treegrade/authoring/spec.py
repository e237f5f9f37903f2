"""The vocabulary in which an exercise is described."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from treegrade.errors import CannotGrade
from treegrade.judging.compare import Comparator


class SpecError(CannotGrade):
    """A spec that would not grade fairly."""


class Anything(Exception):
    """A mistake raises this where people who make it return all sorts of things."""


class Case:
    """The arguments of one call. `Rng`, `Given` and `Scrambled` stand for those that are not data.

    `why` explains the expected answer. `exact` vouches that every intermediate value is exact
    in binary, which excuses the case from the spec's `fair` test. If the function returns
    models, each is called on `probe` and judged by what it predicts. A `timed` case, whose
    long arguments are `Scrambled`, also fails a function whose time is quadratic in their length.
    `repeats` gives one case of a group of `Draws` more calls than the rest.
    """

    def __init__(
        self,
        *args: Any,
        why: str = "",
        exact: bool = False,
        probe: Any = None,
        timed: bool = False,
        repeats: int = 0,
    ) -> None:
        self.args, self.why, self.exact, self.probe = args, why, exact, probe
        self.timed, self.repeats = timed, repeats


Generator = Callable[[np.random.Generator], Case | None]


@dataclass(frozen=True)
class Draws:
    """Compares many draws with `law(*args)`, as `treegrade.judging.draws` describes it."""

    law: Callable[..., dict[str, Any]]
    repeats: int = 1000


@dataclass(frozen=True)
class Group:
    """Cases that are passed or failed together."""

    name: str
    points: int
    about: str
    """What the group asks, in a sentence or two. Shown when no mistake is recognised."""
    generate: Generator | Sequence[Generator]
    """Gives a seeded case, or None to try again. Several generators take turns."""
    cases: Sequence[Case] = ()
    count: int = 8
    """How many seeded cases are public, and how many more are private."""
    compare: Comparator | Draws = field(default_factory=Comparator)
    loosen: Callable[..., Any] | None = None
    """`loosen(answer, *args)` is what to expect instead, so that one slip costs one group."""


@dataclass(frozen=True)
class Mistake:
    name: str
    explanation: str
    variant: Callable[..., Any]
    """A wrong answer. Two that are each a `partial` of one function are also tried together."""
    section: str = ""
    """Where to reread, if not the exercise's own section."""
    shown_on: Case | None = None
    """The hand-picked case to show, if the smallest one that fails would not fit the words."""
    costs: str = ""
    """The one group that it loses, if it shows in others too."""
    paired: bool = True
    """False keeps a rare slip out of the pairs, whose cost is quadratic in their number."""


def no_choices(*_: Any) -> bool:
    """The `fair` test of a function that never compares computed floats."""
    return True


@dataclass(frozen=True, kw_only=True)
class Spec:
    reference: Callable[..., Any]
    """The right answer, which gives the exercise its name and its parameters."""
    contract: str
    """Markdown: all that is graded, and nothing that is not."""
    example: Case
    """Worked in the notebook; its `why` is the working."""
    groups: Sequence[Group]
    """The core first, and a group that tests speed last."""
    hints: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    summary: str = ""
    section: str = ""
    """As the book numbers it: "3.2 Where to cut"."""
    fair: Callable[..., bool] = no_choices
    """Whether no choice made for these arguments can be decided by rounding."""
    conventions: Sequence[str] = ()
    """The headings of the book's conventions page that the exercise depends on."""
    why: Callable[..., str] | None = None
    """`why(answer, *args)` explains the expected answer of a case that has no `why` of its own."""
    uncompiled: Callable[..., Any] | None = None
    """A right answer for the private cases, where loading the reference would take seconds.
    `verify` holds the reference to those cases."""
    picture: Literal["tree", "id3", "split"] | None = None
    seconds: float = 5.0
    """The processor time after which a group's calls are taken to loop for ever."""

    def __post_init__(self) -> None:
        names = [group.name for group in self.groups]
        if not names or len(set(names)) < len(names):
            raise SpecError(f"{self.name} needs at least one group, and each a name of its own.")
        if any(group.points <= 0 for group in self.groups):
            raise SpecError(f"Each group of {self.name} must be worth more than 0 points.")
        if unknown := {mistake.costs for mistake in self.mistakes} - {"", *names}:
            raise SpecError(f"A mistake of {self.name} costs {min(unknown)}, which is no group.")
        if isinstance(self.hints, str):
            raise SpecError(f"The hints of {self.name} should be a list of strings.")

    @property
    def name(self) -> str:
        return self.reference.__name__
