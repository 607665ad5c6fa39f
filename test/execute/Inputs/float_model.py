"""IEEE 754 formats in exact arithmetic. A number is a Fraction, or a float for zeros, infinities and NaN."""

import math
from fractions import Fraction


class Format:
    def __init__(self, name, bits, fraction):
        self.name, self.bits, self.fraction = name, bits, fraction
        self.bias = (1 << bits - 2 - fraction) - 1
        self.sign = 1 << bits - 1
        self.infinity = self.sign - (1 << fraction)
        self.nan = self.infinity | 1 << fraction - 1

    def decode(self, pattern):
        size, sign = pattern % self.sign, -1 if pattern & self.sign else 1
        if size == 0 or size >= self.infinity:
            return math.nan if size > self.infinity else math.copysign(math.inf if size else 0.0, sign)
        field, digits = divmod(size, 1 << self.fraction)
        scale = Fraction(2) ** (max(field, 1) - self.bias - self.fraction)
        return sign * (digits + (bool(field) << self.fraction)) * scale

    def encode(self, value):
        """Rounds to nearest, ties to even."""
        if is_nan(value):
            return self.nan
        sign = self.sign * is_negative(value)
        if isinstance(value, float) or value == 0:
            return sign | self.infinity * (value != 0)
        size = abs(Fraction(value))
        exponent = size.numerator.bit_length() - size.denominator.bit_length()
        exponent = max(exponent - (size < Fraction(2) ** exponent), 1 - self.bias)
        digits = round(size / Fraction(2) ** (exponent - self.fraction))
        return sign | min(((exponent + self.bias - 1) << self.fraction) + digits, self.infinity)

    def samples(self, generator, count):
        one = self.bias << self.fraction
        edges = [0, 1, (1 << self.fraction) - 1, 1 << self.fraction, one, one + 1, one - 1, self.infinity - 1,
                 self.infinity, self.nan, self.encode(Fraction(5, 2)), self.encode(128), self.encode(2 ** 31)]
        near = (one + generator.randrange(-12 << self.fraction, 14 << self.fraction) for _ in range(count))
        sizes = edges + list(near) + [generator.randrange(self.infinity) for _ in range(count // 4)]
        return [size | sign for size in sizes for sign in (0, self.sign)]


def is_nan(value):
    return value != value


def is_negative(value):
    return math.copysign(1, value) < 0 if isinstance(value, float) else value < 0


def like_float(value):
    """Only its sign and class matter beside a zero, an infinity or a NaN."""
    return value if isinstance(value, float) else -1.0 if value < 0 else 1.0


def add(a, b):
    if isinstance(a, float) and isinstance(b, float):
        return a + b
    if isinstance(a, float) or isinstance(b, float):
        special, other = (a, b) if isinstance(a, float) else (b, a)
        return other if special == 0 else special
    return a + b or 0.0


def multiply(a, b):
    return like_float(a) * like_float(b) if isinstance(a, float) or isinstance(b, float) else a * b


def divide(a, b):
    if not isinstance(b, float):
        return multiply(a, 1 / b)
    return multiply(a, math.copysign(math.inf, b) if b == 0 else 1 / b)


def whole(a, rounding):
    return a if isinstance(a, float) else Fraction(rounding(a)) or math.copysign(0.0, like_float(a))


def extreme(choose, a, b):
    return math.nan if is_nan(a) or is_nan(b) else choose(a, b, key=lambda each: (each, not is_negative(each)))


FORMATS = [Format("half", 16, 10), Format("bfloat", 16, 7), Format("float", 32, 23), Format("double", 64, 52),
           Format("fp128", 128, 112)]
