"""Scalar floats. A program without NaNs may look at their bits with no select in between."""

from __future__ import annotations

import math

from ir_generator.routine import BIT, Routine
from vector_generator import memory
from vector_generator.arithmetic import FLOAT_RELATIONS
from vector_generator.function import FLOAT_NAMES, Type, Value, splat

FLOAT_RANGE_BITS = 127  # the native build turns greater integers into junk, not infinity


def _any_type(routine: Routine) -> Type:
    return routine.dice.choice([type.element for type in routine.style.types if type.is_float])


def constant(routine: Routine, type: Type) -> Value:
    dice = routine.dice
    return splat(type, dice.choice([0.0, -0.0, 1, dice.randint(-64, 64) / 4, dice.uniform(-9, 9), math.inf]))


def variable(routine: Routine, type: Type) -> Value:
    alike = [value for value in routine.variables if value.type == type]
    return routine.dice.choice(alike) if alike else memory.tame_load(routine, type)


def binary(routine: Routine, type: Type) -> Value:
    dice, a = routine.dice, routine.value(type)
    if routine.style.has_nans:
        return routine.binary(dice.choice("fadd fadd fsub fsub fmul fmul fdiv".split()), a, routine.value(type))
    if dice.chance(30):
        return routine.binary(dice.choice(["fmul", "fdiv"]), a, dice.choice([2, -1, 0.5, 3, 1]))
    return routine.binary(dice.choice(["fadd", "fsub"]), a, memory.tame_load(routine, type))


def exact_function(routine: Routine, type: Type) -> Value:
    value = routine.value(type)
    if not routine.style.has_nans or routine.dice.chance(50):
        return routine.intrinsic("sqrt", type, routine.intrinsic("fabs", type, value))
    return routine.binary("frem", value, memory.tame_load(routine, type))


def sign_change(routine: Routine, type: Type) -> Value:
    value = routine.value(type)
    match routine.dice.randrange(3):
        case 0:
            return routine.emit(type, f"fneg {value}")
        case 1:
            return routine.intrinsic("fabs", type, value)
    return routine.intrinsic("copysign", type, value, routine.with_sure_bits(routine.value(type)))


def selection(routine: Routine, type: Type) -> Value:
    a, b = routine.value(type), routine.value(type)
    is_ordering = routine.dice.chance(40)
    return routine.select(routine.compare(routine.dice.choice(FLOAT_RELATIONS), a, b) if is_ordering
                          else routine.value(BIT), a, b)


def resize(routine: Routine, type: Type) -> Value:
    source = Type(0, routine.dice.choice(list(FLOAT_NAMES)), True)
    return routine.cast("fpext" if source.bits < type.bits else "fptrunc", routine.value(source), type)


def from_integer(routine: Routine, type: Type) -> Value:
    value, is_signed = routine.value(routine.integer_type()), routine.dice.chance(50)
    if value.type.bits > FLOAT_RANGE_BITS and type.bits < 64:
        value = routine.binary("ashr" if is_signed else "lshr", value, value.type.bits - FLOAT_RANGE_BITS)
    return routine.cast("sitofp" if is_signed else "uitofp", value, type)


def from_bits(routine: Routine, type: Type) -> Value:
    bits = routine.value(type.integer())
    if not routine.style.has_nans:
        bits = routine.binary("and", bits, ~(1 << type.bits - 3))
    return routine.cast("bitcast", bits, type)


def to_bits(routine: Routine, type: Type) -> Value:
    value = routine.with_sure_bits(routine.value(_any_type(routine)))
    return routine.resize(routine.cast("bitcast", value, value.type.integer()), type.bits, routine.dice.chance(50))


def to_integer(routine: Routine, type: Type) -> Value:
    value, operation = routine.value(_any_type(routine)), routine.dice.choice(["fptosi", "fptoui"])
    if type.bits <= 64 and routine.dice.chance(50):  # the native build has no routine for more
        return routine.intrinsic(f"{operation}.sat", type, value)
    size = routine.intrinsic("fabs", value.type, value)
    fits = routine.compare("olt", size, 2.0 ** min(type.bits - 1, {16: 15, 32: 127, 64: 1023}[value.type.bits]))
    return routine.select(fits, routine.cast(operation, value if operation == "fptosi" else size, type), splat(type, 1))


def comparison(routine: Routine, type: Type) -> Value:
    source = _any_type(routine)
    if routine.dice.chance(15):
        classes = routine.dice.getrandbits(8) << 2 | routine.dice.choice([0, 3])  # both kinds of NaN, or neither
        return routine.intrinsic("is.fpclass", BIT, routine.value(source), f"i32 {classes}")
    return routine.compare(routine.dice.choice(FLOAT_RELATIONS), routine.value(source), routine.value(source))
