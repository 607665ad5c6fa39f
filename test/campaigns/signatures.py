"""Random signatures, and the C or IR that passes values through them in both directions.

For signature N, callee_N copies its arguments to `seen` and takes its result from `given`, and caller_N
does the reverse around a call of an external function. comparison.py supplies the other side of each.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

KINDS = {
    "float": "float and double",
    "half": "_Float16 and half",
    "bfloat": "bfloat, in IR",
    "quad": "fp128, in IR",
    "odd-integer": "integers of any width up to 200 bits in IR, and _BitInt in C",
    "complex": "_Complex, in C",
    "aggregate": "structs, and in IR first-class structs and arrays",
    "union": "in C",
    "packed": "packed structs",
    "aligned": "over-aligned structs and byval arguments",
    "homogeneous": "aggregates of one floating or vector type",
    "vector": "vectors of 128 bits",
    "odd-vector": "vectors of any other length",
    "long-vector": "vectors of up to 256 lanes, in IR",
    "mask": "vectors of i1, in IR",
    "odd-lane": "vectors of integers of any width, in IR",
    "indirect": "byval and sret, in IR",
    "variadic": "variable arguments",
}
MEMORY_BYTES = 2048  # of `given` and of `seen`; values wrap round if they need more

Type = TypeVar("Type")


@dataclass(frozen=True)
class Signature(Generic[Type]):
    result: Type | None
    named: tuple[Type, ...]
    variable: tuple[Type, ...] = ()

    def __str__(self) -> str:
        words = [*map(str, self.named), *["..."] * bool(self.variable), *map(str, self.variable)]
        return f"{self.result or 'void'} f({', '.join(words)})"

    def simpler(self) -> list[Signature[Type]]:
        """Each way to leave out one part."""
        named, variable = self.named, self.variable
        shorter = [Signature(self.result, named[:at] + named[at + 1:], variable) for at in range(len(named))]
        return ([Signature(None, named, variable)] * (self.result is not None)
                + [Signature(self.result, named, variable[:at] + variable[at + 1:]) for at in range(len(variable))]
                + [signature for signature in shorter if signature.named or not variable])


class Language(Protocol[Type]):
    suffix: str

    def signature(self, dice: Dice) -> Signature[Type]: ...

    def source(self, signatures: list[Signature[Type]]) -> str: ...


@dataclass
class Dice:
    """Seeded choices among the kinds that are allowed."""

    seed: str
    kinds: frozenset[str]
    random: random.Random = field(init=False)

    def __post_init__(self) -> None:
        self.random = random.Random(self.seed)

    def allows(self, kind: str, chance: float = 1) -> bool:
        return (not kind or kind in self.kinds) and self.random.random() < chance

    def pick(self, *choices: tuple[str, Type]) -> Type:
        """Each choice has the kind that it needs, or ""."""
        return self.random.choice([choice for kind, choice in choices if self.allows(kind)])

    def several(self, make: Callable[[], Type], least: int, most: int) -> tuple[Type, ...]:
        return tuple(make() for _ in range(self.random.randint(least, most)))

    def arguments(self, make: Callable[[], Type], filler: Type) -> tuple[Type, ...]:
        """At least one. A run of fillers brings the others to the end of the registers."""
        run = (filler,) * self.random.choice([0, 0, 0, 1, 2, 3, 5, 7, 13, 15])
        return self.several(make, 0, 2) + run + self.several(make, 1, 5)


def noise() -> bytes:
    """What `given` starts as. No part of it is a NaN."""
    return bytes(byte & (0xbf if at % 2 else 0xff) for at, byte in enumerate(random.Random(0).randbytes(MEMORY_BYTES)))
