"""A saved file as the grader runs it: in a worker, which is replaced if it dies."""

import contextlib
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from treegrade.course.plain import Plain
from treegrade.errors import CannotGrade, Unreadable
from treegrade.execution.deadline import STATEMENT_SECONDS
from treegrade.execution.outcome import MAX_TEXT, Batch, Outcome
from treegrade.execution.processes import Connection, Launch, Lost
from treegrade.submission.reading import Document

_FULL_OVERRUNS = 3
"""After this many statements have been left out, the others get a fifth of the time."""
_MAX_DROPPED = 40
_MAX_STATEMENTS = 500_000
_START_SECONDS = 120


@dataclass
class SavedWork:
    launch: Launch
    document: Document
    neighbours: Mapping[str, bytes] = field(default_factory=dict)
    folder: str = "."
    """Where among the neighbours the file itself lay."""
    notes: list[str] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)
    """The exercises for which it calls `check`."""
    dropped: dict[str, str] = field(default_factory=dict)
    """The statements that stopped a worker, each with how."""
    stuck: set[str] = field(default_factory=set)
    """The functions that were found to loop."""

    @contextlib.contextmanager
    def at_end(self, exercises: list[str]) -> Iterator["Run"]:
        with contextlib.closing(Run(self, exercises, stops=[])) as run:
            match run.advance():
                case {"end": list(checked), "notes": list(notes)}:
                    self.checked = checked
                    self.notes = [str(note)[:MAX_TEXT] for note in notes[:50]]
            yield run

    def at_checks(
        self, exercises: list[str], wanted: Collection[str]
    ) -> Iterator[tuple[str, "Run"]]:
        """Runs the file afresh, and stops wherever it checks one of the wanted exercises."""
        stops = [name for name in wanted if name in self.checked]
        if not stops:
            return
        with contextlib.closing(Run(self, exercises, stops)) as run:
            while (name := run.advance().get("stop")) in stops:
                yield name, run


class Run:
    """One pass through the file, held at a check or at its end while functions are called."""

    def __init__(self, work: SavedWork, exercises: list[str], stops: list[str]) -> None:
        self._work, self._exercises, self._stops = work, exercises, stops
        self._connection: Connection | None = None
        self._halts = 0
        self._completed: set[str] = set()
        self._has_seen_private = False

    def advance(self) -> dict[str, Any]:
        """Goes on to the next stop or to the end, and gives what the worker says there."""
        self._halts += 1
        self._completed.clear()
        if self._connection:
            with contextlib.suppress(Lost):
                return self._until_halt("resume")
        return self._restart()

    def run(self, name: str, calls: list[dict], seconds: float, private: bool = False) -> Batch:
        self._has_seen_private |= private
        try:
            reply = self._call({"name": name, "calls": calls, "seconds": seconds})
        except Lost as lost:
            self.close()
            message = f"Python itself stopped while this ran ({lost.cause})."
            return Batch(
                [Outcome("timeout") if lost.timed_out else Outcome("crash", message=message)]
            )
        match reply:
            # What a worker says after it has seen a private input must not reach another worker.
            case {"stuck": list(places)} if not self._has_seen_private:
                self._work.stuck.update(str(place)[:200] for place in places[:100])
        batch = Batch.from_plain(reply, len(calls))
        if batch.outcomes[0].kind == "missing" and self._is_in_text(name):
            message = (
                f"`{name}` is in a Markdown cell, so it never runs. Make that a code cell again."
            )
            return Batch([Outcome("missing", message=message)])
        return batch

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()

    def _is_in_text(self, name: str) -> bool:
        return any(re.search(rf"^\s*def {name}\(", t, re.M) for _, t in self._work.document.texts)

    def _call(self, request: dict[str, Any]) -> Plain:
        while not (self._connection and request["name"] in self._completed):
            if not self._connection:
                self._restart()
            # Statements that were put off may run now, and one of those may stop the worker.
            with contextlib.suppress(Lost):
                self._until_halt({"complete": request["name"]})
                self._completed.add(request["name"])
        return self._connection.ask(_patience(request["seconds"]), request)

    def _restart(self) -> dict[str, Any]:
        while True:
            self._start()
            with contextlib.suppress(Lost):
                halt = self._until_halt(self._opening())
                for _ in range(self._halts - 1):
                    halt = halt if "end" in halt else self._until_halt("resume")
                return halt

    def _start(self) -> None:
        self.close()
        self._completed.clear()
        self._connection = Connection(self._work.launch(self._work.document.code))
        try:
            self._connection.ask(_START_SECONDS)
        except Lost as lost:
            raise CannotGrade(f"The grader's worker did not start ({lost.cause}).") from None

    def _opening(self) -> dict[str, Any]:
        work = self._work
        return {
            "cells": [vars(cell) for cell in work.document.cells],
            "files": dict(work.neighbours),
            "folder": work.folder,
            "exercises": self._exercises,
            "stops": self._stops,
            "dropped": work.dropped,
            "stuck": sorted(work.stuck),
            "seconds": STATEMENT_SECONDS / (1 if len(work.dropped) < _FULL_OVERRUNS else 5),
        }

    def _until_halt(self, message: object) -> dict[str, Any]:
        """Raises Lost if a statement stops the worker, and leaves it out from then on."""
        assert self._connection
        running, patience = "", _patience(STATEMENT_SECONDS)
        try:
            reply = self._connection.ask(patience, message)
            for _ in range(_MAX_STATEMENTS):
                match reply:
                    case {"running": str(key)}:
                        running = key[:300]
                    case {"stop": str()} | {"end": list()} | {"completed": True}:
                        return reply
                    case _:
                        break
                reply = self._connection.ask(patience)
            raise Lost(0, hung=True)
        except Lost as lost:
            self.close()
            self._drop(running, lost)
            raise

    def _drop(self, key: str, lost: Lost) -> None:
        dropped = self._work.dropped
        if len(dropped) >= _MAX_DROPPED:
            raise Unreadable(
                "Python stops again and again while it runs this file. Delete the cells that "
                "crash or never end, and hand it in again."
            )
        how = "ran out of time or memory" if lost.timed_out else f"stopped Python ({lost.cause})"
        dropped[key if key and key not in dropped else f"unknown {len(dropped)}"] = how


def _patience(seconds: float) -> float:
    """The worker counts processor time itself. This only ends code that sleeps or waits."""
    return 10 * seconds + 30
