"""Writes a target's opcode table and rule matcher. Usage: python3 -m targets.generator.generate TARGET FOLDER

FOLDER holds MC's facts.json, and gets opcodes.h, opcodes.c and rules.c.
"""

from __future__ import annotations

import importlib
import sys
from pathlib import Path

from .instructions import opcode_header, opcode_table, read_facts, read_instructions
from .matcher import matcher_source
from .rules import read_rules
from .text import TableError


def generate(target: str, folder: Path) -> None:
    source = Path("targets") / target
    facts = read_facts(folder / "facts.json")
    describe = importlib.import_module(f"targets.{target}.describe").describe
    listed = read_instructions(source / "instructions.txt", facts)
    instructions = [row for each in listed for row in describe(each, facts)]
    rules = read_rules(source / "rules.txt", Path("ir/opcodes.def"))
    (folder / "rules.c").write_text(matcher_source(target, rules, instructions))
    (folder / "opcodes.h").write_text(opcode_header(target, instructions))
    (folder / "opcodes.c").write_text(opcode_table(target, instructions))


if __name__ == "__main__":
    try:
        generate(sys.argv[1], Path(sys.argv[2]))
    except TableError as error:
        sys.exit(str(error))
