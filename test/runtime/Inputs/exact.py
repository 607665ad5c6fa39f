"""IEEE 754 arithmetic on bit patterns, by way of exact fractions: the model for the run-time library."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction

MODES = {"nearest": round, "zero": math.trunc, "down": math.floor, "up": math.ceil}  # round() takes ties to even


@dataclass
class Environment:
    mode: str = "nearest"
    flags: set[str] = field(default_factory=set)


_environments = [Environment()]


@contextmanager
def environment(mode: str) -> Iterator[set[str]]:
    """Operations inside round in this mode, and add their flags to the set."""
    _environments.append(Environment(mode))
    yield _environments[-1].flags
    _environments.pop()


def raising(result: int, *flags: str) -> int:
    _environments[-1].flags.update(flags)
    return result


def in_current_mode(value: Fraction) -> int:
    return MODES[_environments[-1].mode](value)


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
        biased, significand = divmod(bits % self.sign, 1 << self.fraction_bits)
        significand += (biased > 0) << self.fraction_bits
        exponent = max(biased, 1) - self.bias - self.fraction_bits
        return scaled(-significand if bits & self.sign else significand, exponent)

    def bits(self, value: int | Fraction, sign_of_zero: int = 0) -> int:
        """A value is tiny if it is so before rounding."""
        if value == 0:
            return sign_of_zero & self.sign
        leading = logarithm(abs(Fraction(value)))
        exponent = max(leading, 1 - self.bias)
        significand = scaled(value, self.fraction_bits - exponent)
        magnitude = ((exponent + self.bias - 1) << self.fraction_bits) + abs(in_current_mode(significand))
        if magnitude >= self.infinity:
            goes_outwards = in_current_mode(Fraction(-3 if value < 0 else 3, 4)) != 0
            magnitude = raising(self.infinity - (not goes_outwards), "overflow", "inexact")
        elif significand.denominator != 1:
            raising(0, "inexact", *["underflow"] * (leading < exponent))
        return magnitude | self.sign * (value < 0)

    def invalid(self) -> int:
        return raising(self.nan, "invalid")

    def check_signalling(self, *operands: int) -> None:
        if any(self.is_nan(bits) and not bits & self.quiet for bits in operands):
            self.invalid()


def rounded_sum(real: Real, total: Fraction, first_sign: int, second_sign: int) -> int:
    is_down = _environments[-1].mode == "down"
    return real.bits(total, first_sign | second_sign if is_down else first_sign & second_sign)


def passes_nans(operation: Callable[..., int]) -> Callable[..., int]:
    """The first NaN among the operands is the result, made quiet."""
    def checked(real: Real, *operands: int) -> int:
        real.check_signalling(*operands)
        nans = [bits | real.quiet for bits in operands if real.is_nan(bits)]
        return nans[0] if nans else operation(real, *operands)
    return checked


@passes_nans
def add(real: Real, a: int, b: int) -> int:
    if real.is_infinite(a) or real.is_infinite(b):
        return real.invalid() if a ^ b == real.sign else a if real.is_infinite(a) else b
    return rounded_sum(real, real.value(a) + real.value(b), a, b)


@passes_nans
def subtract(real: Real, a: int, b: int) -> int:
    return add(real, a, b ^ real.sign)


@passes_nans
def multiply(real: Real, a: int, b: int) -> int:
    if real.is_infinite(a) or real.is_infinite(b):
        return real.invalid() if real.is_zero(a) or real.is_zero(b) else (a ^ b) & real.sign | real.infinity
    return real.bits(real.value(a) * real.value(b), a ^ b)


@passes_nans
def divide(real: Real, a: int, b: int) -> int:
    if real.is_infinite(a) and real.is_infinite(b) or real.is_zero(a) and real.is_zero(b):
        return real.invalid()
    if real.is_infinite(a) or real.is_zero(b):
        return raising((a ^ b) & real.sign | real.infinity, *["divide"] * (not real.is_infinite(a)))
    return real.bits(0 if real.is_infinite(b) else real.value(a) / real.value(b), a ^ b)


def fused_multiply_add(real: Real, a: int, b: int, c: int) -> int:
    if any(bits % real.sign >= real.infinity for bits in (a, b)):
        return add(real, multiply(real, a, b), c)
    if c % real.sign >= real.infinity:
        return add(real, 0, c)
    return rounded_sum(real, real.value(a) * real.value(b) + real.value(c), a ^ b, c)


@passes_nans
def modulo(real: Real, a: int, b: int) -> int:
    if real.is_infinite(a) or real.is_zero(b):
        return real.invalid()
    if real.is_infinite(b):
        return a
    return real.bits(abs(real.value(a)) % abs(real.value(b))) | a & real.sign


@passes_nans
def square_root(real: Real, a: int) -> int:
    if real.is_zero(a) or a == real.infinity:
        return a
    if a & real.sign:
        return real.invalid()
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
    return add(real, a, 0) if a % real.sign >= real.infinity else real.bits(rounding(real.value(a)), a)


def noting_inexact(rounding: Callable[[Fraction], int], value: Fraction) -> int:
    return raising(rounding(value), *["inexact"] * (value.denominator != 1))


def ties_away(value: Fraction) -> int:
    return math.trunc(value + Fraction(-1 if value < 0 else 1, 2))


def extreme(real: Real, a: int, b: int, choose: Callable[..., int]) -> int:
    real.check_signalling(a, b)
    numbers = [bits for bits in (a, b) if not real.is_nan(bits)]
    return choose(numbers, key=lambda bits: (real.value(bits), -bits)) if numbers else a | real.quiet


def load_exponent(real: Real, a: int, count: int) -> int:
    if a % real.sign >= real.infinity:
        return add(real, a, 0)
    return real.bits(scaled(real.value(a), max(-100000, min(count, 100000))), a)


def binary_exponent(real: Real, a: int) -> int:
    real.check_signalling(a)
    return logarithm(abs(real.value(a))) + 1 if 0 < a % real.sign < real.infinity else 0


def convert(to: Real, source: Real, a: int) -> int:
    sign = to.sign * (a >= source.sign)
    source.check_signalling(a)
    if source.is_nan(a):
        return sign | to.nan | a % (1 << source.fraction_bits) << to.fraction_bits >> source.fraction_bits
    return sign | to.infinity if source.is_infinite(a) else to.bits(source.value(a), sign)


def to_integer(to: Integer, source: Real, a: int) -> int:
    if source.is_nan(a):
        return raising(0, "invalid")
    whole = math.trunc(source.value(a)) << to.width * source.is_infinite(a)
    if to.saturate(whole) != whole:
        return raising(to.bits(to.saturate(whole)), "invalid")
    return to.bits(noting_inexact(math.trunc, source.value(a)))
