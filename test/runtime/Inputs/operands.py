"""Operands for the run-time library's tests: edge values, and random ones that are rich in ties and carries."""

from __future__ import annotations

from itertools import product
from random import Random

from exact import Integer, Real

Type = Integer | Real


def pattern(random: Random, width: int) -> int:
    """Random bits, or long runs of equal bits, or a few bits and then zeros."""
    kind = random.randrange(4)
    if kind == 0:
        bits = 0
        for _ in range(random.randrange(6)):
            bits ^= (1 << random.randint(0, width)) - 1
        return bits
    zeros = random.randrange(width) if kind == 1 else 0
    return random.getrandbits(width) >> zeros << zeros


def edges(kind: Type) -> list[int]:
    if isinstance(kind, Integer):
        top, middle = 1 << (kind.width - 1), 1 << (kind.width // 2)
        return [kind.bits(value) for value in (0, 1, 2, 3, -1, -2, top, top - 1, top + 1, middle, middle - 1, -middle)]
    normal, one = 1 << kind.fraction_bits, kind.bits(1)
    magnitudes = [0, 1, normal - 1, normal, one - normal, one, one + 1, kind.infinity - 1, kind.infinity]
    return magnitudes + [bits | kind.sign for bits in magnitudes] + [kind.nan | kind.sign | 2, kind.infinity | 1]


def random_real(random: Random, real: Real, exponent: int) -> int:
    field = max(0, min(exponent + real.bias, 2 * real.bias))
    significand = pattern(random, real.fraction_bits) >> (field == 0) * random.randrange(real.fraction_bits)
    return random.getrandbits(1) * real.sign | field << real.fraction_bits | significand


def random_value(random: Random, kind: Type) -> int:
    """Exponents gather where results overflow, turn subnormal or lose their fraction."""
    if isinstance(kind, Integer):
        value = pattern(random, kind.width) >> random.randrange(kind.width)
        return kind.bits(-value if random.randrange(3) == 0 else value)
    centre = random.choice([0, 0, 0, kind.fraction_bits // 2, kind.bias, -kind.bias, kind.bias // 2, -kind.bias // 2])
    spread = random.choice([2, kind.fraction_bits + 4])
    return random_real(random, kind, centre + random.randint(-spread, spread))


def near_tie(random: Random, source: Type, to: Real) -> int:
    """A value of `source` at or beside the midpoint of two neighbours in `to`."""
    below = random.choice([random_value(random, to) % to.sign, random.choice(edges(to)) % to.infinity])
    if isinstance(source, Integer):
        below = min(to.bits(pattern(random, source.width) >> random.randrange(source.width)), to.infinity - 1)
    middle = (to.value(below) + to.value(below + 1)) / 2 * random.choice([1, -1])
    bits = source.bits(int(middle)) if isinstance(source, Integer) else source.bits(middle)
    return (bits + random.randint(-1, 1)) % (1 << source.width)


def rows(random: Random, kinds: tuple[Type, ...], count: int) -> list[tuple[int, ...]]:
    """Every pair of edge values meets. A third operand is drawn at random."""
    pairs = product(*map(edges, kinds[:2]))
    chosen = [pair + tuple(random.choice(edges(kind)) for kind in kinds[2:]) for pair in pairs]
    return chosen + [tuple(random_value(random, kind) for kind in kinds) for _ in range(count)]
