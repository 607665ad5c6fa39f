"""Where values come from and where they go: constants, loads, stores, gathers and scatters."""

from __future__ import annotations

from probes.pools import edge_integer
from vector_generator.function import INDEX, Function, Type, Value, constants, splat

SPREAD = 128  # elements over which a gather or scatter ranges


def _pool(function: Function, type: Type) -> str:
    kind = "int" if not type.is_float else "special" if function.dice.chance(20) else "tame"
    return function.input(f"{kind}{type.stored.bits}")


def _narrow(function: Function, value: Value, type: Type) -> Value:
    return function.cast("trunc", value, type)


def _place(function: Function, pointer: str, type: Type, may_split_lanes: bool) -> tuple[str, int]:
    """A pointer up to a register further on, and an alignment that holds for it."""
    lane = type.stored.bits // 8
    step = function.dice.choice([function.register_bytes] * 3 + [lane, lane, 1 if may_split_lanes else lane])
    distance = function.dice.randrange(0, function.register_bytes + 1, step)
    return function.offset(pointer, distance), step if function.dice.chance(90) else 1


def _source(function: Function, type: Type) -> tuple[str, int]:
    return _place(function, _pool(function, type), type, not type.is_float)


def _destination(function: Function, type: Type) -> tuple[str, int]:
    return _place(function, function.output(type.size + function.register_bytes + 1), type, True)


def load(function: Function, type: Type) -> Value:
    pointer, alignment = _source(function, type)
    return _narrow(function, function.emit(type.stored, f"load {type.stored}, ptr {pointer}, align {alignment}"), type)


def tame_load(function: Function, type: Type) -> Value:
    """Of finite floats below 128 in size."""
    return function.emit(type, f"load {type}, ptr {function.input(f'tame{type.bits}')}, align {type.bits // 8}")


def number(function: Function, type: Type) -> float:
    dice = function.dice
    if type.is_float:
        return dice.randint(-16, 16) / 4
    bits = type.stored.bits
    byte = dice.getrandbits(8) << 8 * dice.randrange(bits // 8)
    return dice.choice([dice.randint(-2, 9), edge_integer(dice, bits), byte, ~byte, byte | byte - 1,
                        dice.getrandbits(bits)])


def constant(function: Function, type: Type) -> Value:
    start, step = number(function, type), function.dice.choice([1, 1, 2, 4, 8, -1, -2, 3])
    period = [number(function, type) for _ in range(function.dice.choice([2, 4, type.lanes]))]
    return function.dice.choice([splat(type, start), splat(type, start),
                                 constants(type, [start + step * lane for lane in range(type.lanes)]),
                                 constants(type, [period[lane % len(period)] for lane in range(type.lanes)])])


def broadcast(function: Function, type: Type) -> Value:
    return function.broadcast(load(function, type.element), type.lanes)


def below(function: Function, limit: int) -> Value:
    return function.binary("urem", load(function, INDEX), limit)


def lane_mask(function: Function, type: Type) -> Value:
    start = below(function, 8) if function.dice.chance(70) else splat(INDEX, 0)
    end = function.binary("add", below(function, type.lanes + 8), 1)
    return function.intrinsic("get.active.lane.mask", type, start, end)


def _mask(function: Function, type: Type) -> Value:
    return lane_mask(function, type.mask) if function.dice.chance(25) else function.value(type.mask)


def _passed_through(function: Function, type: Type) -> Value:
    return splat(type, 0) if function.dice.chance(50) else function.value(type)


def masked_load(function: Function, type: Type) -> Value:
    stored, mask, (pointer, alignment) = type.stored, _mask(function, type), _source(function, type)
    other = _passed_through(function, stored)
    is_selected = function.dice.chance(25)
    loaded = function.intrinsic("masked.load", stored, f"ptr align {alignment} {pointer}", mask,
                                f"{stored} poison" if is_selected else other)
    return _narrow(function, function.select(mask, loaded, other) if is_selected else loaded, type)


def _pointers(function: Function, base: str, type: Type) -> str:
    dice, indices = function.dice, type.integer(function.dice.choice([8, 16, 32, 32]))
    is_signed = dice.chance(30)
    if dice.chance(25):
        stride = dice.randint(1, 5)
        offsets = constants(indices, [lane * stride % SPREAD for lane in range(type.lanes)])
    else:
        offsets = function.binary("and", load(function, indices), SPREAD - 1)
    if is_signed:
        base = function.offset(base, SPREAD // 2 * type.bits // 8)
        offsets = function.binary("sub", offsets, SPREAD // 2)
    offsets, element = function.resize(offsets, 32, is_signed), type.element
    if dice.chance(25):
        offsets, element = function.binary("mul", offsets, type.bits // 8), Type(0, 8)
    pointers = function.define(f"getelementptr {element}, ptr {base}, {offsets}")
    return f"<{type.lanes} x ptr> align {type.bits // 8 if dice.chance(90) else 1} {pointers}"


def _mask_or_all(function: Function, type: Type) -> Value:
    return _mask(function, type) if function.dice.chance(60) else splat(type.mask, 1)


def gather(function: Function, type: Type) -> Value:
    pointers, mask = _pointers(function, _pool(function, type), type.stored), _mask_or_all(function, type)
    other = _passed_through(function, type.stored)
    return _narrow(function, function.intrinsic("masked.gather", type.stored, pointers, mask, other), type)


def without_nans(function: Function, value: Value) -> Value:
    """The IR leaves a NaN's sign and payload open."""
    if not value.type.is_float:
        return value
    return function.select(function.compare("uno", value, value), splat(value.type, 77), value)


def _storable(function: Function, value: Value) -> Value:
    if value.type.is_float:
        return without_nans(function, value)
    return function.resize(value, value.type.stored.bits, function.dice.chance(50))


def store(function: Function, value: Value) -> None:
    value = _storable(function, value)
    pointer, alignment = _destination(function, value.type)
    function.do(f"store {value}, ptr {pointer}, align {alignment}")


def masked_store(function: Function, value: Value) -> None:
    value, mask = _storable(function, value), _mask(function, value.type)
    pointer, alignment = _destination(function, value.type)
    function.do(f"call void @llvm.masked.store({value}, ptr align {alignment} {pointer}, {mask})")


def scatter(function: Function, value: Value) -> None:
    value, mask = _storable(function, value), _mask_or_all(function, value.type)
    pointers = _pointers(function, function.output(SPREAD * value.type.bits // 8), value.type)
    function.do(f"call void @llvm.masked.scatter({value}, {pointers}, {mask})")
