"""Turns a seed into a probe. A seed gives the same function whatever else its batch holds."""

from __future__ import annotations

from collections.abc import Callable

from loop_generator.kernel import Dice
from probes.probe import Probe
from vector_generator import arithmetic, control, idioms, memory, shuffles
from vector_generator.function import Function, Type, Value

MAX_OUTPUT_BYTES = 8192  # as in probes/table.h

Producers = dict[Callable[[Function, Type], Value], int]

LEAVES: Producers = {memory.load: 16, memory.broadcast: 1, memory.constant: 1}
SHUFFLES: Producers = {
    shuffles.shuffle: 9, shuffles.deinterleave: 2, shuffles.interleave: 2, shuffles.part: 1, shuffles.concatenate: 1,
    shuffles.change_length: 1, shuffles.undefined_lanes: 1,
}
ANY: Producers = SHUFFLES | {
    shuffles.insert: 3, shuffles.build: 1, memory.load: 6, memory.masked_load: 4, memory.gather: 3,
    arithmetic.selection: 6, control.diamond: 2, control.loop: 3, control.call: 2, control.pressure: 2,
}
INTEGERS: Producers = ANY | {
    arithmetic.binary: 16, arithmetic.logic: 3, arithmetic.division: 2, arithmetic.shift: 9, arithmetic.unary: 7,
    arithmetic.extreme_or_saturated: 9, arithmetic.funnel_shift: 2, arithmetic.resize: 14, arithmetic.bitcast: 5,
    arithmetic.float_to_integer: 4, arithmetic.predicated: 4, idioms.multiply_add: 3, idioms.widening: 5,
    idioms.complex_operation: 2,
}
NARROW_INTEGERS: Producers = INTEGERS | {
    idioms.average: 5, idioms.absolute_difference: 4, idioms.high_multiply: 5, idioms.narrow: 7,
    idioms.rounding_shift: 3,
}
FLOATS: Producers = ANY | {
    arithmetic.float_binary: 22, arithmetic.fused: 8, arithmetic.float_unary: 10, arithmetic.copy_sign: 2,
    arithmetic.float_extreme: 6, arithmetic.float_resize: 8, arithmetic.integer_to_float: 9, arithmetic.predicated: 4,
    idioms.complex_operation: 4,
}
MASKS: Producers = ANY | {
    arithmetic.comparison: 90, arithmetic.logic: 30, arithmetic.binary: 2, arithmetic.resize: 4, arithmetic.bitcast: 8,
    memory.lane_mask: 8, memory.constant: 3,
}
MASK_LEAVES: Producers = {arithmetic.comparison: 12, memory.load: 1, memory.constant: 1, memory.lane_mask: 1}


def _choose(function: Function, type: Type, producers: Producers) -> Value:
    producer = function.dice.weighted(producers)
    function.features.append(producer.__name__)
    return producer(function, type)


def producers_for(type: Type, is_leaf: bool) -> Producers:
    if is_leaf:
        return MASK_LEAVES if type.bits == 1 else LEAVES
    return FLOATS if type.is_float else MASKS if type.bits == 1 else NARROW_INTEGERS if type.bits <= 32 else INTEGERS


def _anything(function: Function, type: Type) -> Value:
    return _choose(function, type, producers_for(type, function.depth < 0))


def _only_shuffles(function: Function, type: Type) -> Value:
    if function.depth >= 0:
        return _choose(function, type, SHUFFLES)
    if type.bits == 1:
        source = arithmetic.other_width(function, type, {8: 1, 16: 1, 32: 1})
        return function.compare("slt", memory.load(function, source), 0)
    return memory.tame_load(function, type) if type.is_float else memory.load(function, type)


def _type(function: Function) -> Type:
    """Mostly whole registers."""
    dice = function.dice
    is_float = dice.chance(22 if function.register_bytes == 16 else 5)
    bits = dice.weighted({16: 4, 32: 5, 64: 1} if is_float else {8: 20, 16: 20, 32: 20, 64: 4, 1: 7, 7: 1, 24: 1})
    full = function.register_bytes * 8 // (dice.choice([8, 16, 32]) if bits == 1 else Type(0, bits).stored.bits)
    lanes = dice.choices([full, 2 * full, 3 * full, 4 * full, full // 2, full // 4, 2, dice.randint(1, 2 * full)],
                         [24, 7, 1, 2, 5, 2, 1, 3])[0]
    return Type(max(lanes, 1), bits, is_float)


def _scalar_result(function: Function, type: Type) -> Value:
    if function.dice.chance(25):
        return shuffles.extract(function, function.value(type))
    if type.bits == 1 and type.lanes <= 64 and function.dice.chance(50):
        return function.cast("bitcast", function.value(type), Type(0, type.lanes))
    is_summed = not type.is_float and 1 < type.bits <= 32 and function.dice.chance(60)
    return (idioms.extended_sum if is_summed else idioms.reduction)(function, type)


def _statement(function: Function) -> None:
    type = _type(function)
    if function.dice.chance(22):
        memory.store(function, _scalar_result(function, type))
    else:
        sink = function.dice.weighted({memory.store: 16, memory.masked_store: 3, memory.scatter: 1})
        sink(function, function.value(type))


def probe(seed: int, register_bytes: int, only_shuffles: bool) -> Probe:
    dice, name = Dice(seed), f"{'shuffles' if only_shuffles else 'vectors'}{seed}"
    while True:
        function = Function(name, dice, register_bytes, _only_shuffles if only_shuffles else _anything)
        function.depth = dice.weighted({1: 3, 2: 1} if only_shuffles else {1: 4, 2: 4, 3: 2})
        if only_shuffles:
            memory.store(function, function.value(_type(function)))
        else:
            _statement(function)
        if function.output_bytes <= MAX_OUTPUT_BYTES:
            return Probe(name, f"seed {seed}", function.text(), tuple(function.inputs), function.output_bytes)
