"""The reasons for which nothing can be graded. None of them is ever turned into a zero."""

import difflib
from collections.abc import Iterable


class CannotGrade(Exception):
    """Its message is written for the user."""


class Unreadable(CannotGrade):
    """The file is not a notebook or a Python file that holds exercises."""


class NoExercise(Unreadable):
    """The file can be read, but defines no exercise."""


def unknown(kind: str, name: str, known: Iterable[str], closeness: float = 0.5) -> str:
    """The message for a name that is not known, with the likeliest one that is."""
    close = difflib.get_close_matches(str(name), list(known), n=1, cutoff=closeness)
    advice = f"Did you mean {close[0]!r}?" if close else "`treegrade list` shows them all."
    return f"There is no {kind} called {name!r}. {advice}"
