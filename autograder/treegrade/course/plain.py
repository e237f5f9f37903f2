"""Plain data: the only form in which values are stored in a pack or leave a worker.

Scalars and lists are themselves. Everything else is a JSON object whose first key is a tag.
"""

import base64
import decimal
import itertools
import numbers
from collections import deque
from collections.abc import Callable, Iterator, KeysView, Mapping, Sequence, Set, ValuesView
from dataclasses import dataclass
from typing import Any

import numpy as np

Plain = Any

MAX_ITEMS = 2_000_000
MAX_DEPTH = 100
_MAX_BITS = 1000
_LISTED_ARRAY = 256
_DTYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}
_STORED_DTYPES = {*_DTYPES.values(), "str"}


@dataclass(frozen=True)
class Opaque:
    """An object that is not data. It matches nothing, whatever its own `__eq__` said."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


@dataclass(frozen=True)
class Between:
    """As an expected value: any number from `low` up to, but not including, `high`."""

    low: float
    high: float

    def ends(self, digits: int) -> tuple[str, str]:
        """As text, in full where rounding would make them look equal."""
        low, high = f"{self.low:.{digits}g}", f"{self.high:.{digits}g}"
        return (repr(self.low), repr(self.high)) if low == high else (low, high)

    def __repr__(self) -> str:
        return "any t with {} <= t < {}".format(*self.ends(6))


class _TooLarge(Exception):
    pass


def _is_bare(item: Any) -> bool:
    """The commonest values are their own encoding."""
    kind = type(item)
    if kind is int:
        return bool(item.bit_length() < _MAX_BITS)
    return kind is float or kind is bool or item is None or (kind is str and len(item) < 20)


def encode(value: object, on_callable: Callable[[Any], object] | None = None) -> Plain:
    """`on_callable` turns a function found inside `value` into data, such as its predictions."""
    try:
        return _Encoder(on_callable).walk(value, 0)
    except _TooLarge:
        return {"opaque": "a value too large or too deeply nested to be the answer"}


class _Encoder:
    def __init__(self, on_callable: Callable[[Any], object] | None) -> None:
        self._on_callable, self._room = on_callable, MAX_ITEMS

    def walk(self, item: Any, depth: int) -> Plain:
        if depth > MAX_DEPTH:
            raise _TooLarge
        if _is_bare(item):
            return item
        if type(item) is np.ndarray:
            return self._array(item, depth)
        if isinstance(item, float):
            return float(item)
        if isinstance(item, dict):
            flat = self._each(itertools.chain.from_iterable(item.items()), depth)
            return {"dict": list(map(list, zip(flat[::2], flat[1::2])))}
        if isinstance(item, list):
            return self._each(item, depth)
        if isinstance(item, tuple):
            return {"tuple": self._each(item, depth)}
        return self._uncommon(item, depth)

    def _uncommon(self, item: Any, depth: int) -> Plain:
        if isinstance(item, str):
            self._spend(len(item))
            return str.__str__(item)
        if isinstance(item, np.bool_):
            return bool(item)
        if isinstance(item, numbers.Integral):
            return int(item) if _is_bare(int(item)) else {"opaque": "a huge integer"}
        if isinstance(item, numbers.Real | decimal.Decimal):
            return float(item)
        if isinstance(item, Between):
            return {"between": [item.low, item.high]}
        if isinstance(item, Mapping):
            return self.walk(dict(item), depth)
        if isinstance(item, Sequence | Iterator | KeysView | ValuesView):
            return self._each(item, depth)
        if isinstance(item, Set):
            return {"set": sorted(self._each(item, depth), key=repr)}
        if hasattr(type(item), "__array__") and not isinstance(item, np.generic):
            return self._array(np.asarray(item), depth)
        if self._on_callable and callable(item):
            return self.walk(self._on_callable(item), depth + 1)
        return {"opaque": f"{type(item).__name__} object"}

    def _each(self, items: Any, depth: int) -> list[Plain]:
        items = list(itertools.islice(items, MAX_ITEMS + 1))
        self._spend(len(items))
        return [item if _is_bare(item) else self.walk(item, depth + 1) for item in items]

    def _array(self, item: np.ndarray, depth: int) -> Plain:
        if item.ndim == 0 or item.dtype.kind not in "biufU":
            return self.walk(item.tolist(), depth + 1)
        self._spend(item.size)
        dtype = _DTYPES.get(item.dtype.kind, "str")
        flat = item.astype(dtype, copy=False).ravel()
        listed = dtype == "str" or item.size <= _LISTED_ARRAY
        data = flat.tolist() if listed else base64.b64encode(flat.tobytes()).decode()
        return {"array": [dtype, list(item.shape), data]}

    def _spend(self, count: int) -> None:
        self._room -= count
        if self._room < 0:
            raise _TooLarge


def thinned(answer: Any, every: int) -> Any:
    """A long answer as its length and a sample of its items."""
    if isinstance(answer, Iterator | deque):
        answer = list(itertools.islice(answer, MAX_ITEMS))
    if every == 1 or not (isinstance(answer, list | tuple) or getattr(answer, "shape", None)):
        return answer
    return {"length": len(answer), f"every {every}th item": answer[::every]}


def decode(data: Plain) -> Any:
    """Rebuild a value. Raises ValueError on anything that `encode` cannot have written."""
    try:
        return _decode(data, 0)
    except (TypeError, KeyError, OverflowError) as error:
        raise ValueError("not plain data") from error


def _decode(data: Plain, depth: int) -> Any:
    if depth > 2 * MAX_DEPTH + 4:
        raise ValueError("nested too deeply")
    if type(data) is list:
        return [item if _is_bare(item) else _decode(item, depth + 1) for item in data]
    if type(data) is not dict:
        if _is_bare(data) or type(data) is str:
            return data
        raise ValueError("not plain data")
    # Matching a pair is several times as fast as matching the dict.
    ((tag, content),) = data.items()
    match tag, content:
        case "array", [str(dtype), list(shape), items] if dtype in _STORED_DTYPES:
            return _decode_array(dtype, shape, items)
        case "dict", list():
            return {
                key if _is_bare(key) else _decode(key, depth + 2): (
                    item if _is_bare(item) else _decode(item, depth + 2)
                )
                for key, item in content
            }
        case "tuple", list():
            return tuple(_decode(content, depth))
        case "set", list():
            return set(_decode(content, depth))
        case "between", [low, high]:
            return Between(float(low), float(high))
        case "opaque", str():
            return Opaque(content)
    raise ValueError("not plain data")


def _decode_array(dtype: str, shape: list[int], items: list[Plain] | str) -> np.ndarray:
    # An empty array may claim any shape, and a string array pads every item to the longest.
    if not shape or min(shape) < 0 or max(shape) > MAX_ITEMS:
        raise ValueError("not an array's shape")
    if isinstance(items, str):
        return np.frombuffer(base64.b64decode(items), dtype).reshape(shape).copy()
    if dtype == "str" and len(items) * max(map(str.__len__, items), default=0) > 10 * MAX_ITEMS:
        raise ValueError("array too large")
    return np.array(items, dtype).reshape(shape)
