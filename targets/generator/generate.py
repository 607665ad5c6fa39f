"""Writes a target's opcode table and rule matcher.

Usage: python3 -m targets.generator.generate TARGET FOLDER LLVM_INCLUDE
FOLDER holds MC's facts.json, and gets opcodes.h, opcodes.c, rules.c and rules.tsv.
"""

from __future__ import annotations

import importlib
import sys
from pathlib import Path

from .instructions import opcode_header, opcode_table, read_facts, read_instructions
from .matcher import matcher_source
from .rules import read_rules, rule_list
from .text import Line, TableError, read_families, read_lines


def generate(target: str, folder: Path, llvm_include: Path) -> None:
    source = Path("targets") / target / "tables"
    facts = read_facts(folder / "facts.json")
    families = read_families(source / "families.txt")

    def read_all(pattern: str) -> list[Line]:
        return [line for path in sorted(source.glob(pattern)) for line in read_lines(path, families)]

    rows, rule_lines = read_all("*instructions.txt"), read_all("*rules.txt") + read_all("*intrinsics.txt")
    if (source / "intrinsics.py").exists():
        more_lines = importlib.import_module(f"targets.{target}.tables.intrinsics").more_lines
        more_rows, more_rules = more_lines(llvm_include, facts, {row.text.split()[0] for row in rows})
        rows, rule_lines = rows + more_rows, rule_lines + more_rules
    describe = importlib.import_module(f"targets.{target}.tables.describe").describe
    instructions = [row for each in read_instructions(rows, facts) for row in describe(each, facts)]
    rules = read_rules(rule_lines, Path("ir/opcodes.def"))
    (folder / "rules.c").write_text(matcher_source(target, rules, instructions))
    (folder / "rules.tsv").write_text(rule_list(rules))
    (folder / "opcodes.h").write_text(opcode_header(target, instructions))
    (folder / "opcodes.c").write_text(opcode_table(target, instructions))


if __name__ == "__main__":
    try:
        generate(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
    except TableError as error:
        sys.exit(str(error))
