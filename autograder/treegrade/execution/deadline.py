"""Stops Python code that has used up its processor time, and leaves the process usable."""

import contextlib
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

STATEMENT_SECONDS = 5.0
"""The limit for one statement of a saved notebook."""
ONE_OFF_SECONDS = 60.0
"""Importing a library and compiling with Numba have this much, apart from the limit."""
_RELAPSE_SECONDS = 0.04
"""The least that one call of a function gets, once that function has been found to loop."""
_RELAPSE_SHARE = 0.01
"""Of the limit, where that is more, since long inputs come with a long limit."""
_RELAPSE_MULTIPLE = 4
"""Of the time used before that call, where that is more, since slow code is slow throughout."""
_TICK = 0.01
_TRACING_ALLOWANCE = 3
"""Traced code runs slower, so it gets this many times as long."""
_EVENTS_PER_READING = 32
_ONE_OFF_MODULES = ("importlib._bootstrap", "_frozen_importlib", "numba.core.compiler")
_MONITORING: Any = getattr(sys, "monitoring", None)
_TOOLS, _TOOL_NAME = 6, "treegrade"


class OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` in a learner's loop lets it through."""


def run_learner_code(function: Any, *args: Any) -> Any:
    """Marks the foot of the stack that a deadline may stop: the cell that called us lies below."""
    return function(*args)


class Deadline:
    """A context in which `run_learner_code` is stopped after so much processor time.

    `stuck` holds the functions that were looping when earlier deadlines passed, and gains this
    one's. `on_tick` is called many times a second, unless the code is stuck outside Python.
    """

    def __init__(
        self,
        seconds: float,
        namespace: dict[str, Any],
        stuck: set[str],
        on_tick: Callable[[], None] = lambda: None,
    ) -> None:
        self.seconds, self.used, self._passed = seconds, 0.0, False
        self._namespace, self._stuck, self._on_tick = namespace, stuck, on_tick
        self._one_off = 0.0
        self._began_at: dict[FrameType, float] = {}

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        has_timer = hasattr(signal, "setitimer") and sys.platform != "emscripten"
        in_main = threading.current_thread() is threading.main_thread()
        watch = self._by_signal if has_timer and in_main else self._by_events
        self._read_at, tracer = time.process_time(), sys.gettrace()
        try:
            with watch():
                yield
        finally:
            sys.settrace(tracer)
            self._began_at = {}

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """For the grader's own work in the middle of the learner's."""
        seconds, used, self.seconds = self.seconds, self.used, float("inf")
        try:
            yield
        finally:
            self._read_at, self.used, self.seconds = time.process_time(), used, seconds

    def _has_passed(self, stack: list[FrameType], slowdown: float = 1) -> bool:
        now = time.process_time()
        elapsed, self._read_at = (now - self._read_at) / slowdown, now
        self._on_tick()
        if not stack or self._passed:
            return bool(stack)
        modules = (str(frame.f_globals.get("__name__")) for frame in stack)
        if self._one_off < ONE_OFF_SECONDS and any(m.startswith(_ONE_OFF_MODULES) for m in modules):
            self._one_off += elapsed
            return False
        self._began_at = {
            frame: self._began_at.get(frame, self.used)
            for frame in stack
            if frame.f_globals is self._namespace
        }
        self.used += elapsed
        running = [(_place(frame), since) for frame, since in self._began_at.items()]
        if self.used >= self.seconds:
            # The innermost call that has gone on for most of the time holds the loop.
            self._stuck.update([place for place, since in running if since < self.used / 2][:1])
        relapse = max(_RELAPSE_SECONDS, _RELAPSE_SHARE * self.seconds)
        self._passed = self.used >= self.seconds or any(
            place in self._stuck and self.used - since >= max(relapse, _RELAPSE_MULTIPLE * since)
            for place, since in running
        )
        return self._passed

    @contextlib.contextmanager
    def _by_signal(self) -> Iterator[None]:
        def tick(_: int, frame: FrameType | None) -> None:
            stack = _stack_above_guard(frame)
            if self._has_passed(stack):
                # Should a bare `except:` swallow this, its first line raises again.
                for one in stack:
                    if one.f_globals is self._namespace:
                        one.f_trace = _raise_at_next_line
                sys.settrace(lambda *_: None)
                raise OutOfTime

        handler = signal.signal(signal.SIGPROF, tick)
        timer = signal.setitimer(signal.ITIMER_PROF, _TICK, _TICK)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, *timer)
            signal.signal(signal.SIGPROF, handler)

    @contextlib.contextmanager
    def _by_events(self) -> Iterator[None]:
        """For Windows and the browser, which have no timer signals. It watches loops and calls."""
        countdown = _EVENTS_PER_READING

        def event(frame: Any = None, *_: object) -> Any:
            nonlocal countdown
            countdown -= 1
            # In a browser, reading the clock costs more than many lines of Python.
            if countdown <= 0 and (self._passed or time.process_time() > self._read_at + _TICK):
                stack = _stack_above_guard(sys._getframe(1))
                if self._has_passed(stack, _TRACING_ALLOWANCE):
                    raise OutOfTime
            if countdown <= 0:
                countdown = _EVENTS_PER_READING
            return event if isinstance(frame, FrameType) else None

        with _monitored(event) if _MONITORING else _traced(event):
            yield


def _stack_above_guard(frame: FrameType | None) -> list[FrameType]:
    """Innermost first. It is empty unless learner code is running."""
    stack = []
    while frame and frame.f_code is not run_learner_code.__code__:
        stack.append(frame)
        frame = frame.f_back
    return stack if frame else []


def _place(frame: FrameType) -> str:
    return f"{frame.f_code.co_filename}:{frame.f_code.co_firstlineno}"


def _raise_at_next_line(_frame: FrameType, event: str, _argument: object) -> Any:
    if event == "line":
        raise OutOfTime
    return _raise_at_next_line


@contextlib.contextmanager
def without_events() -> Iterator[None]:
    """For timing. Watching events adds so much to each line that it hides how the time grows."""
    tools = range(_TOOLS) if _MONITORING else ()
    ours = {t: _MONITORING.get_events(t) for t in tools if _MONITORING.get_tool(t) == _TOOL_NAME}
    tracer = sys.gettrace()
    sys.settrace(None)
    for tool in ours:
        _MONITORING.set_events(tool, _MONITORING.events.NO_EVENTS)
    try:
        yield
    finally:
        for tool, events in ours.items():
            _MONITORING.set_events(tool, events)
        sys.settrace(tracer)


@contextlib.contextmanager
def _monitored(callback: Callable) -> Iterator[None]:
    events = _MONITORING.events
    tool = next(tool for tool in reversed(range(_TOOLS)) if _MONITORING.get_tool(tool) is None)
    _MONITORING.use_tool_id(tool, _TOOL_NAME)
    try:
        for event in (events.JUMP, events.PY_START):
            _MONITORING.register_callback(tool, event, callback)
        _MONITORING.set_events(tool, events.JUMP | events.PY_START)
        yield
    finally:
        _MONITORING.set_events(tool, events.NO_EVENTS)
        _MONITORING.free_tool_id(tool)


@contextlib.contextmanager
def _traced(callback: Callable) -> Iterator[None]:
    """For Python 3.11, which has no `sys.monitoring`. A bare `except:` disarms it."""
    sys.settrace(callback)
    yield
