"""A saved notebook as work to grade where no process can be started, as in a browser."""

import contextlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from treegrade.execution.calls import LiveRunner, quietly
from treegrade.execution.deadline import STATEMENT_SECONDS
from treegrade.execution.libraries import imports_restricted, is_being_graded
from treegrade.execution.outcome import Batch
from treegrade.execution.plain_shell import PlainShell, needs_ipython
from treegrade.execution.playback import Playback
from treegrade.submission.reading import Cell


class FreshPlayback(Playback):
    """It starts from an empty namespace, with IPython only if one of `cells` needs it."""

    runs_experiments = True

    def __init__(self, cells: Iterable[Cell], exercises: list[str]) -> None:
        if any(needs_ipython(cell.source) for cell in cells):
            from treegrade.execution.shell import QuietShell

            super().__init__(QuietShell(), exercises, STATEMENT_SECONDS)
        else:
            super().__init__(PlainShell(), exercises, STATEMENT_SECONDS)
        self.checked: list[str] = []

    @contextlib.contextmanager
    def in_charge(self) -> Iterator[None]:
        with self.as_main(), self.playing(), imports_restricted(), quietly(), _numpy_put_back():
            yield

    def reach_check(self, name: str) -> None:
        if self.is_written(name) and not is_being_graded():
            self.checked.append(name)


@contextlib.contextmanager
def _numpy_put_back() -> Iterator[None]:
    """The next run shares this NumPy, and the code that changed it may be gone by then."""
    contents = dict(vars(np))
    try:
        with np.errstate(), np.printoptions():
            yield
    finally:
        vars(np).update(contents)


@dataclass
class InProcessWork:
    cells: list[Cell]
    notes: list[str] = field(default_factory=list)
    stuck: set[str] = field(default_factory=set)
    """The functions that were found to loop."""
    checked: list[str] = field(default_factory=list)
    """The exercises for which it calls `check`."""

    @contextlib.contextmanager
    def at_end(self, exercises: list[str]) -> Iterator["_Runner"]:
        playback = FreshPlayback(self.cells, exercises)
        with playback.in_charge():
            playback.run(self.cells)
            self.notes, self.checked = list(dict.fromkeys(playback.notes)), playback.checked
            yield _Runner(playback, self.stuck)

    def at_checks(
        self, exercises: list[str], wanted: Collection[str]
    ) -> Iterator[tuple[str, "_Runner"]]:
        """Runs the cells afresh, and stops after each that checks one of the wanted exercises."""
        if not any(name in wanted for name in self.checked):
            return
        playback = FreshPlayback(self.cells, exercises)
        with playback.in_charge():
            for cell in self.cells:
                playback.checked = []
                playback.run([cell])
                for name in dict.fromkeys(playback.checked):
                    if name in wanted:
                        yield name, _Runner(playback, self.stuck)


class _Runner:
    def __init__(self, playback: Playback, stuck: set[str]) -> None:
        self._playback, self._live = playback, LiveRunner(playback.namespace)
        self._live.stuck = stuck

    def run(self, name: str, calls: list[dict], seconds: float, private: bool = False) -> Batch:
        self._playback.complete(name)
        reply = self._playback.batch(self._live, name, calls, seconds)
        return Batch.from_plain(reply, len(calls))
