"""IEEE 754 arithmetic on bit patterns, by way of exact fractions: the model for the run-time library."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction


def scaled(value: int | Fraction, exponent: int) -> Fraction:
    return Fraction(value.numerator << max(exponent, 0), value.denominator << max(-exponent, 0))


def logarithm(value: Fraction) -> int:
    """The exponent of a positive value's leading bit."""
    guess = value.numerator.bit_length() - value.denominator.bit_length()
    return guess - (scaled(1, guess) > value)


@dataclass(frozen=True)
class Integer:
    width: int
    is_signed: bool

    @property
    def name(self) -> str:
        return f"i{self.width}"

    def bits(self, value: int) -> int:
        return value % (1 << self.width)

    def value(self, bits: int) -> int:
        return bits - (bits >> (self.width - 1) << self.width) * self.is_signed

    def saturate(self, value: int) -> int:
        least = -(1 << (self.width - 1)) * self.is_signed
        return max(least, min(value, least + (1 << self.width) - 1))


@dataclass(frozen=True)
class Real:
    name: str
    width: int
    fraction_bits: int

    @property
    def sign(self) -> int:
        return 1 << (self.width - 1)

    @property
    def infinity(self) -> int:
        return self.sign - (1 << self.fraction_bits)

    @property
    def quiet(self) -> int:
        return 1 << (self.fraction_bits - 1)

    @property
    def nan(self) -> int:
        return self.infinity | self.quiet

    @property
    def bias(self) -> int:
        return self.infinity >> (self.fraction_bits + 1)

    def is_nan(self, bits: int) -> bool:
        return bits % self.sign > self.infinity

    def is_infinite(self, bits: int) -> bool:
        return bits % self.sign == self.infinity

    def is_zero(self, bits: int) -> bool:
        return bits % self.sign == 0

    def value(self, bits: int) -> Fraction:
        """An infinity counts as the power of two after the largest number."""
        field, significand = divmod(bits % self.sign, 1 << self.fraction_bits)
        significand += (field > 0) << self.fraction_bits
        exponent = max(field, 1) - self.bias - self.fraction_bits
        return scaled(-significand if bits & self.sign else significand, exponent)

    def bits(self, value: int | Fraction, sign_of_zero: int = 0) -> int:
        """Python's round() takes ties to even."""
        if value == 0:
            return sign_of_zero & self.sign
        exponent = max(logarithm(abs(Fraction(value))), 1 - self.bias)
        significand = round(scaled(abs(value), self.fraction_bits - exponent))
        magnitude = ((exponent + self.bias - 1) << self.fraction_bits) + significand
        return min(magnitude, self.infinity) | self.sign * (value < 0)


def passes_nans(operation: Callable[..., int]) -> Callable[..., int]:
    """The first NaN among the operands is the result, made quiet."""
    def checked(real: Real, *operands: int) -> int:
        nans = [bits | real.quiet for bits in operands if real.is_nan(bits)]
        return nans[0] if nans else operation(real, *operands)
    return checked


@passes_nans
def add(real: Real, a: int, b: int) -> int:
    if real.is_infinite(a) or real.is_infinite(b):
        return real.nan if a ^ b == real.sign else a if real.is_infinite(a) else b
    return real.bits(real.value(a) + real.value(b), a & b)


@passes_nans
def subtract(real: Real, a: int, b: int) -> int:
    return add(real, a, b ^ real.sign)


@passes_nans
def multiply(real: Real, a: int, b: int) -> int:
    if real.is_infinite(a) or real.is_infinite(b):
        return real.nan if real.is_zero(a) or real.is_zero(b) else (a ^ b) & real.sign | real.infinity
    return real.bits(real.value(a) * real.value(b), a ^ b)


@passes_nans
def divide(real: Real, a: int, b: int) -> int:
    if real.is_infinite(a) and real.is_infinite(b) or real.is_zero(a) and real.is_zero(b):
        return real.nan
    if real.is_infinite(a) or real.is_zero(b):
        return (a ^ b) & real.sign | real.infinity
    return real.bits(0 if real.is_infinite(b) else real.value(a) / real.value(b), a ^ b)


def fused_multiply_add(real: Real, a: int, b: int, c: int) -> int:
    if any(bits % real.sign >= real.infinity for bits in (a, b)):
        return add(real, multiply(real, a, b), c)
    if c % real.sign >= real.infinity:
        return add(real, 0, c)
    return real.bits(real.value(a) * real.value(b) + real.value(c), (a ^ b) & c)


@passes_nans
def modulo(real: Real, a: int, b: int) -> int:
    if real.is_infinite(a) or real.is_zero(b):
        return real.nan
    return real.bits(abs(real.value(a)) % abs(real.value(b))) | a & real.sign


@passes_nans
def square_root(real: Real, a: int) -> int:
    if real.is_zero(a) or a == real.infinity:
        return a
    if a & real.sign:
        return real.nan
    shift = 2 * real.fraction_bits - logarithm(real.value(a)) // 2
    square = int(scaled(real.value(a), 2 * shift))
    root = math.isqrt(square)
    return real.bits(scaled(2 * root + (root * root != square), -shift - 1))


def power(real: Real, a: int, count: int) -> int:
    result = a if count % 2 else real.bits(1)
    for position in range(1, abs(count).bit_length()):
        a = multiply(real, a, a)
        result = multiply(real, result, a) if abs(count) >> position & 1 else result
    return divide(real, real.bits(1), result) if count < 0 else result


def to_integral(real: Real, a: int, rounding: Callable[[Fraction], int]) -> int:
    return a | real.quiet if real.is_nan(a) else real.bits(rounding(real.value(a)), a)


def ties_away(value: Fraction) -> int:
    return math.trunc(value + Fraction(-1 if value < 0 else 1, 2))


def extreme(real: Real, a: int, b: int, choose: Callable[..., int]) -> int:
    numbers = [bits for bits in (a, b) if not real.is_nan(bits)]
    return choose(numbers, key=lambda bits: (real.value(bits), -bits)) if numbers else a | real.quiet


def load_exponent(real: Real, a: int, count: int) -> int:
    if a % real.sign >= real.infinity:
        return add(real, a, 0)
    return real.bits(scaled(real.value(a), max(-100000, min(count, 100000))), a)


def binary_exponent(real: Real, a: int) -> int:
    return logarithm(abs(real.value(a))) + 1 if 0 < a % real.sign < real.infinity else 0


def convert(to: Real, source: Real, a: int) -> int:
    sign = to.sign * (a >= source.sign)
    if source.is_nan(a):
        return sign | to.nan | a % (1 << source.fraction_bits) << to.fraction_bits >> source.fraction_bits
    return sign | to.infinity if source.is_infinite(a) else to.bits(source.value(a), sign)


def to_integer(to: Integer, source: Real, a: int) -> int:
    if source.is_nan(a):
        return 0
    return to.bits(to.saturate(math.trunc(source.value(a)) << to.width * source.is_infinite(a)))
