"""The worker process: runs one saved notebook, and calls its functions when the grader asks.

Each request is a pickle, and each reply a line of JSON. The grader sends the cells and the files
beside them. The worker says `running` before each statement. At each check that the grader asked
for it says `stop`, and after the last cell `end`. Until told to resume, it then completes the
functions that the grader names, and answers batches of calls to them.
"""

import contextlib
import functools
import json
import os
import pickle
import signal
import sys
import warnings
from collections import Counter
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO

from treegrade.course.materials import data_files
from treegrade.execution.calls import LiveRunner
from treegrade.execution.libraries import imports_restricted, is_being_graded
from treegrade.execution.playback import Failure, Playback, Statement
from treegrade.execution.shell import QuietShell
from treegrade.submission.reading import Cell

_STOPS_PER_EXERCISE = 20
_JUPYTERS_RECURSION_LIMIT = 3000
_MAX_NOTES = 20


class _Worker(Playback):
    runs_experiments = True
    shell: QuietShell

    def __init__(self, requests: BinaryIO, replies: BinaryIO, opening: dict[str, Any]) -> None:
        super().__init__(QuietShell.instance(), opening["exercises"], opening["seconds"])
        self._requests, self._replies = requests, replies
        self._stops: list[str] = opening["stops"]
        self._dropped: dict[str, str] = opening["dropped"]
        self._checks: Counter[str] = Counter()
        self._longest_silence = self.seconds
        self._runner = LiveRunner(self.namespace)
        self._runner.stuck.update(opening["stuck"])
        self._runner.on_tick = self.tick

    def work(self, cells: list[Cell]) -> None:
        with self.playing(), self.shell.builtin_trap, imports_restricted():
            self.run(cells)
            notes = list(dict.fromkeys(self.notes))[:_MAX_NOTES]
            self._serve({"end": list(self._checks), "notes": notes})

    def reach_check(self, name: str) -> None:
        if is_being_graded() or not self.is_written(name):
            return
        self._checks[name] += 1
        if name in self._stops and self._checks[name] <= _STOPS_PER_EXERCISE:
            with self.paused():
                self._serve({"stop": name})

    def admits(self, statement: Statement) -> bool:
        key = f"{statement.place}:{statement.node.col_offset}:{len(self._running)}"
        if key in self._dropped:
            note = f"{statement.place} {self._dropped[key]}, and was left out."
            self.notes.append(note)
            self.failures.update(dict.fromkeys(statement.defines, Failure(note, True)))
            return False
        _send(self._replies, {"running": key})
        self._longest_silence = self.seconds
        self.tick()
        return True

    def overran(self, statement: Statement) -> None:
        # It may have filled the memory, so the notebook is run again without it.
        _send(self._replies, {"overran": True})
        os._exit(0)

    def tick(self) -> None:
        if hasattr(signal, "setitimer"):
            # Unhandled, so it ends a loop inside C, which a deadline cannot interrupt.
            signal.setitimer(signal.ITIMER_VIRTUAL, max(self._longest_silence, 2) + 1)

    def _serve(self, announcement: dict[str, Any]) -> None:
        _send(self._replies, announcement)
        while (request := _receive(self._requests)) != "resume":
            if "complete" in request:
                self.complete(request["complete"])
                _send(self._replies, {"completed": True})
                continue
            self._longest_silence = request["seconds"]
            self.tick()
            batch = self.batch(self._runner, **request)
            _send(self._replies, batch | {"stuck": sorted(self._runner.stuck)})


def _send(replies: BinaryIO, message: object) -> None:
    replies.write(json.dumps(message).encode() + b"\n")
    replies.flush()


def _receive(requests: BinaryIO) -> Any:
    try:
        return pickle.load(requests)
    except EOFError:
        os._exit(0)


@functools.cache
def _data() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in data_files()}


def _lay_out(beside: dict[str, bytes], folder: str) -> None:
    """Writes the files into the empty working folder, and steps into the notebook's own."""
    top = Path.cwd().resolve()
    files = {top / folder / "data" / name: content for name, content in _data().items()}
    files |= {top / name: content for name, content in beside.items()}
    for path, content in files.items():
        with contextlib.suppress(OSError, ValueError):
            if path.resolve().is_relative_to(top):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
    with contextlib.suppress(OSError, ValueError):
        (top / folder).mkdir(parents=True, exist_ok=True)
        os.chdir(top / folder)
    # Where Jupyter puts it: after the standard library, and before the installed packages.
    installed = [i for i, entry in enumerate(sys.path) if entry.endswith("-packages")]
    sys.path.insert(installed[-1] if installed else len(sys.path), "")


def warm_up() -> None:
    """Does all that can be done before the notebook is known."""
    shell = QuietShell.instance()
    sys.modules["__main__"] = shell.user_module
    sys.setrecursionlimit(_JUPYTERS_RECURSION_LIMIT)
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    _data()
    # The notebook's progress bar needs widgets, and there is nothing to show it on.
    sys.modules["tqdm.notebook"] = import_module("treegrade.execution.plain_tqdm")


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    _send(replies, "ready")
    opening = _receive(requests)
    _lay_out(opening.pop("files"), opening["folder"])
    _Worker(requests, replies, opening).work([Cell(**cell) for cell in opening["cells"]])


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    warm_up()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    serve(requests, replies)
