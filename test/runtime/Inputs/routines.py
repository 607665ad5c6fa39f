"""Writes IR that calls each arithmetic routine of the run-time library, with operands and exact results for check.c.

Usage: routines.py hexagon|thumb [RANDOM_ROWS]
Each row has a result and flags for every rounding mode.
A routine is called by name with LLVM's own types. Where an instruction stands for it, that is run as well."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from random import Random

import exact
import operands
from exact import Integer, Real
from operands import Type

REALS = {"hf": Real("half", 16, 10), "bf": Real("bfloat", 16, 7), "sf": Real("float", 32, 23),
         "df": Real("double", 64, 52), "tf": Real("fp128", 128, 112)}
WIDTHS = {"si": 32, "di": 64, "ti": 128}
HALF, SINGLE, DOUBLE, QUAD = (REALS[mode] for mode in ("hf", "sf", "df", "tf"))
INT = Integer(32, True)
FLAGS = ["invalid", "divide", "overflow", "underflow", "inexact"]  # from the lowest bit
Row = tuple[int, ...]


@dataclass
class Routine:
    name: str
    result: Type
    parameters: tuple[Type, ...]
    model: Callable[..., int]
    instruction: str = ""  # of %a and %b
    hard_row: Callable[[Random], Row] | None = None
    accepts: Callable[..., bool] = lambda *row: True
    is_defined: Callable[..., bool] = lambda *row: True  # for the instruction; the routine promises more
    convention: str = ""
    body: str = ""  # in place of a plain call
    may_bypass: bool = False  # the instruction need not call the routine, so it has only to round to nearest
    makes_own_nans: bool = False  # so rows that give a NaN are left out


def cancelling(real: Real, random: Random) -> Row:
    a = operands.random_value(random, real)
    change = operands.pattern(random, random.randint(1, real.fraction_bits + 3))
    return a, a ^ change ^ random.getrandbits(1) * real.sign


def nearly_divisible(real: Real, random: Random) -> Row:
    a, b = operands.random_value(random, real), operands.random_value(random, real)
    return exact.multiply(real, a, b) ^ random.getrandbits(1), b


def nearly_square(real: Real, random: Random) -> Row:
    a = operands.random_value(random, real)
    return (exact.multiply(real, a, a + random.getrandbits(1)) ^ random.getrandbits(1),)


def cancelling_product(random: Random) -> Row:
    a, b = operands.random_value(random, QUAD), operands.random_value(random, QUAD)
    return a, b, exact.multiply(QUAD, a, b) ^ QUAD.sign ^ random.getrandbits(2)


def arithmetic(template: str, real: Real, flags: str = "") -> Iterator[Routine]:
    for name, model, hard in (("add", exact.add, cancelling), ("sub", exact.subtract, cancelling),
                              ("mul", exact.multiply, cancelling), ("div", exact.divide, nearly_divisible)):
        yield Routine(template.format(name), real, (real, real), partial(model, real),
                      f"f{name} {flags} {real.name} %a, %b", partial(hard, real))


def square_root(name: str, real: Real, flags: str = "") -> Routine:
    instruction = f"call {flags} {real.name} @llvm.sqrt({real.name} %a)" * name.startswith("__hexagon")
    return Routine(name, real, (real,), partial(exact.square_root, real), instruction, partial(nearly_square, real),
                   may_bypass=real is DOUBLE)


def power(mode: str) -> Routine:
    real = REALS[mode]
    return Routine(f"__powi{mode}2", real, (real, INT), lambda a, b: exact.power(real, a, INT.value(b)),
                   f"call {real.name} @llvm.powi({real.name} %a, i32 %b)",
                   lambda random: (operands.random_real(random, real, 0), INT.bits(random.randint(-70, 70))),
                   lambda a, b: abs(INT.value(b)) < 300 or a in (real.bits(-1), real.bits(1) + 1),
                   makes_own_nans=real is SINGLE)


def conversion(source: str, to: str, name: str = "", convention: str = "") -> Routine:
    narrow = REALS[to].width < REALS[source].width
    instruction = f"{'fptrunc' if narrow else 'fpext'} {REALS[source].name} %a to {REALS[to].name}"
    return Routine(name or f"__{'trunc' if narrow else 'extend'}{source}{to}2", REALS[to], (REALS[source],),
                   partial(exact.convert, REALS[to], REALS[source]), instruction * (not name),
                   lambda random: (operands.near_tie(random, REALS[source], REALS[to]),), convention=convention)


def integer_conversions(real_mode: str, integer_mode: str, is_signed: bool) -> Iterator[Routine]:
    real, integer, letter = REALS[real_mode], Integer(WIDTHS[integer_mode], is_signed), "us"[is_signed]
    may_bypass = integer_mode == "ti" or real is HALF

    def fits(a: int) -> bool:
        return a % real.sign < real.infinity and integer.saturate(int(real.value(a))) == int(real.value(a))

    yield Routine(f"__fix{'uns' * (not is_signed)}{real_mode}{integer_mode}", integer, (real,),
                  partial(exact.to_integer, integer, real), f"fpto{letter}i {real.name} %a to {integer.name}",
                  lambda random: (operands.random_real(random, real, integer.width - random.randint(0, 3)),),
                  is_defined=fits, may_bypass=may_bypass)
    yield Routine(f"__float{'un' * (not is_signed)}{integer_mode}{real_mode}", real, (integer,),
                  lambda a: real.bits(integer.value(a)), f"{letter}itofp {integer.name} %a to {real.name}",
                  lambda random: (operands.near_tie(random, integer, real),), may_bypass=may_bypass)


def division(prefix: str, mode: str, is_signed: bool) -> Iterator[Routine]:
    integer = Integer(WIDTHS[mode], is_signed)

    def quotient(a: int, b: int) -> int:
        x, y = integer.value(a), integer.value(b)
        return integer.bits(abs(x) // abs(y) * (-1 if (x < 0) != (y < 0) else 1)) if b else 0

    def near_multiple(random: Random) -> Row:
        a, b = operands.pattern(random, integer.width), operands.random_value(random, integer) or 1
        return integer.bits(quotient(a, b) * b - random.getrandbits(1)), b

    for name, opcode, model in (("div", "div", quotient), ("mod", "rem", lambda a, b: a - quotient(a, b) * b)):
        yield Routine(f"{prefix}{'u' * (not is_signed)}{name}{mode}3", integer, (integer, integer), model,
                      f"{'us'[is_signed]}{opcode} {integer.name} %a, %b", near_multiple,
                      is_defined=lambda a, b: b != 0 and (a, b) != (1 << (integer.width - 1), integer.bits(-1)))


def wide_integers() -> Iterator[Routine]:
    wide = Integer(128, True)
    yield Routine("__multi3", wide, (wide, wide), operator.mul)
    shifts = {"ashl": operator.lshift, "lshr": operator.rshift, "ashr": lambda a, b: wide.value(a) >> b}
    for name, model in shifts.items():
        yield Routine(f"__{name}ti3", wide, (wide, INT), model, "",
                      lambda random: (random.getrandbits(128), random.randrange(128)), lambda a, b: b < 128)
    yield from division("__", "ti", True)
    yield from division("__", "ti", False)


def comparison(name: str, predicate: str, test: str, holds: Callable[..., bool]) -> Routine:
    def model(a: int, b: int) -> int:
        if not QUAD.is_nan(a) and not QUAD.is_nan(b):
            return holds(QUAD.value(a), QUAD.value(b))
        QUAD.check_signalling(a, b)
        return exact.raising(predicate[0] == "u", *["invalid"] * (name in ("lt", "le", "gt", "ge")))

    body = f"%order = call i32 @__{name}tf2(fp128 %a, fp128 %b)\n  %result = icmp {test} i32 %order, 0"
    return Routine(f"__{name}tf2", Integer(1, False), (QUAD, QUAD), model, f"fcmp {predicate} fp128 %a, %b",
                   partial(cancelling, QUAD), body=body)


def quad_library() -> Iterator[Routine]:
    for name, rounding in (("floor", math.floor), ("ceil", math.ceil), ("trunc", math.trunc), ("roundeven", round),
                           ("round", exact.ties_away), ("nearbyint", exact.in_current_mode),
                           ("rint", partial(exact.noting_inexact, exact.in_current_mode))):
        yield Routine(f"{name}f128", QUAD, (QUAD,), partial(exact.to_integral, QUAD, rounding=rounding), "",
                      lambda random: (QUAD.bits(exact.scaled(operands.random_value(random, Integer(114, False)), -1)),))
    for name, model in (("fmin", partial(exact.extreme, choose=min)), ("fmax", partial(exact.extreme, choose=max)),
                        ("fmod", exact.modulo)):
        yield Routine(f"{name}f128", QUAD, (QUAD, QUAD), partial(model, QUAD), "", partial(nearly_divisible, QUAD))
    yield square_root("sqrtf128", QUAD)
    yield Routine("fmaf128", QUAD, (QUAD,) * 3, partial(exact.fused_multiply_add, QUAD), "", cancelling_product)
    yield Routine("ldexpf128", QUAD, (QUAD, INT), lambda a, b: exact.load_exponent(QUAD, a, INT.value(b)), "",
                  lambda random: (operands.random_real(random, QUAD, 0), INT.bits(-16380 - random.randrange(120))))
    call = "%exponent = alloca i32\n  {} = call fp128 @frexpf128(fp128 %a, ptr %exponent)"
    yield Routine("frexpf128", QUAD, (QUAD,), lambda a: exact.load_exponent(QUAD, a, -exact.binary_exponent(QUAD, a)),
                  body=call.format("%result"))
    yield Routine("frexpf128", INT, (QUAD,), partial(exact.binary_exponent, QUAD),
                  body=call.format("%fraction") + "\n  %result = load i32, ptr %exponent")


def shared_routines() -> Iterator[Routine]:
    yield from arithmetic("__{}tf3", QUAD)
    yield power("tf")
    for name, predicate, test in (("eq", "oeq", "eq"), ("ne", "une", "ne"), ("lt", "olt", "slt"), ("le", "ole", "sle"),
                                  ("gt", "ogt", "sgt"), ("ge", "oge", "sge")):
        yield comparison(name, predicate, test, getattr(operator, name))
    yield comparison("unord", "uno", "ne", lambda a, b: False)
    for modes in "hfsf hftf sftf dftf sfhf dfhf tfhf sfbf dfbf tfbf tfsf tfdf".split():
        yield conversion(modes[:2], modes[2:])
    for modes in "hfdi hfti sfti dfti tfsi tfdi tfti".split():
        yield from integer_conversions(modes[:2], modes[2:], True)
        yield from integer_conversions(modes[:2], modes[2:], False)
    yield from wide_integers()
    yield from quad_library()


def hexagon_routines() -> Iterator[Routine]:
    for routine in shared_routines():
        routine.makes_own_nans |= routine.result is REALS["bf"]  # llc's caller replaces them
        if routine.name in ("__truncsfbf2", "__truncdfbf2"):
            routine.instruction = ""  # llc calls neither here, and does not round to nearest
        yield routine
    for mode in ("si", "di"):
        yield from division("__hexagon_", mode, True)
        yield from division("__hexagon_", mode, False)
    yield from arithmetic("__hexagon_{}df3", DOUBLE)
    yield from arithmetic("__hexagon_fast_{}df3", DOUBLE, "afn")
    for name in ("__hexagon_divsf3", "__hexagon_fast_divsf3"):
        yield Routine(name, SINGLE, (SINGLE, SINGLE), partial(exact.divide, SINGLE), "",
                      partial(nearly_divisible, SINGLE), makes_own_nans=True)
    yield from (square_root("__hexagon_sqrtf", SINGLE), square_root("__hexagon_fast2_sqrtf", SINGLE, "afn"))
    yield from (square_root("__hexagon_sqrtdf2", DOUBLE), square_root("__hexagon_fast2_sqrtdf2", DOUBLE, "afn"))
    yield from (power("sf"), power("df"))
    yield from (conversion("hf", "sf", "__gnu_h2f_ieee"), conversion("sf", "hf", "__gnu_f2h_ieee"))


def thumb_routines() -> Iterator[Routine]:
    yield from shared_routines()
    for source, to, name in (("hf", "sf", "h2f"), ("sf", "hf", "f2h"), ("df", "hf", "d2h")):
        yield conversion(source, to, f"__aeabi_{name}", "arm_aapcscc")


def word_count(kind: Type) -> int:
    return (kind.width + 31) // 32


def outcome(routine: Routine, row: Row, mode: str) -> tuple[int, int]:
    with exact.environment(mode) as flags:
        return routine.model(*row) % (1 << routine.result.width), sum(1 << FLAGS.index(flag) for flag in flags)


def table(routine: Routine, count: int) -> tuple[list[Row], list[Row]]:
    """Rows of operands, then each mode's result and flags: those that hold for the instruction too, and the others."""
    random = Random(routine.name)
    rows = operands.rows(random, routine.parameters, count)
    rows += [routine.hard_row(random) for _ in range(count)] if routine.hard_row else []
    common, others = [], []
    for row in (row for row in rows if routine.accepts(*row)):
        outcomes = [number for mode in exact.MODES for number in outcome(routine, row, mode)]
        is_nan = isinstance(routine.result, Real) and routine.result.is_nan(outcomes[0])
        if not is_nan and routine.is_defined(*row):
            common.append((*row, *outcomes))
        elif not (is_nan and routine.makes_own_nans):
            others.append((*row, *outcomes))
    return common, others


def print_function(name: str, routine: Routine, body: str) -> None:
    print(f"define internal void @{name}(ptr %row, ptr %out) nounwind {{")
    offset = 0
    for kind, letter in zip(routine.parameters, "abc"):
        print(f"  %at.{letter} = getelementptr i32, ptr %row, i32 {offset}")
        print(f"  %{letter} = load volatile {kind.name}, ptr %at.{letter}, align 4")
        offset += word_count(kind)
    print(f"  {body}\n  store {routine.result.name} %result, ptr %out, align 4\n  ret void\n}}")


def print_routine(number: int, routine: Routine, count: int) -> list[str]:
    """Gives its entries in the list of checks."""
    common, others = table(routine, count)
    kinds = routine.parameters + (routine.result, INT) * len(exact.MODES)
    sizes = [4 * word_count(kind) for kind in kinds]
    data = b"".join(value.to_bytes(size, "little") for row in common + others for size, value in zip(sizes, row))
    escaped = "\\" + data.hex("\\")
    print(f'@rows.{number} = private constant [{len(data)} x i8] c"{escaped}", align 4')
    arguments = ", ".join(f"{kind.name} %{letter}" for kind, letter in zip(routine.parameters, "abc"))
    call = routine.body or f"%result = call {routine.convention} {routine.result.name} @{routine.name}({arguments})"
    forms = [("call", call, len(common + others))]
    forms += [("instruction", f"%result = {routine.instruction}", len(common))] * bool(routine.instruction)
    checks = []
    for form, body, row_count in forms:
        label = f"{routine.name} by {form}"
        print(f'@{form}.name.{number} = private constant [{len(label) + 1} x i8] c"{label}\\00"')
        print_function(f"{form}.{number}", routine, body)
        checks.append(f"%Check {{ptr @{form}.name.{number}, ptr @{form}.{number}, ptr @rows.{number}, i32 {row_count}, "
                      f"i32 {sum(map(word_count, routine.parameters))}, i32 {word_count(routine.result)}, "
                      f"i32 {int(form == 'call' or not routine.may_bypass)}}}")
    return checks


def declaration(routine: Routine) -> str:
    if routine.name == "frexpf128":
        return "declare fp128 @frexpf128(fp128, ptr)"
    result = "i32" if routine.result.width == 1 else routine.result.name
    parameters = ", ".join(kind.name for kind in routine.parameters)
    return f"declare {routine.convention} {result} @{routine.name}({parameters})"


def main(target: str, count: str = "120") -> None:
    routines = list({"hexagon": hexagon_routines, "thumb": thumb_routines}[target]())
    print("%Check = type {ptr, ptr, ptr, i32, i32, i32, i32}")
    print("\n".join(sorted(set(map(declaration, routines)))))
    checks = [check for number, routine in enumerate(routines) for check in print_routine(number, routine, int(count))]
    print(f"@checks = constant [{len(checks)} x %Check] [{', '.join(checks)}]")
    print(f"@check_count = constant i32 {len(checks)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
