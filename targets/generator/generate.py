"""Writes a target's opcode table, rule matcher and cores.

Usage: python3 -m targets.generator.generate TARGET FOLDER LLVM_INCLUDE DESCRIBER TRIPLE [CORE]...
DESCRIBER is the program that prints MC's facts. FOLDER gets opcodes.h, opcodes.c, rules.c, rules.tsv and cores.c.
Each CORE is a file that counts as if it lay in the target's cores/ folder.
"""

from __future__ import annotations

import functools
import importlib
import sys
from pathlib import Path

from .cores import core_table, read_core, usual_core
from .instructions import opcode_header, opcode_table, read_facts, read_instructions
from .matcher import matcher_source
from .rules import read_rules, rule_list
from .text import Line, TableError, read_families, read_lines


def generate(target: str, folder: Path, llvm_include: Path, describer: list[str], more_cores: list[Path]) -> None:
    source, known = Path("targets", target, "tables"), Path("targets", target, "cores")
    cores = [read_core(path, known) for path in sorted(known.glob("*.txt")) + more_cores]
    facts_of = functools.cache(functools.partial(read_facts, describer))
    facts = facts_of(usual_core(cores)["model"][0].text)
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
    time = importlib.import_module(f"targets.{target}.tables.timing").time
    (folder / "cores.c").write_text(core_table(target, cores, instructions, facts_of, time))


if __name__ == "__main__":
    try:
        generate(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:6], list(map(Path, sys.argv[6:])))
    except TableError as error:
        sys.exit(str(error))
