"""Reads all the tables of one target, and joins them."""

from __future__ import annotations

import importlib
from dataclasses import dataclass
from pathlib import Path

from .instructions import Facts, Instruction, read_instructions
from .meanings import Meanings, read_generic_meanings, read_meanings
from .rules import Rule, read_rules
from .text import Line, read_families, read_lines


@dataclass
class Tables:
    instructions: list[Instruction]
    rules: list[Rule]
    generic: Meanings
    meanings: Meanings


def _share_with_guarded_forms(meanings: Meanings, instructions: list[Instruction]) -> None:
    for instruction in instructions:
        if instruction.guarded and instruction.name in meanings.opcodes:
            meanings.opcodes[instruction.guarded] = meanings.opcodes[instruction.name]


def _require_meanings(tables: Tables) -> None:
    """Only an instruction that has effects, or that comes from an intrinsic and touches no memory, may lack one."""
    by_name = {instruction.name: instruction for instruction in tables.instructions}
    for name, meaning in tables.meanings.opcodes.items():
        if name not in by_name:
            raise meaning.line.error(f"{name} is not in the instruction table")
    selected = {node.head.rstrip("!") for rule in tables.rules if not rule.is_intrinsic
                for _, step in rule.steps for node in step.walk()}
    for name, instruction in by_name.items():
        is_needed = name in selected or instruction.accesses_memory
        if is_needed and name not in tables.meanings.opcodes and "effects" not in instruction.words:
            raise instruction.line.error(f"{name} has no meaning")


def read_tables(target: str, llvm_include: Path, facts: Facts) -> Tables:
    """The current folder must be the project's root."""
    source = Path("targets", target, "tables")
    families = read_families(source / "families.txt")

    def read_all(pattern: str) -> list[Line]:
        return [line for path in sorted(source.glob(pattern)) for line in read_lines(path, families)]

    rows, rule_lines = read_all("*instructions.txt"), read_all("*rules.txt") + read_all("*intrinsics.txt")
    if (source / "intrinsics.py").exists():
        more_lines = importlib.import_module(f"targets.{target}.tables.intrinsics").more_lines
        more_rows, more_rules = more_lines(llvm_include, facts, {row.text.split()[0] for row in rows})
        rows, rule_lines = rows + more_rows, rule_lines + more_rules
    describer = importlib.import_module(f"targets.{target}.tables.describe")
    instructions = [row for each in read_instructions(rows, facts) for row in describer.describe(each, facts)]
    for operand in (operand for instruction in instructions for operand in instruction.operands):
        operand.bits = describer.CLASS_BITS.get(operand.register_class, operand.bits)
    generic = read_generic_meanings()
    meanings = read_meanings(read_all("*meanings.txt"), generic.definitions)
    _share_with_guarded_forms(meanings, instructions)
    tables = Tables(instructions, read_rules(rule_lines, Path("ir/opcodes.def")), generic, meanings)
    _require_meanings(tables)
    return tables
