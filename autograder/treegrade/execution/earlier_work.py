"""Takes a function from one of the learner's other notebooks, by running that beside the kernel."""

import contextlib
import functools
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from IPython.utils.capture import capture_output

from treegrade.execution.calls import quietly
from treegrade.execution.deadline import STATEMENT_SECONDS
from treegrade.execution.libraries import imports_restricted
from treegrade.execution.playback import Playback
from treegrade.execution.shell import QuietShell
from treegrade.submission import neighbours
from treegrade.submission.reading import Cell, read_file


def saved_namespace(notebook: Path, exercises: list[str]) -> dict[str, Any]:
    """What the notebook defines. It is run again only when its code has changed."""
    return _played(notebook.resolve().parent, tuple(read_file(notebook).cells), tuple(exercises))


@functools.lru_cache(maxsize=16)
def _played(folder: Path, cells: tuple[Cell, ...], exercises: tuple[str, ...]) -> dict[str, Any]:
    shell = QuietShell()
    playback = Playback(shell, exercises, STATEMENT_SECONDS)
    with (
        _in_a_copy_of(folder),
        playback.as_main(),
        capture_output(stdout=False, stderr=False),
        quietly(),
        imports_restricted(),
        playback.playing(),
    ):
        playback.namespace["get_ipython"] = shell.get_ipython
        playback.run(cells)
        for name in exercises:
            playback.complete(name)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
    return playback.namespace


@contextlib.contextmanager
def _in_a_copy_of(folder: Path) -> Iterator[None]:
    """Its scratch cells may write files, which must not replace the learner's."""
    others = (one for one in neighbours.on_disk(folder) if one.path.suffix != ".ipynb")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as copy:
        for name, content in neighbours.within_limits(others).items():
            Path(copy, name).parent.mkdir(parents=True, exist_ok=True)
            Path(copy, name).write_bytes(content)
        with contextlib.chdir(copy):
            yield
