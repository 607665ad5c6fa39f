"""Says when a rule is wrong: a formula for each lane of its result and each stored byte."""

from __future__ import annotations

import importlib
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Optional

from targets.generator.instructions import read_facts
from targets.generator.meanings import Meanings, read_generic_meanings
from targets.generator.rules import Rule
from targets.generator.simplifier_code import read_simplifications
from targets.generator.tables import read_tables

from .evaluation import Lanes, Stores, World
from .formulas import Number, all_of, eq, not_, or_, unsigned
from .generic_side import Case, GenericSide
from .target_side import Condition, Machine, TargetSide
from .typings import PAIR, TRUTH, WORD, Type, Typed, Universe

SIMPLIFIER = "simplifier"
ALIGNMENTS = (1, 2, 4, 128)


@dataclass(frozen=True)
class RuleSet:
    rules: list[Rule]
    generic: Meanings
    universe: Universe
    machine: Optional[Machine]

    @property
    def meanings(self) -> Meanings:
        return self.machine.meanings if self.machine else self.generic


def read_rule_set(name: str, build: Path) -> RuleSet:
    """The current folder must be the project's root. The simplifier's rules are lanewise, so a lane is a scalar."""
    if name == SIMPLIFIER:
        universe = Universe([TRUTH, Type(8), Type(16), WORD, PAIR], 0)
        return RuleSet(read_simplifications(), read_generic_meanings(), universe, None)
    found = re.search(r'_TRIPLE "?([\w.-]+)', Path("targets", name, "target.cmake").read_text())
    assert found
    facts = read_facts([str(build / "generated" / "targets" / name / f"lindy_describe_{name}"), found[1]], "generic")
    include = subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip()
    tables = read_tables(name, Path(include), facts)
    describer = importlib.import_module(f"targets.{name}.tables.describe")
    vector_bits = describer.CLASS_BITS["CLASS_VECTOR"]
    machine = Machine(tables.meanings, {each.name: each for each in tables.instructions}, describer.TRUTH,
                      describer.TRUTH_BITS, vector_bits, describer.FLUSHES, describer.ROUGH_FEATURE)
    floats = [Type(bits, 0, True) for bits in (16, 32, 64)] * describer.HAS_FLOAT_TYPES
    return RuleSet(tables.rules, tables.generic, Universe([TRUTH, WORD, PAIR, *floats], vector_bits), machine)


def _is_tried_at(rule: Rule, root: Typed) -> bool:
    """The matcher keeps the rules that name a vector at their root apart from the others."""
    parts = (root, *root.children)
    names_vector = any(each.node.type.startswith(("v", "mask")) for each in parts)
    return names_vector == any(each.type.lanes for each in parts) and (root.type == TRUTH or not rule.is_condition)


def cases_of(rules: RuleSet, rule: Rule) -> Iterator[Case]:
    meaning = rules.generic.opcodes.get(rule.pattern.name) if rule.pattern.kind == "operation" else None
    has_masks = bool(rules.machine and any(each.lane_span for each in rules.machine.instructions.values()))
    flushes = bool(rules.machine and rules.machine.flushes)
    orders_all = bool(rules.machine and rules.machine.rough_feature in rule.needs)  # lowering sees to that
    for root in rules.universe.typings(rule.pattern):
        may_be_masked = has_masks and meaning and "on" in meaning.heads() and any(each.type.lanes
                                                                                  for each in root.walk())
        for align in ALIGNMENTS if "align" in (rule.guard or "") else (1,):
            if _is_tried_at(rule, root):
                yield from (Case(root, align, is_masked, flushes, orders_all)
                            for is_masked in (False, True)[:2 if may_be_masked else 1])


def _differences(wanted: Lanes, found: Lanes, cared: int) -> list[Number]:
    found = found.regrouped(wanted.bits) if wanted.values else wanted
    if len(found.values) < len(wanted.values):
        return [1]
    return [all_of(not_(is_free), or_(doubt, not_(eq(unsigned(right, cared), unsigned(made, cared)))))
            for right, is_free, made, doubt in zip(wanted.values, wanted.doubts, found.values, found.doubts)]


def _stored_differences(wanted: Stores, found: Stores) -> list[Number]:
    if {at: len(each) for at, each in wanted.items()} != {at: len(each) for at, each in found.items()}:
        return [all_of(*(not_(each.doubt) for group in wanted.values() for each in group))]
    return [all_of(not_(right.doubt), or_(not_(eq(not_(right.condition), not_(made.condition))), all_of(
                right.condition,
                not_(all_of(eq(right.base, made.base), eq(right.value, made.value), not_(made.doubt))))))
            for at in wanted for right, made in zip(wanted[at], found[at])]


def _selected(machine: Machine, rule: Rule, source: GenericSide) -> list[Number]:
    target, wanted, kind = TargetSide(machine, source, rule), source.values["root"], source.types["root"]
    if isinstance(target.result, Condition):
        return _differences(wanted, target.result.holds(), 1)
    wanted = target.in_register(wanted, kind) if kind.bits == 1 else wanted
    return (_differences(wanted, target.result, wanted.cared or wanted.bits) +
            _stored_differences(source.stores, target.stores))


def _simplified(universe: Universe, rule: Rule, source: GenericSide) -> list[Number]:
    for name, step in rule.steps:
        kinds = universe.all if name else [source.types["root"]]
        typed = next((each for kind in kinds for each, _ in universe.type_tree(step, kind, source.types)), None)
        if not typed:
            return [1]
        source.values[name], source.types[name] = source.evaluate(typed), typed.type
    return _differences(source.values["root"], source.values[""], source.types["root"].bits)


def claims_of(rules: RuleSet, rule: Rule, case: Case, world: World) -> Optional[list[Number]]:
    """None if the rule plainly does not apply."""
    source = GenericSide(world, rules.generic, rule.line, case)
    world.assumptions.append(source.integer(rule.guard or "1"))
    if all_of(*world.assumptions) == 0:
        return None
    wrongs = _selected(rules.machine, rule, source) if rules.machine else _simplified(rules.universe, rule, source)
    applies = all_of(*dict.fromkeys(world.assumptions))
    return None if applies == 0 else [all_of(applies, wrong) for wrong in wrongs]
