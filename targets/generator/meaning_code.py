"""Compiles meanings to C: a function for each, and a table by opcode of machine/behaviour.h's rows."""

from __future__ import annotations

import importlib
from typing import Callable, Optional

from .expression_code import UNUSED_IS_ALLOWED, Compiler, Resolver
from .expressions import VIEW, Term, parse_expression
from .instructions import Instruction, braced
from .meanings import INPUTS, RESULTS, Meaning, Meanings, Statement, registers_written
from .text import Line

# As in check/validate/step.h.
FIRST_INPUT, FIRST_READ, FIRST_WRITTEN = 3, 9, 12
# The place of an operand in the step, and its bits; 0 bits if its type says.
Places = dict[str, tuple[int, int]]


def operand_bits(instruction: Instruction) -> dict[str, int]:
    """By the operands' names in a meaning."""
    names = [*RESULTS[:instruction.results], *INPUTS]
    return {name: operand.bits for name, operand in zip(names, instruction.operands)}


def _lane_count(whole: int, bits: int, vector_bits: int) -> str:
    """A target's vectors may be shorter on one machine than its tables say."""
    return f"step->length * {8 * whole // vector_bits} / {bits}" if whole >= vector_bits else str(whole // bits)


def _reader(places: Places, lane: Optional[str], vector_bits: int) -> Resolver:
    def read(term: Term, compile_term: Callable[[Term], str]) -> Optional[str]:
        if term.head == "lanes_of" and term.arguments:
            return f"step_lanes_of(step, {places[term.arguments[0].head][0]})"
        found = VIEW.fullmatch(term.head)
        if not found or found[1] not in places:
            return None
        (place, whole), is_signed = places[found[1]], int(found[2] == "s")
        index = compile_term(term.arguments[0]) if term.arguments else compile_term(Term("i")) if lane else None
        if not whole:
            return f"step_typed_lane(step, {place}, {index}, {is_signed})"
        bits = int(found[3] or whole)
        if bits > 64 or (bits < whole and not index):
            return None
        lanes = _lane_count(whole, bits, vector_bits)
        return f"step_lane(step, {place}, {bits}, {lanes}, {index or 'number_of(0)'}, {is_signed})"
    return read


def _statement(table: _Table, line: Line, statement: Statement, places: Places, names: dict[str, str]) -> str:
    inputs = {name: place for name, place in places.items() if name[0] not in RESULTS and name[-1] != "="}
    place, whole = places.get(statement.target + "=" * statement.target.isupper(), (-1, -1))
    by_lanes = bool(statement.lane_bits) or whole == 0 or not statement.target
    reader = _reader(inputs, "i" if by_lanes or not inputs.get("a", (0, 1))[1] else None, table.vector_bits)
    lane = "number_of(lane)" if place >= 0 else "number_of(0)"
    value = table.compiler.compile(statement.value, line, {**names, "i": lane}, reader)
    if not statement.target:
        return f"step_start_lane(step, 0), (void){value};"
    if place < 0:
        names[statement.target] = f"{statement.target}_"
        return f"Number {statement.target}_ = {value};\n    step_keep_doubt(step);"
    if not whole:
        return (f"for (int lane = 0; lane < step_lane_count(step, {place}); lane++)\n"
                f"        step_start_lane(step, 0), step_put_typed(step, {place}, lane, {value});")
    bits = statement.lane_bits or whole
    if bits > 64:
        raise line.error(f"{statement.target} must be set lane by lane")
    return (f"for (int lane = 0; lane < {_lane_count(whole, bits, table.vector_bits)}; lane++)\n"
            f"        step_start_lane(step, lane * {bits // 8}), step_put(step, {place}, {bits}, lane, {value});")


class _Table:
    def __init__(self, meanings: Meanings, vector_bits: int = 0) -> None:
        self.meanings, self.compiler, self.vector_bits = meanings, Compiler(meanings.definitions), vector_bits
        self.bodies: dict[str, str] = {}
        self.rows: list[str] = []

    def add(self, index: str, meaning: Meaning, bits: dict[str, int]) -> None:
        read, written = self.meanings.registers_read(meaning), registers_written(meaning)
        places = {name: (RESULTS.find(name) if name in RESULTS else FIRST_INPUT + INPUTS.index(name), each)
                  for name, each in bits.items()}
        places.update({name: (FIRST_READ + at, 32) for at, name in enumerate(read)})
        places.update({name + "=": (FIRST_WRITTEN + at, 32) for at, name in enumerate(written)})
        names: dict[str, str] = {}
        body = "\n    ".join(_statement(self, meaning.line, each, places, names) for each in meaning.statements)
        function = self.bodies.setdefault(body, f"meaning_{len(self.bodies)}")
        self.rows.append(f"    [{index}] = {{{function}, {braced(read or ['0'])}, {braced(written or ['0'])}, "
                         f"{int('picks' in meaning.heads())}}},")

    def source(self, declaration: str) -> list[str]:
        functions = [f"static void {name}(Step *step) {{\n    {body}\n}}"
                     for body, name in self.bodies.items()]
        return [UNUSED_IS_ALLOWED, *self.compiler.functions.values(), *functions,
                "\n".join([f"{declaration} = {{", *self.rows, "};"])]


def generic_source(meanings: Meanings, numbers: str, name: str, on_words: bool = False) -> str:
    """`numbers` is the header of the numbers to compute with. check/validate/step.h says what `on_words` assumes."""
    table = _Table(meanings)
    for opcode, meaning in meanings.opcodes.items():
        if meaning.statements:
            table.add(f"OP_{opcode.upper()}", meaning, dict.fromkeys(RESULTS + INPUTS, 0))
    head = "#define ON_WORDS 1\n" * on_words + f'#include "{numbers}"\n\n#include "check/validate/step.h"'
    return "\n\n".join([head, *table.source(f"const Meaning {name}[OP_FIRST_TARGET]")]) + "\n"


def target_source(target: str, meanings: Meanings, instructions: list[Instruction]) -> str:
    vector_bits = importlib.import_module(f"targets.{target}.tables.describe").CLASS_BITS["CLASS_VECTOR"]
    table, line = _Table(meanings, vector_bits), Line(f"targets/{target}/tables/meanings.txt", "")
    for instruction in instructions:
        if meaning := meanings.opcodes.get(instruction.name):
            table.add(f"{instruction.name} - OP_FIRST_TARGET", meaning, operand_bits(instruction))
    parameters = ("condition", "value", "other")
    holds = table.compiler.compile(parse_expression(f"holds({', '.join(parameters)})", line), line,
                                   {name: f"number_of({name})" for name in parameters})
    head = f'#include "support/numbers.h"\n\n#include "check/validate/step.h"\n#include "targets/{target}/{target}.h"'
    return "\n\n".join([
        head, *table.source(f"const Meaning {target}_meanings[{target.upper()}_OPCODE_END - OP_FIRST_TARGET]"),
        f"bool {target}_holds(unsigned condition, uint32_t value, uint32_t other) {{ return {holds}; }}"]) + "\n"
