"""Pools of seeded values, one for each kind of input. The driver points a probe's inputs at random parts of them."""

from __future__ import annotations

import functools
import struct
from collections.abc import Callable
from pathlib import Path
from random import Random

from commands import digest, remembered

POOL_BYTES = 4096 + 16384 + 4096  # with its margins, as in table.h
RUN_BYTES = 64  # neighbours share a temper, so that whole vectors are small, or extreme
EXPONENT_BITS = {16: 5, 32: 8, 64: 11}

Draw = Callable[[Random, int, int], int]  # from the width in bits and a temper, which is 0 to 7


def edge_integer(random: Random, bits: int) -> int:
    power = 1 << random.choice([0, bits - 1, bits - 1, bits - 2, bits // 2, bits // 2 - 1, random.randrange(bits)])
    return random.choice([1, -1]) * power + random.choice([-1, 0, 0, 1])


def integer(random: Random, bits: int, temper: int) -> int:
    match temper if temper < 5 else random.randrange(6):
        case 0:
            return edge_integer(random, bits)
        case 1:
            return random.randint(-bits - 2, bits + 2) * random.choice([1, 1, 1, 2])
        case 2:
            return random.choice([0, 1, -1, 1 << bits - 1, 1 << bits - 1, (1 << bits - 1) - 1])
        case 5:
            return random.choice([1, -1]) * random.getrandbits(random.randint(1, bits))
    return random.getrandbits(bits)


def float_bits(value: float, bits: int) -> int:
    return int.from_bytes(struct.pack({16: "<e", 32: "<f", 64: "<d"}[bits], value), "little")


def infinity(bits: int) -> int:
    return float_bits(float("inf"), bits)


def tame_float(random: Random, bits: int, temper: int) -> int:
    """Zero, or from 1/4 to 120 in size. Halves and ties are common."""
    if temper < 2 or random.random() < 0.3:
        return float_bits(random.randint(-8, 8) / 2, bits)
    return float_bits(random.choice([1, -1]) * 2 ** random.uniform(-2, 6.9), bits)


def special_float(random: Random, bits: int, temper: int) -> int:
    """Tame, infinite, minus zero or a quiet NaN."""
    if random.random() < 0.8:
        return tame_float(random, bits, temper)
    return float_bits(float(random.choice(["inf", "-inf", "nan", "-0"])), bits)


def any_float(random: Random, bits: int, temper: int) -> int:
    unit = 1 << bits - 1 - EXPONENT_BITS[bits]
    fraction, top = random.randrange(unit), infinity(bits)
    limit = float_bits(2.0 ** (15 if bits == 16 else random.choice([15, 16, 31, 32])), bits)
    edges = [0, 0, 1, fraction, unit, top - 1, top, top + unit // 2, top + 1, top + fraction, limit, limit - 1]
    match temper if temper < 4 else random.randrange(4):
        case 0:
            return random.choice(edges) | random.getrandbits(1) << bits - 1
        case 1:
            return random.getrandbits(bits)
    return tame_float(random, bits, temper)


def predicate(random: Random, bits: int, temper: int) -> int:
    """An MVE predicate: any bits, whole lanes, or the first few bytes."""
    lane = random.choice([1, 1, 1, 2, 4, 8])
    lanes = sum(random.getrandbits(1) * ((1 << lane) - 1) << at for at in range(0, bits, lane))
    return lanes if random.random() < 0.85 else random.choice([0, -1, (1 << random.randrange(bits)) - 1])


def count(random: Random, bits: int, temper: int) -> int:
    """Of elements for a loop: at most 70, and sometimes zero or below."""
    return random.choice([random.randint(-3, 18), random.randint(1, 70), random.choice([0, 4, 8, 16, 32, -40])])


KINDS: dict[str, tuple[Draw, int]] = {
    **{f"int{bits}": (integer, bits) for bits in (8, 16, 32, 64)},
    **{f"float{bits}": (any_float, bits) for bits in (16, 32)},
    **{f"tame{bits}": (tame_float, bits) for bits in EXPONENT_BITS},
    **{f"special{bits}": (special_float, bits) for bits in EXPONENT_BITS},
    "predicate": (predicate, 16),
    "count": (count, 32),
}


def letter(kind: str) -> str:
    return chr(ord("A") + list(KINDS).index(kind))


def pool(kind: str, seed: int) -> bytes:
    random, (draw, bits) = Random(f"{kind} {seed}"), KINDS[kind]
    tempers = [random.randrange(8) for _ in range(POOL_BYTES // RUN_BYTES)]
    values = (draw(random, bits, temper) % (1 << bits) for temper in tempers for _ in range(RUN_BYTES * 8 // bits))
    return b"".join(value.to_bytes(bits // 8, "little") for value in values)


@functools.cache
def source(seed: int) -> Path:
    """A C file that defines the pools."""
    def write(path: Path) -> None:
        rows = (",".join(f"{word:#x}" for word, in struct.iter_unpack("<I", pool(kind, seed))) for kind in KINDS)
        body = "},\n{".join(rows)
        path.write_text(f"_Alignas(256) const unsigned probe_pools[][{POOL_BYTES // 4}] = {{{{{body}}}}};\n")

    return remembered(f"pools-{digest(seed, Path(__file__).read_bytes())}.c", write)
