"""Arguments that a pack stores as a recipe: generators, stand-in models and very long arrays."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from treegrade.course.plain import Plain, decode, encode

_RECIPES = frozenset(["rng", "scrambled", "given"])


@dataclass(frozen=True)
class Rng:
    """Becomes `np.random.default_rng(seed)`."""

    seed: int

    def make(self) -> "np.random.Generator":  # quoted, or it would load np.random for everyone
        return np.random.default_rng(self.seed)

    def __repr__(self) -> str:
        return f"np.random.default_rng({self.seed})"


@dataclass(frozen=True)
class Scrambled:
    """Becomes `((step * i + start) % modulus) % fold` for i below n, alike on every NumPy."""

    n: int
    step: int
    start: int
    modulus: int
    fold: int
    dtype: str = "float64"

    def make(self) -> np.ndarray:
        values = self.step * np.arange(self.n, dtype=np.int64) + self.start
        for divisor in (self.modulus, self.fold):
            values -= values // divisor * divisor  # several times as fast as NumPy's `%`
        return values.astype(self.dtype)

    def __repr__(self) -> str:
        return f"<an array of {self.n:,} values>"


class Given:
    """Becomes `treegrade.stand_ins.<module>.<factory>(*args)`: a learner or a fitted model."""

    def __init__(self, path: str, *args: object) -> None:
        self.path, self.args = path, args

    def make(self) -> Any:
        module, factory = self.path.split(".")
        return getattr(import_module(f"treegrade.stand_ins.{module}"), factory)(*self.args)

    def __repr__(self) -> str:
        return f"{self.path.split('.')[1]}({', '.join(map(repr, self.args))})"


def store(argument: object) -> Plain:
    match argument:
        case Rng():
            return {"rng": argument.seed}
        case Scrambled():
            return {"scrambled": list(vars(argument).values())}
        case Given():
            return {"given": [argument.path, *map(encode, argument.args)]}
        case list():
            return [store(item) for item in argument]
    return encode(argument)


def restore(data: Plain, make: bool = True) -> Any:
    """A fresh argument. With `make=False` recipes stay as they are, to be shown."""
    if isinstance(data, list):
        return [restore(item, make) for item in data]
    if not isinstance(data, dict) or _RECIPES.isdisjoint(data):
        return decode(data)
    recipe: Rng | Scrambled | Given
    match data:
        case {"rng": seed}:
            recipe = Rng(seed)
        case {"scrambled": fields}:
            recipe = Scrambled(*fields)
        case {"given": [path, *args]}:
            recipe = Given(path, *map(decode, args))
    return recipe.make() if make else recipe
