"""A kernel under construction: its pointers, variables and loops, and its row of loop_driver/table.h."""

from __future__ import annotations

from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

from loop_generator.values import DOUBLE, FLOAT, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, Type, Value

MAX_POINTERS = 8
MAX_VARIABLES = 64
MAX_TRIPS = 263
MAX_NESTED_TRIPS = 67  # keeps a matrix within its zone
MAX_TOTAL_TRIPS = 512  # of an innermost loop, over all its rows
INTEGER_TYPES = {INT8: 2, UINT8: 3, INT16: 5, UINT16: 2, INT32: 6, UINT32: 5, INT64: 1, UINT64: 1}

Choice = TypeVar("Choice")


class Dice(Random):
    def chance(self, percent: int) -> bool:
        return self.randrange(100) < percent

    def weighted(self, weights: dict[Choice, int]) -> Choice:
        return self.choices(list(weights), list(weights.values()))[0]


@dataclass
class Array:
    """A pointer argument, and how one loop goes through it. table.h explains the fields that it shares."""

    number: int
    type: Type
    owner: int
    stride: int = 0
    descends: bool = False
    extra_trips: int = 0
    row_step: int = 0
    is_matrix: bool = False
    alignment: int = 0  # promised to the compiler
    ends_in_zero: bool = False
    base: str = ""  # with `index`, this trip's element
    index: str = ""
    offsets: set[int] = field(default_factory=set)
    is_written: bool = False
    is_overlapped: bool = False

    @property
    def name(self) -> str:
        return f"a{self.number}"

    def read(self, offset: int = 0) -> str:
        """The element counts as touched, so use the text, or the array will end short of its guard page."""
        self.offsets.add(offset)
        if self.index and offset:
            return f"{self.base}[{self.index} {'-' if offset < 0 else '+'} {abs(offset)}]"
        return f"{self.base}[{self.index or offset}]"

    def write(self, value: Value | str, offset: int = 0) -> str:
        self.is_written = True
        return f"{self.read(offset)} = {value};"

    def declaration(self) -> str:
        argument = f"p{self.number}"
        source = f"__builtin_assume_aligned({argument}, {self.alignment})" if self.alignment else argument
        return f"{self.type} *{self.name} = {source};"

    def row(self) -> str:
        integers = "ENDS_IN_ZERO" if self.ends_in_zero else "INTEGERS"
        contents = {FLOAT: "FLOATS", DOUBLE: "DOUBLES"}.get(self.type, integers)
        size, offsets = self.type.bits // 8, self.offsets or {0}
        numbers = (size, self.alignment or size, self.owner, self.descends, self.is_matrix, self.extra_trips,
                   self.stride, self.row_step, min(offsets), max(offsets))
        return f"{{{contents}, {', '.join(str(int(number)) for number in numbers)}}}"


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type

    def __str__(self) -> str:
        return self.name


@dataclass
class Kernel:
    dice: Dice
    planes: int = 0
    suits_vectors: bool = False
    kind: str = "plain"  # one of program.KINDS
    max_trips: int = MAX_TRIPS
    has_constant_trips: bool = False
    counter: str = "{0}"  # table.h's Counter
    arrays: list[Array] = field(default_factory=list)
    declarations: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    integer_results: list[Variable] = field(default_factory=list)
    features: list[str] = field(default_factory=list)

    @property
    def spare_pointers(self) -> int:
        return MAX_POINTERS - len(self.arrays)

    def add_array(self, type: Type, overlaps: Array | None = None) -> Array:
        assert self.spare_pointers
        array = Array(len(self.arrays), type, overlaps.owner if overlaps else len(self.arrays))
        if overlaps:
            array.is_overlapped = overlaps.is_overlapped = True
        self.arrays.append(array)
        return array

    def add_variable(self, type: Type, is_result: bool = True, starts_as: Type | None = None) -> Variable:
        """It starts with a random value. A result is live after the loops."""
        number = len(self.declarations)
        assert number < MAX_VARIABLES
        slot = f"values->{'reals' if type.is_real else 'words'}[{number}]"
        self.declarations.append(f"{type} v{number} = ({starts_as or type}){slot};")
        self.results += [f"{slot} = v{number};"] * is_result
        variable = Variable(f"v{number}", type)
        self.integer_results += [variable] * (is_result and not type.is_real)
        return variable

    def _parameters(self) -> str:
        """Only a pointer with a zone to itself may be restrict."""
        percent = self.dice.choice([50, 100, 100, 100] if self.suits_vectors else [0, 50, 100, 100])
        restricted = {array.number for array in self.arrays if not array.is_overlapped and self.dice.chance(percent)}
        return ", ".join(f"void *{'restrict ' * (number in restricted)}p{number}" for number in range(MAX_POINTERS))

    def text(self, seed: int, loops: list[str]) -> str:
        body = [array.declaration() for array in self.arrays] + self.declarations + loops + ["done:;"] + self.results
        numbers = (self.max_trips, int(self.has_constant_trips), self.planes, len(self.declarations), len(self.arrays))
        return "\n".join([
            f"/* {', '.join(self.features)} */",
            f"void kernel{seed}(int32_t trips, Values *restrict values, {self._parameters()}) {{",
            *indent(body),
            "}",
            f'static const LoopProgram program{seed} = {{"{seed}", kernel{seed}, {", ".join(map(str, numbers))},',
            f"    {self.counter}, {{{', '.join(array.row() for array in self.arrays)}}}}};",
        ])


def indent(lines: list[str]) -> list[str]:
    return ["    " + line for line in lines]


def block(head: str, lines: list[str], tail: str = "") -> list[str]:
    return [f"{head} {{".lstrip(), *indent(lines), f"}} {tail}".rstrip()]
