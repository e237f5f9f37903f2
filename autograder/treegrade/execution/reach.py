"""What a function can reach in its notebook, through its helpers, defaults and classes."""

import contextlib
import dis
import functools
import io
from dataclasses import dataclass, field
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any


@dataclass
class Reach:
    names: set[str] = field(default_factory=set)
    """The globals that it reads, whether or not they are defined."""
    modules: set[str] = field(default_factory=set)
    """Those that it uses, or that the things it uses come from."""


def reach(function: object, namespace: dict[str, Any]) -> Reach:
    found = Reach()
    seen: dict[int, object] = {}
    waiting: list[Any] = [function]
    while waiting:
        item = waiting.pop()
        if id(item) in seen or _is_the_kernels(item):
            continue
        seen[id(item)] = item
        found.modules.add(_module_of(item))
        if isinstance(item, FunctionType) and item.__globals__ is namespace:
            reads = names_in(item.__code__, "LOAD")
            found.names |= reads
            waiting += [namespace[name] for name in reads if name in namespace]
        waiting += _parts(item, namespace)
    return found


@functools.lru_cache(maxsize=1024)
def names_in(code: CodeType, action: str) -> frozenset[str]:
    """The globals that compiled code may `LOAD` or `STORE`."""
    steps = (f"{action}_GLOBAL", f"{action}_NAME")
    names = {step.argval for step in dis.get_instructions(code) if step.opname in steps}
    nested = (const for const in code.co_consts if isinstance(const, CodeType))
    return frozenset(names.union(*(names_in(inner, action) for inner in nested)))


def _is_the_kernels(item: object) -> bool:
    """Its shell and its output streams come from whatever runs the notebook."""
    return isinstance(item, io.IOBase) or hasattr(type(item), "run_line_magic")


def _module_of(item: Any) -> str:
    if isinstance(item, ModuleType):
        return item.__name__
    return str((item if isinstance(item, type | FunctionType) else type(item)).__module__)


def _parts(item: Any, namespace: dict[str, Any]) -> list[Any]:
    if isinstance(item, FunctionType):
        if item.__globals__ is not namespace:
            return [item.__wrapped__] if hasattr(item, "__wrapped__") else []
        parts = [*(item.__defaults__ or ()), *(item.__kwdefaults__ or {}).values()]
        for cell in item.__closure__ or ():
            with contextlib.suppress(ValueError):
                parts.append(cell.cell_contents)
        return parts
    if isinstance(item, MethodType):
        return [item.__func__, item.__self__]
    if isinstance(item, functools.partial):
        return [item.func, *item.args, *item.keywords.values()]
    if isinstance(item, dict | list | tuple):
        values = item.values() if isinstance(item, dict) else item
        return [value for value in values if callable(value)]
    if isinstance(item, type):
        own = item.__module__ == namespace.get("__name__")
        return [*vars(item).values(), *item.__bases__] if own else []
    if isinstance(item, ModuleType):
        return []
    return [type(item), *([item.__wrapped__] if "__wrapped__" in dir(item) else [])]
