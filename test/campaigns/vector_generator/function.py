"""A function under construction: its types, values and lines of IR."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from loop_generator.kernel import Dice

FLOAT_NAMES = {16: "half", 32: "float", 64: "double"}
MAX_INPUTS = 64  # as in probes/table.h


@dataclass(frozen=True)
class Type:
    lanes: int  # 0 for a scalar
    bits: int
    is_float: bool = False

    def __str__(self) -> str:
        element = FLOAT_NAMES[self.bits] if self.is_float else f"i{self.bits}"
        return f"<{self.lanes} x {element}>" if self.lanes else element

    def with_lanes(self, lanes: int) -> Type:
        return replace(self, lanes=lanes)

    def integer(self, bits: int = 0) -> Type:
        return Type(self.lanes, bits or self.bits)

    @property
    def element(self) -> Type:
        return self.with_lanes(0)

    @property
    def mask(self) -> Type:
        return self.integer(1)

    @property
    def stored(self) -> Type:
        """With lanes of 1, 2, 4 or 8 bytes, so that no spare bits reach memory."""
        return replace(self, bits=max(8, 1 << (self.bits - 1).bit_length()))

    @property
    def size(self) -> int:
        return max(self.lanes, 1) * self.stored.bits // 8


@dataclass(frozen=True)
class PointerType(Type):
    def __str__(self) -> str:
        return f"<{self.lanes} x ptr>" if self.lanes else "ptr"


INDEX = Type(0, 32)
POINTER = PointerType(0, 32)


@dataclass(frozen=True)
class Value:
    type: Type
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


def _float_literal(bits: int, number: float) -> str:
    """The parser takes only numbers that the type holds exactly."""
    code = {16: "<e", 32: "<f", 64: "<d"}[bits]
    rounded, = struct.unpack(code, struct.pack(code, number))
    is_short = math.isfinite(rounded) and float(f"{rounded:.6e}") == rounded
    return f"{rounded:.6e}" if is_short else f"0x{struct.pack('>d', rounded).hex().upper()}"


def literal(type: Type, number: float) -> str:
    if type.is_float:
        return _float_literal(type.bits, number)
    return str((int(number) + (1 << type.bits - 1)) % (1 << type.bits) - (1 << type.bits - 1))


def splat(type: Type, number: float) -> Value:
    return Value(type, f"splat ({type.element} {literal(type, number)})" if type.lanes else literal(type, number))


def constants(type: Type, numbers: Sequence[float]) -> Value:
    return Value(type, "<" + ", ".join(f"{type.element} {literal(type, number)}" for number in numbers) + ">")


@dataclass
class Function:
    name: str
    dice: Dice
    register_bytes: int
    produce: Callable[[Function, Type], Value]  # chooses an operation that gives the type
    depth: int = 0  # how many more operations may lie between here and an input
    lines: list[str] = field(default_factory=list)
    helpers: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    output_bytes: int = 0
    visible: list[Value] = field(default_factory=list)  # values that may be used again
    features: list[str] = field(default_factory=list)
    block: str = "entry"
    names: int = 0

    @property
    def can_round(self) -> bool:
        """Hexagon rounds to integers, and fuses other types than float, in C functions that the runtime lacks."""
        return self.register_bytes == 16

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def define(self, text: str) -> str:
        name = self.fresh("%v")
        self.lines.append(f"  {name} = {text}")
        return name

    def emit(self, type: Type, text: str) -> Value:
        return Value(type, self.define(text))

    def do(self, text: str) -> None:
        self.lines.append(f"  {text}")

    def start_block(self, label: str) -> None:
        self.lines.append(f"{label}:")
        self.block = label

    @contextmanager
    def scope(self, *given: Value) -> Iterator[None]:
        """Values made inside are not used again outside."""
        outer, self.visible = self.visible, self.visible + list(given)
        yield
        self.visible = outer

    def value(self, type: Type) -> Value:
        known = [value for value in self.visible if value.type == type]
        if known and self.dice.chance(20):
            return self.dice.choice(known)
        self.depth -= 1
        value = self.produce(self, type)
        self.depth += 1
        assert value.type == type
        self.visible.append(value)
        return value

    def fits(self, type: Type) -> bool:
        return 0 < type.lanes * type.bits <= 8 * 8 * self.register_bytes and type.lanes <= 4 * self.register_bytes

    def binary(self, operation: str, a: Value, b: Value | float) -> Value:
        return self.emit(a.type, f"{operation} {a}, {(b if isinstance(b, Value) else splat(a.type, b)).name}")

    def compare(self, relation: str, a: Value, b: Value | float) -> Value:
        return replace(self.binary(f"{'f' if a.type.is_float else 'i'}cmp {relation}", a, b), type=a.type.mask)

    def select(self, condition: Value, a: Value, b: Value) -> Value:
        return self.emit(a.type, f"select {condition}, {a}, {b}")

    def cast(self, operation: str, value: Value, type: Type) -> Value:
        return value if value.type == type else self.emit(type, f"{operation} {value} to {type}")

    def resize(self, value: Value, bits: int, is_signed: bool = False) -> Value:
        operation = "trunc" if bits < value.type.bits else "sext" if is_signed else "zext"
        return self.cast(operation, value, value.type.integer(bits))

    def intrinsic(self, name: str, type: Type, *arguments: object) -> Value:
        """LLVM's parser declares it, and adds the types to its name."""
        return self.emit(type, f"call {type} @llvm.{name}({', '.join(map(str, arguments))})")

    def shuffle(self, a: Value, b: Value | None, indices: Sequence[int]) -> Value:
        mask = constants(INDEX.with_lanes(len(indices)), indices)
        return self.emit(a.type.with_lanes(len(indices)), f"shufflevector {a}, {b or f'{a.type} poison'}, {mask}")

    def broadcast(self, scalar: Value, lanes: int) -> Value:
        type = scalar.type.with_lanes(lanes)
        return self.shuffle(self.emit(type, f"insertelement {type} poison, {scalar}, i32 0"), None, [0] * lanes)

    def offset(self, pointer: str, distance: int) -> str:
        return self.define(f"getelementptr i8, ptr {pointer}, i32 {distance}") if distance else pointer

    def input(self, kind: str) -> str:
        """A pointer into the pool, aligned to a register."""
        if len(self.inputs) < MAX_INPUTS // 2 or kind not in self.inputs:
            self.inputs.append(kind)
            number = len(self.inputs) - 1
        else:
            number = self.dice.choice([number for number, other in enumerate(self.inputs) if other == kind])
        return self.define(f"load ptr, ptr {self.offset('%in', 4 * number)}")

    def output(self, size: int) -> str:
        """A pointer to so many more bytes of the output, aligned to a register."""
        start = self.output_bytes
        self.output_bytes += -(-size // self.register_bytes) * self.register_bytes
        return self.offset("%out", start)

    def text(self) -> str:
        head = [f"; {', '.join(dict.fromkeys(self.features))}", f"define void @{self.name}(ptr %out, ptr %in) {{"]
        return "\n".join([*head, "entry:", *self.lines, "  ret void", "}", *self.helpers, ""])
