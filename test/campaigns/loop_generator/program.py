"""Turns seeds into a C file for loop_driver. A seed gives the same kernel whatever else the file holds."""

from __future__ import annotations

from folders import CAMPAIGNS
from commands import stored
from loop_generator.kernel import MAX_NESTED_TRIPS, Dice, Kernel, block
from loop_generator.lock_step import lock_step_loop
from loop_generator.loop import Loop
from loop_generator.scopes import among_scopes, scoped_arrays
from loop_generator.shapes import DRIVEN_SHAPES, SHAPES, VECTOR_SHAPES
from loop_generator.statements import POINTERS_PER_STATEMENT, STATEMENTS, early_exit, pressure
from loop_generator.values import UINT32
from loop_generator.vector_statements import VECTOR_STATEMENTS
from programs import Program

DRIVER = tuple(CAMPAIGNS / "loop_driver" / name for name in ("driver.c", "zones.c", "locals.c"))
TABLE = "../../test/campaigns/loop_driver/table.h"
# Fused operations would round unlike the native build's. With its default bandwidth, the vectoriser
# can exceed a loop's safe distance on HVX.
FLAGS = "-w -fopenmp-simd -ffp-contract=off -mllvm -vectorizer-maximize-bandwidth=false"
KINDS = {"plain": 14, "simd": 3, "scopes": 3}
MAX_CONSTANT_TRIPS = 40
MAX_SCOPED_TRIPS = 18  # each trip does much
POINTERS_PER_LOOP = 2 + POINTERS_PER_STATEMENT  # for its shape, one input and one statement


def _hints(loop: Loop) -> list[str]:
    dice, hints = loop.dice, []
    if dice.chance(6):
        hints.append(dice.weighted({"pipeline(disable)": 1, f"pipeline_initiation_interval({dice.randint(1, 12)})": 2}))
    if loop.kernel.has_constant_trips and dice.chance(70):
        hints.append("unroll(disable)")  # or no loop would be left
    elif dice.chance(4):
        hints.append(f"unroll_count({dice.randint(2, 4)})")
    if loop.kernel.suits_vectors and dice.chance(20):
        hints.append("vectorize_predicate(enable)" if not loop.must_keep_order else "interleave_count(1)")
    if loop.has_independent_trips() and dice.chance(15):
        hints.append("vectorize(assume_safety)")
    return hints


def _body(loop: Loop) -> list[str]:
    kernel, dice = loop.kernel, loop.dice
    while not loop.inputs or kernel.spare_pointers > POINTERS_PER_LOOP and dice.chance(30):
        loop.inputs.append(loop.array(loop.integer_type()))
    if dice.chance(50):
        loop.variable(loop.integer_type(), is_result=False)  # an invariant
    has_scopes = kernel.kind == "scopes"
    lines = scoped_arrays(loop) if has_scopes else []
    wanted = dice.randrange(2) if has_scopes else dice.weighted({1: 8, 2: 8, 3: 3, 4: 1})
    while wanted and kernel.spare_pointers >= POINTERS_PER_STATEMENT:
        statement = dice.weighted(VECTOR_STATEMENTS if kernel.suits_vectors else STATEMENTS)
        if statement is pressure and pressure.__name__ in kernel.features:
            continue  # there are not enough variables for two
        kernel.features.append(statement.__name__)
        lines += statement(loop)
        wanted -= statement is not early_exit
    return lines


def _innermost(kernel: Kernel, is_first: bool) -> list[str]:
    count = str(kernel.max_trips) if kernel.has_constant_trips else "trips"
    if kernel.planes and kernel.dice.chance(20):
        count = f"{count} >> (rows - 1 - line)"  # the last row is the longest, so it reaches the guard page
    if kernel.kind == "simd":
        return block("", [f"const int32_t count = {count};", *lock_step_loop(kernel)])
    shapes = VECTOR_SHAPES if kernel.suits_vectors else SHAPES
    shape = kernel.dice.weighted(shapes | DRIVEN_SHAPES if is_first and count == "trips" else shapes)
    kernel.features.append(shape.__name__)
    loop = Loop(kernel)
    shape(loop)
    body = _body(loop)
    return block("", [f"const int32_t count = {count};", *loop.text(_hints(loop), body)])


def _row_result(kernel: Kernel) -> list[str]:
    """Work for the outer loop: it stores a value that the inner one leaves."""
    if not kernel.spare_pointers or not kernel.integer_results:
        return []
    array = kernel.add_array(UINT32)
    array.base, array.index, array.row_step, array.extra_trips = array.name, "row", 1, 1
    return [array.write(kernel.dice.choice(kernel.integer_results).name)]


def _nest(kernel: Kernel, inner: list[str]) -> list[str]:
    row = "plane * rows + line" if kernel.planes > 1 else "line"
    body = [f"int32_t row = {row};", *inner, *_row_result(kernel)]
    lines = block("for (int32_t line = 0; line < rows; line++)", body)
    if kernel.planes > 1:
        outermost = block(f"for (int32_t plane = 0; plane < {kernel.planes}; plane++)", lines)
        lines = ["#pragma clang loop unroll(disable)", *outermost]
    return ["const int32_t rows = values->rows;", *lines]


def _kind(seed: int, suits_vectors: bool) -> str:
    """With dice of its own, so that a seed gives the same kernel when its kind is asked for."""
    kind = Dice(f"kind {seed}").weighted(KINDS)
    return "plain" if suits_vectors and kind == "scopes" else kind


def kernel_text(seed: int, suits_vectors: bool = False, kind: str | None = None) -> str:
    dice, kind = Dice(seed), kind or _kind(seed, suits_vectors)
    kernel = Kernel(dice, dice.weighted({0: 16, 1: 3, 2: 1}), suits_vectors, kind, features=[kind])
    if dice.chance(15):
        kernel.has_constant_trips = True
        kernel.max_trips = dice.randint(0, dice.choice([6, MAX_CONSTANT_TRIPS, MAX_CONSTANT_TRIPS]))
    elif kernel.planes:
        kernel.max_trips = MAX_NESTED_TRIPS
    if kind == "scopes":
        kernel.max_trips = min(kernel.max_trips, MAX_SCOPED_TRIPS)
    lines = _innermost(kernel, is_first=True)
    if kernel.spare_pointers >= POINTERS_PER_LOOP and dice.chance(15):
        lines += _innermost(kernel, is_first=False)
    lines = _nest(kernel, lines) if kernel.planes else lines
    if kind == "scopes" and dice.chance(50):
        lines = among_scopes(dice, kernel.add_variable(UINT32), lines)
    return kernel.text(seed, lines)


def file_text(seeds: list[int], flags: str, suits_vectors: bool = False, kind: str | None = None) -> str:
    """`flags` are for clang. The header is found from bench/runtime, which is on every build's include path."""
    kernels = [kernel_text(seed, suits_vectors, kind) for seed in seeds]
    table = "".join(f"&program{seed}, " for seed in seeds)
    return "\n\n".join([f'// flags: {FLAGS} {flags}\n#include "{TABLE}"', *kernels,
                        f"const LoopProgram *const loop_programs[] = {{{table}0}};\n"])


def loop_program(seeds: list[int], flags: str, suits_vectors: bool, kind: str | None = None) -> Program:
    """The file of these seeds, in the cache, with its driver."""
    source = stored(f"loops{seeds[0]}", ".c", file_text(seeds, flags, suits_vectors, kind))
    return Program((source,), clang_sources=DRIVER)
