"""The answer has the right shape, and each of its numbers is some function of the right one."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from treegrade.judging.symptoms.samples import Leaf, Part, Sample, Symptom, subject

_MOST_PLACES = 8
_SLIGHT = 2e-3
_NAMED_FACTORS = {
    math.log(2): "ln 2, as when a natural logarithm takes the place of one to base 2",
    1 / math.log(2): "1 / ln 2, as when a logarithm to base 2 takes the place of a natural one",
    math.log10(2): "log10(2), as when a logarithm to base 10 takes the place of one to base 2",
    1 / math.log(10): "1 / ln 10, as when a logarithm to base 10 takes the place of a natural one",
}


def distortions(sample: Sample) -> Iterator[Symptom]:
    if not (wrong := sample.wrong_leaves()):
        return
    parts = {leaf.part for leaf in wrong}
    for part in dict.fromkeys([*(parts if len(parts) == 1 else []), None]):
        for name, how, test, traits in _distortions(sample, wrong[0]):
            yield Symptom(name, f"{subject(part)} {how}", partial(test, part), **traits)


def _distortions(sample: Sample, leaf: Leaf) -> Iterator[tuple[str, str, Callable, dict]]:
    """Any constants come from this one pair of numbers."""
    _, yours, base = leaf
    combines, vague = {"combines": True}, {"is_vague": True}
    how = "is the label's position among the distinct labels, and not the label itself."
    position = "position-for-label", how, _is_position, combines
    if not (isinstance(yours, int | float) and isinstance(base, int | float)):
        yield position
        return
    if math.isnan(yours):
        how = "can have a NaN. Look for 0 / 0, 0 × log 0, the mean of nothing, or an overflow."
        yield "not-a-number", how, _each(lambda y, _: math.isnan(y), True), {"is_evident": True}
        return
    if isinstance(yours, float) and yours == base:
        how = "holds floats where integers belong. A float cannot be used as an index."
        yield "float-for-integer", how, _each(lambda y, b: y == b), combines
    yield "wrong-sign", "has the wrong sign.", _changed(lambda x: -x), {"combines": not leaf.part}
    yield "complement", "is 1 minus the right value.", _changed(lambda x: 1 - x), combines
    yield "off-by-one", "is 1 too high.", _changed(lambda x: x + 1), combines
    yield "off-by-one", "is 1 too low.", _changed(lambda x: x - 1), combines
    yield position
    for places in range(_MOST_PLACES + 1):
        # A number that is all but round already is no sign of rounding.
        if abs(yours - base) > 10 ** -(places + 3):
            how = f"is rounded to {places} decimal place{'s' * (places != 1)}. Return it unrounded."
            yield "rounded", how, _each(partial(_is_rounded, places)), {"combines": places > 0}
    how = "has lost its fraction. Look for `//`, `int`, or floats stored in an array of integers."
    yield "truncated", how, _changed(math.trunc), combines
    yield "reciprocal", "is 1 over the right value.", _changed(lambda x: 1 / x), {}
    yield "square-root", "is the square root of the right value.", _changed(math.sqrt), {}
    yield "squared", "is the square of the right value.", _changed(lambda x: x * x), {}
    yield "sign-lost", "is the absolute value of the right one.", _changed(abs), {}
    how = "is 0 where the right value is below 0."
    yield "clamped", how, _changed(lambda x: max(x, 0)), combines
    if base and yours and math.isfinite(factor := yours / base):
        how = f"is the right value times {_factor_text(factor)}."
        is_unit = any(math.isclose(factor, unit, rel_tol=1e-6) for unit in (100, *_NAMED_FACTORS))
        yield "constant-factor", how, _changed(lambda x: x * factor), {"combines": is_unit}
    for name in sample.args:
        how = f"is the right value times `len({name})`, as when a sum takes the place of a mean."
        yield "sum-for-mean", how, partial(_by_length, name, 1), {}
        how = f"is the right value divided by `len({name})`."
        yield "divided-by-rows", how, partial(_by_length, name, -1), {}
    if math.isfinite(gap := yours - base) and abs(gap) > _SLIGHT:
        how = f"is {abs(gap):.4g} too {'high' if gap > 0 else 'low'}."
        yield "constant-offset", how, _changed(lambda x: x + gap), {}
    how = "is very nearly right. Look for a small constant that you add, a clamp, or float32."
    is_close = partial(math.isclose, rel_tol=_SLIGHT, abs_tol=_SLIGHT / 20)
    yield "slightly-off", how, _each(is_close, True), combines
    if len({leaf.base for leaf in sample.wrong_leaves() if _is_number(leaf)}) > 2:
        how = "has the right proportions, but the wrong scale. Check what you divide by."
        yield "wrong-scale", how, _is_scaled, vague
        how = "has the right differences between its values, but they are all shifted."
        yield "shifted", how, _is_shifted, vague


def _factor_text(factor: float) -> str:
    named = (
        text
        for value, text in _NAMED_FACTORS.items()
        if math.isclose(abs(factor), value, rel_tol=1e-6)
    )
    simple = Fraction(abs(factor)).limit_denominator(12)
    is_simple = math.isclose(simple, abs(factor), rel_tol=1e-6)
    return "-" * (factor < 0) + next(named, str(simple) if is_simple else f"{abs(factor):.6g}")


def _is_number(leaf: Leaf, part: Part = None) -> bool:
    return part in (None, leaf.part) and isinstance(leaf.base, int | float)


def _each(fits: Callable[[Any, Any], bool], or_right: bool = False) -> Callable:
    """A test that the numbers of a part fit, and that all else is right."""

    def test(part: Part, sample: Sample) -> bool:
        return all(
            fits(leaf.yours, leaf.base) or (or_right and sample.same(leaf.yours, leaf.base))
            if _is_number(leaf, part)
            else sample.same(leaf.yours, leaf.base)
            for leaf in sample.leaves()
        )

    return test


def _changed(change: Callable[[float], float]) -> Callable:
    def test(part: Part, sample: Sample) -> bool:
        return bool(_each(lambda y, b: sample.same(y, float(change(b))))(part, sample))

    return test


def _by_length(name: str, power: int, part: Part, sample: Sample) -> bool:
    factor = len(sample.args[name]) ** power
    return bool(_changed(lambda x: x * factor)(part, sample))


def _is_rounded(places: int, yours: float, base: float) -> bool:
    if not (math.isfinite(yours) and math.isfinite(base)):
        return str(yours) == str(base)
    return abs(yours - base) <= 0.5001 * 10**-places and abs(yours - round(yours, places)) < 1e-12


def _largest(part: Part, sample: Sample) -> Leaf:
    numbers = (leaf for leaf in sample.leaves() if _is_number(leaf, part))
    return max(numbers, key=lambda leaf: abs(leaf.base), default=Leaf(part, 0, 0))


def _is_scaled(part: Part, sample: Sample) -> bool:
    _, yours, base = _largest(part, sample)
    factor = yours / base if base else 1
    return bool(factor > 0 and _changed(lambda x: x * factor)(part, sample))


def _is_shifted(part: Part, sample: Sample) -> bool:
    _, yours, base = _largest(part, sample)
    return bool(_changed(lambda x: x + yours - base)(part, sample))


def _is_position(part: Part, sample: Sample) -> bool:
    own = [leaf for leaf in sample.leaves() if part in (None, leaf.part)]
    arrays = (arg for arg in sample.args.values() if isinstance(arg, np.ndarray))
    known = [np.unique(arg).tolist() for arg in arrays if arg.dtype.kind in "iU"]
    return all(part in (None, leaf.part) for leaf in sample.wrong_leaves()) and any(
        all(base in labels and yours == labels.index(base) for _, yours, base in own)
        for labels in known
    )
