"""Tells a method that takes about linear time from a quadratic one, whatever the machine's speed.

It compares the time for one row on a long input with that on shorter ones. A scan's stays level
and a quadratic search's rises with the length. A reading between the two settles nothing, and is
taken again on a longer input, so noise costs time and never marks.
"""

import contextlib
import functools
import gc
import sys
import time
from collections.abc import Callable, Iterator

import numpy as np

from treegrade.execution.deadline import without_events

SECONDS = 60.0
"""The limit for all the timed calls together, which only code that never ends should meet."""
_TOO_STEEP = 2.25
"""Above the factor of 2 by which a busy machine can slow one call and not another."""
_LEVEL = 1.2
_SHORTEST_SHARE = 64
_ENOUGH_MULTIPLE = 2 if sys.platform == "emscripten" else 1
"""A browser has only a wall clock, whose noise can hide a rise on inputs of the usual length."""
_LONGEST_MULTIPLE = 8
_LONGEST_SAMPLE = 0.3
_TRIES = 4
_CLOCK_STEPS = 12
"""In each reading, so that a coarse clock cannot make a gentle rise look level."""

# While a deadline's timer is set, Linux counts the whole process's time only in coarse ticks.
_clock = getattr(time, "thread_time", time.process_time)

Prepare = Callable[[int], Callable[[], object]]
"""Given a number of rows, makes the input and gives the call to time."""


def too_slow(prepare: Prepare, rows: int) -> str:
    """What shows that the time grows like the square of the rows, or "" if it does not.

    The inputs go up to `rows` at least, unless a shorter one already shows it.
    """
    size = fewest = rows // _SHORTEST_SHARE
    # The first call may compile or import something, or never end.
    prepare(size)()
    per_row = {size: _seconds(prepare, size) / size}
    rise = 1.0
    while size < rows * _LONGEST_MULTIPLE:
        size *= 4 if rise < _LEVEL and 4 * size <= rows else 2
        # A row that costs less than one pass over the input cannot be recounting it.
        free = _one_pass(size)
        long = _seconds(prepare, size) / size
        # Again, since a busy spell that ended before the long call would make a rise look level.
        tries = _TRIES if size >= rows else 1
        per_row[fewest] = min(per_row[fewest], _least_seconds(prepare, fewest, tries) / fewest)
        short = min(per_row, key=per_row.__getitem__)
        per_row[size] = long
        rise = (long - free) / per_row[short]
        if rise >= _TOO_STEEP and _stays_steep(prepare, short, size, long, free):
            return (
                f"On {size:,} rows, each row took over twice as long as on {short:,}. The "
                "time grows like the square of the number of rows."
            )
        enough = rows if long <= free else rows * _ENOUGH_MULTIPLE
        if size >= enough and rise < 1 + (_LEVEL - 1) * size / rows:
            break
    return ""


def _stays_steep(prepare: Prepare, short: int, size: int, long: float, free: float) -> bool:
    """Short inputs are sampled on both sides of a second long call, to share any busy spell."""
    sample = min(long * size, _LONGEST_SAMPLE) / 2
    before = _seconds(prepare, short, sample)
    long = min(long, _seconds(prepare, size) / size)
    after = _seconds(prepare, short, sample)
    return long - free >= _TOO_STEEP * (before + after) / 2 / short


def _seconds(prepare: Prepare, rows: int, sample: float = 0.0) -> float:
    """The mean processor time of as many calls as the clock needs, or as fill `sample`."""
    spent, calls = 0.0, 0
    while not calls or spent < max(sample, _CLOCK_STEPS * _clock_step()):
        call = prepare(rows)
        with _without_garbage_collection(), without_events():
            start = _clock()
            call()
            spent += _clock() - start
        calls += 1
    return spent / calls


def _least_seconds(prepare: Prepare, rows: int, tries: int) -> float:
    """An interruption only adds time, and in a short reading it could acquit a slow method."""
    return min(_seconds(prepare, rows) for _ in range(tries))


def _one_pass(rows: int) -> float:
    flags, passes = np.ones(rows, bool), 20

    def count() -> None:
        for _ in range(passes):
            np.count_nonzero(flags)

    return _least_seconds(lambda _: count, rows, _TRIES) / passes


@functools.cache
def _clock_step() -> float:
    """Windows counts processor time in steps of 16 ms, and browsers blur their clocks."""
    readings = [_clock()]
    while len(readings) < 3:
        if (now := _clock()) != readings[-1]:
            readings.append(now)
    return readings[2] - readings[1]


@contextlib.contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """A collection takes time in step with all that is in memory, and not with the input."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
