"""Proves one rule in all its cases, or else tests it."""

from __future__ import annotations

import functools
import hashlib
import random
import re
from dataclasses import dataclass
from pathlib import Path

from targets.generator.rules import Rule

from .claims import RuleSet, cases_of, claims_of
from .evaluation import World
from .formulas import Number, TooLarge, all_of, eq, forget_formulas, not_
from .generic_side import Case
from .smt import EXACT, LOW, WHOLE, Answer, Query, ask
from .typings import FLOATING

PROVED, TESTED, WRONG, DEFINING = "proved", "tested", "wrong", "defining"
# How products are taken, and the solver's effort.
QUICK, THOROUGH = ((EXACT, 400_000), (WHOLE, 1_500_000), (LOW, 1_500_000)), ((EXACT, 10_000_000),)
LIKELY_CONSTANTS = [*range(-256, 257), *((1 << power) + nudge for power in range(64) for nudge in (-1, 0, 1))]
DRAWS_FOR_A_TEST, MOST_AT_ONCE = 60, 64
BY_HAND = ("vector", "bitcast")


@dataclass(frozen=True)
class Outcome:
    verdict: str
    reason: str = ""


def is_on_floats(rule: Rule) -> bool:
    return any(node.kind == "operation" and FLOATING.fullmatch(node.name) for node in rule.pattern.walk())


def is_defining(rules: RuleSet, rule: Rule) -> bool:
    """An intrinsic, an atomic access or a trap means whatever its rule selects."""
    return any(node.kind == "operation" and node.name not in BY_HAND and
               not (node.name in rules.generic.opcodes and rules.generic.opcodes[node.name].statements)
               for node in rule.pattern.walk())


@functools.cache
def _own_source() -> str:
    return "".join(path.read_text() for path in sorted(Path(__file__).parent.glob("*.py")))


def fingerprint(rules: RuleSet, rule: Rule, tests: int) -> str:
    """Of all that the outcome depends on: the rule, the rows and meanings that it reaches, and the prover."""
    texts = [_own_source(), str(tests), rule.line.text, repr(rule.pattern)]
    names, seen = ["holds", *re.findall(r"\w+", rule.line.text)], set()
    names += [name for name in rules.meanings.definitions if name.startswith("IF_")]
    for name in names:
        if name in seen:
            continue
        seen.add(name)
        meaning = rules.meanings.opcodes.get(name) or rules.generic.opcodes.get(name)
        row = rules.machine and rules.machine.instructions.get(name)
        definition = rules.meanings.definitions.get(name)
        texts.append(repr((meaning and meaning.line.text, row and (row.operands, row.lane_span), definition)))
        names += sorted(meaning.heads()) if meaning else []
        names += [term.head for term in definition.body.walk()] if definition else []
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()


_answers: dict[tuple[str, int], Answer] = {}


def _decide(claim: Number, attempts: tuple[tuple[str, int], ...]) -> Answer:
    if claim == 0:
        return Answer("unsat")
    for products, effort in attempts:
        query = Query(claim, products)
        if products != EXACT and not query.is_vague:
            continue
        answer = _answers.get((query.text, effort)) or _answers.setdefault((query.text, effort), ask(query, effort))
        if answer.verdict == "unsat" or (answer.verdict == "sat" and products == EXACT):
            return answer
    return Answer("unknown")


def _claims_with(rules: RuleSet, rule: Rule, case: Case, pinned: dict[str, int]) -> list[Number]:
    world = World(rules.meanings.definitions)
    world.pinned.update(pinned)
    return claims_of(rules, rule, case, world) or []


def _none_holds(claims: list[Number]) -> bool:
    return _decide(not_(all_of(*map(not_, claims))), QUICK).verdict == "unsat"


def _holds_value_by_value(rules: RuleSet, rule: Rule, case: Case, pinned: dict[str, int]) -> bool:
    """Tries each likely value of one more constant, once the solver has seen that no other value matters."""
    constant = next((each for each in case.root.walk()[::-1]
                     if each.node.kind == "constant" and each.node.name not in pinned), None)
    if not constant:
        return False
    name, bits = constant.node.name, constant.type.bits
    forget_formulas()
    claims, variable = _claims_with(rules, rule, case, pinned), World({}).unknown(name, bits)
    for likely in (range(bits), LIKELY_CONSTANTS):
        values = sorted({value % (1 << bits) for value in likely})
        is_other = all_of(*(not_(eq(variable, value)) for value in values))
        if _none_holds([all_of(is_other, claim) for claim in claims]):
            return _holds_for_all(rules, rule, case, [pinned | {name: value} for value in values])
    return False


def _holds_for_all(rules: RuleSet, rule: Rule, case: Case, choices: list[dict[str, int]]) -> bool:
    """Starting the solver takes longer than an easy question does, so the choices first go to it together."""
    forget_formulas()
    if len(choices) <= MOST_AT_ONCE and _none_holds([claim for pinned in choices
                                                     for claim in _claims_with(rules, rule, case, pinned)]):
        return True
    if len(choices) == 1:
        return _holds_value_by_value(rules, rule, case, choices[0])
    step = MOST_AT_ONCE if len(choices) > MOST_AT_ONCE else 1
    return all(_holds_for_all(rules, rule, case, choices[at:at + step]) for at in range(0, len(choices), step))


def _prove_case(rules: RuleSet, rule: Rule, case: Case) -> Outcome | None:
    forget_formulas()
    world = World(rules.meanings.definitions)
    claims = claims_of(rules, rule, case, world)
    for claim in claims or ():
        answer = _decide(claim, QUICK[:1] if world.has_floats else QUICK)
        if answer.verdict != "unsat" and world.has_floats:
            return Outcome(TESTED, "it depends on floating arithmetic, which the solver is not told of")
        if answer.verdict == "unknown" and _holds_value_by_value(rules, rule, case, {}):
            break
        answer = _decide(claim, THOROUGH) if answer.verdict == "unknown" else answer
        if answer.verdict != "unsat":
            wrong = Outcome(WRONG, f"at {case}, for {answer.model or 'any operands'}")
            return wrong if answer.verdict == "sat" else Outcome(TESTED, "the solver gives up")
    return None if claims is None else Outcome(PROVED)


def _test_case(rules: RuleSet, rule: Rule, case: Case, tests: int) -> Outcome | None:
    dice, passed = random.Random(rule.title), 0
    for _ in range(tests * DRAWS_FOR_A_TEST):
        world = World(rules.meanings.definitions, dice)
        claims = claims_of(rules, rule, case, world)
        if claims and any(claims):
            drawn = ", ".join(f"{key[0]} = {value:#x}" for key, value in list(world.drawn.items())[:12])
            return Outcome(WRONG, f"at {case}, for {drawn}")
        passed += claims is not None
        if passed == tests:
            break
    return None if passed else Outcome(WRONG, f"at {case} it is not proved, and no operands that were tried suit it")


def judge(rules: RuleSet, rule: Rule, tests: int) -> Outcome:
    worst = None
    for case in cases_of(rules, rule):
        try:
            outcome = _prove_case(rules, rule, case)
        except TooLarge:
            outcome = Outcome(TESTED, "its formula is too large")
        if outcome and outcome.verdict == TESTED:
            outcome = _test_case(rules, rule, case, tests) or outcome
        if outcome and outcome.verdict == WRONG:
            return outcome
        worst = outcome if outcome and (not worst or outcome.verdict == TESTED) else worst
    return worst or Outcome(WRONG, "it can never apply")
