"""What the benchmarks share: timing, peak memory, real data and Markdown tables."""

import contextlib
import ctypes
import math
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import psutil

DATA = Path(__file__).parents[1] / "exercises" / "data"

# Many containers set this, and users' machines do not. Every command would compile its libraries
# afresh, which doubles nbgrader's time and flatters ours.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def best_time(
    call: Callable[[], Any], budget: float = 0.5, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The quickest of as many calls as start within `budget` seconds."""
    times: list[float] = []
    while sum(times) < budget and len(times) < 50:
        start = clock()
        call()
        times.append(clock() - start)
    return min(times)


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident memory of the command's largest process."""


def run_timed(command: list, folder: Path, codes: tuple[int, ...] = (0,)) -> Run:
    """Runs a command that must end with one of these exit codes."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        # Sampled, since a child's own high-water mark starts from that of its parent.
        peak, watched = 0, psutil.Process(process.pid)
        while True:
            try:
                process.wait(0.25)
                break
            except subprocess.TimeoutExpired:
                with contextlib.suppress(psutil.Error):
                    family = [watched, *watched.children(recursive=True)]
                    peak = max(peak, *(one.memory_info().rss for one in family))
        if process.returncode not in codes:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read().decode()}")
    return Run(time.perf_counter() - start, peak / 2**20)


def peak_megabytes(call: Callable[[], Any]) -> float:
    """How far resident memory rises during the call, native code's too. NaN without glibc."""
    if platform.libc_ver()[0] != "glibc":
        call()
        return math.nan

    def high_water_mark() -> int:
        """Less the pages of library code, which a forked process maps again as it runs them."""
        sizes = dict(re.findall(r"(\w+):\s*(\d+) kB", Path("/proc/self/status").read_text()))
        return int(sizes["VmHWM"]) - int(sizes["RssFile"])

    ctypes.CDLL(None).malloc_trim(0)  # or the call would reuse freed pages unseen
    Path("/proc/self/clear_refs").write_text("5")  # resets the mark
    before = high_water_mark()
    call()
    return (high_water_mark() - before) / 1024


def compile_seconds(code: str) -> float:
    """How much longer a fresh process takes to run `code` when Numba's cache is empty."""
    with tempfile.TemporaryDirectory() as cache:

        def run() -> float:
            start, environment = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": cache}
            subprocess.run([sys.executable, "-c", code], env=environment, check=True)
            return time.perf_counter() - start

        return run() - run()


def real_data(name: str, target: str, drop: Iterable[str] = ()) -> tuple[pd.DataFrame, pd.Series]:
    """One of the course's tables, with its text columns as categories."""
    X = pd.read_csv(DATA / name).drop(columns=list(drop))
    y = X.pop(target)
    return X.astype({column: "category" for column in X if X[column].dtype.kind == "O"}), y


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    """Confines this process, and all that it starts, to one core. It needs Linux."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def print_header(*titles: str) -> None:
    """Start a Markdown table whose first column is text and whose others are figures."""
    print_row(*titles)
    print_row("---", *["---:"] * (len(titles) - 1))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
