"""The reasons for which nothing can be graded. None of them is ever turned into a zero."""

import difflib
from collections.abc import Iterable


class CannotGrade(Exception):
    """Its message is written for the user."""


class Unreadable(CannotGrade):
    """The file is not a notebook or a Python file that holds exercises."""


class NoExercise(Unreadable):
    """The file can be read, but defines no exercise."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """The message for a name that is not known, with the likeliest one that is."""
    close = difflib.get_close_matches(str(name), list(known), n=1, cutoff=0.5)
    return misnamed(kind, name, close[0] if close else None)


def misnamed(kind: str, name: str, meant: str | None) -> str:
    advice = f"Did you mean {meant!r}?" if meant else "`treegrade list` shows them all."
    return f"There is no {kind} called {name!r}. {advice}"
