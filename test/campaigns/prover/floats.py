"""The floating operations that the language of meanings takes as given, on known numbers. They round to nearest."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Union

FRACTION_BITS = {16: 10, 32: 23, 64: 52}
# Zeros, infinities and NaNs are Python's floats, whose arithmetic has the right signs. All else is exact.
Real = Union[float, Fraction]


def _bias(bits: int) -> int:
    return (1 << bits - FRACTION_BITS[bits] - 2) - 1


def _decoded(bits: int, value: int) -> Real:
    fraction, sign = FRACTION_BITS[bits], -1 if value >> bits - 1 & 1 else 1
    field, rest = divmod(value & (1 << bits - 1) - 1, 1 << fraction)
    if field == 2 * _bias(bits) + 1:
        return math.nan if rest else sign * math.inf
    size = (rest | (field > 0) << fraction) * Fraction(2) ** (max(field, 1) - _bias(bits) - fraction)
    return sign * (size or 0.0)


def _encoded(bits: int, value: Real) -> int:
    fraction, infinity = FRACTION_BITS[bits], 2 * _bias(bits) + 1 << FRACTION_BITS[bits]
    if isinstance(value, float):
        return (1 << bits) - 1 if math.isnan(value) else (math.copysign(1,
                                                                        value) < 0) << bits - 1 | infinity * bool(value)
    size = abs(value)
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent = max(exponent - (size < Fraction(2) ** exponent), 1 - _bias(bits))
    rounded = round(size / Fraction(2) ** (exponent - fraction)) + (exponent + _bias(bits) - 1 << fraction)
    return (value < 0) << bits - 1 | min(rounded, infinity)


def _rough(value: Real) -> float:
    return value if isinstance(value, float) else 1.0 if value > 0 else -1.0


def _product(first: Real, second: Real) -> Real:
    return _rough(first) * _rough(second) if float in (type(first), type(second)) else first * second


def _sum(first: Real, second: Real) -> Real:
    if isinstance(first, Fraction) and isinstance(second, Fraction):
        return first + second or 0.0
    return first if first and not second else second if second and not first else _rough(first) + _rough(second)


def _reciprocal(value: Real) -> Real:
    return 1 / value if value else math.copysign(math.inf, value)


def _root(value: Real) -> Real:
    if isinstance(value, float) or value < 0:
        return math.nan if value < 0 else value
    square = int(value * 4 ** 1200)
    root = math.isqrt(square)
    return Fraction(2 * root + (root * root != square), 2 ** 1201)


def operate(name: str, bits: int, inputs: list[int]) -> int:
    first, *rest = (_decoded(bits, value) for value in inputs[:3])
    if name == "fma":
        return _encoded(bits, _product(_sum(_product(first, rest[0]), rest[1]), Fraction(2) ** inputs[3]))
    if name == "fsqrt":
        return _encoded(bits, _root(first))
    second = _reciprocal(rest[0]) if name == "fdiv" else rest[0]
    return _encoded(bits, _sum(first, second) if name == "fadd" else _product(first, second))
