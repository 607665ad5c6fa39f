"""Asks z3 whether formulas can be true. Each part gets just the bits that its bounds and its readers call for."""

from __future__ import annotations

import functools
import itertools
import re
import subprocess
from dataclasses import dataclass

from .formulas import Formula, Number, TooLarge, bounds, signed_width

ARGUMENT_BITS, MOST_PARTS = 66, 3000
EXACT, WHOLE, LOW = "exact", "whole", "low"
MODULAR = {"add": "bvadd", "sub": "bvsub", "mul": "bvmul", "and": "bvand", "or": "bvor", "xor": "bvxor"}


def _natural_width(value: Number) -> int:
    return max(signed_width(value) - (bounds(value)[0] >= 0), 1)


def _low(text: str, bits: int, whole: int) -> str:
    return text if bits == whole else f"((_ extract {bits - 1} 0) {text})"


class Query:
    """Names are given in the order of first use, so the lanes of a lanewise rule make one and the same query.

    Unless products are EXACT, they and quotients are unknown functions, which is enough when both sides have the same
    ones: functions of the WHOLE inputs, or of as many LOW bits as are read.
    """

    def __init__(self, claim: Number, products: str) -> None:
        self.products, self.is_vague = products, False
        self.lines: list[str] = []
        self.parts: dict[tuple[Number, int], str] = {}
        self.unknowns: dict[str, str] = {}
        self.bindings: list[str] = []
        self.facts: list[str] = []
        body = f"(and {self._truth(claim)} {' '.join(self.facts)})"
        self.text = "\n".join([*self.lines, "(assert", *self.bindings, body + ")" * (len(self.bindings) + 1)])

    def _truth(self, value: Number) -> str:
        if isinstance(value, Formula) and value.op in ("lt", "eq"):
            bits = signed_width(*value.inputs)
            return f"({'=' if value.op == 'eq' else 'bvslt'} {self._all(value.inputs, bits)})"
        bits = _natural_width(value)
        return f"(distinct {self._bits(value, bits)} (_ bv0 {bits}))"

    def _all(self, values: tuple[Number, ...], bits: int) -> str:
        return " ".join(self._bits(value, bits) for value in values)

    def _bits(self, value: Number, bits: int) -> str:
        """The value modulo 2 to the power of `bits`."""
        if isinstance(value, int):
            return f"(_ bv{value % (1 << bits)} {bits})"
        natural = _natural_width(value)
        if bits > natural:
            return f"((_ {'sign' if value.low < 0 else 'zero'}_extend {bits - natural}) {self._bits(value, natural)})"
        if (value, bits) not in self.parts:
            text = self._operation(value, bits)
            if len(self.parts) > MOST_PARTS:
                raise TooLarge
            self.parts[value, bits] = name = f"t{len(self.parts)}"
            self.bindings.append(f"(let (({name} {text}))")
        return self.parts[value, bits]

    def _unknown(self, name: str, inputs: tuple[Number, ...], bits: int, input_bits: int = ARGUMENT_BITS) -> str:
        if name not in self.unknowns:
            self.unknowns[name] = f"u{len(self.unknowns)}"
            sorts = f"(_ BitVec {input_bits})" * len(inputs)
            self.lines.append(f"(declare-fun {self.unknowns[name]} ({sorts}) (_ BitVec {bits}))")
        return f"({self.unknowns[name]} {self._all(inputs, input_bits)})" if inputs else self.unknowns[name]

    def _vague(self, value: Formula, bits: int) -> str:
        whole, input_bits = (bits, bits) if self.products == LOW and value.op == "mul" else (2 * ARGUMENT_BITS,
                                                                                             ARGUMENT_BITS)
        self.is_vague = True
        orders = (value.inputs, value.inputs[::-1] if value.op == "mul" else value.inputs)
        result, swapped = (self._unknown(f"${value.op}{whole}", inputs, whole, input_bits) for inputs in orders)
        natural = min(_natural_width(value), whole)
        kind = "sign" if value.low < 0 else "zero"
        extended = f"((_ {kind}_extend {whole - natural}) {_low(result, natural, whole)})"
        self.facts.append(f"(= {result} {swapped} {extended})")
        return _low(result, bits, whole)

    def _shift(self, value: Formula, bits: int) -> str:
        moved, amount = value.inputs
        if not isinstance(amount, int):
            whole = max(bits, signed_width(amount) if value.op == "shl" else signed_width(moved, amount))
            return _low(f"({'bvshl' if value.op == 'shl' else 'bvashr'} {self._all(value.inputs, whole)})", bits, whole)
        if value.op == "shr":
            return f"((_ extract {bits + amount - 1} {amount}) {self._bits(moved, bits + amount)})"
        return f"(concat {self._bits(moved, bits - amount)} (_ bv0 {amount}))" if amount < bits else f"(_ bv0 {bits})"

    def _length(self, value: Number, bits: int) -> str:
        whole = _natural_width(value)
        text, source = self._bits(0, bits), self._bits(value, whole)
        for at in range(whole):
            text = f"(ite (= ((_ extract {at} {at}) {source}) #b1) {self._bits(at + 1, bits)} {text})"
        return text

    def _operation(self, value: Formula, bits: int) -> str:
        op, inputs = value.op, value.inputs
        is_hard = op in ("mul", "div", "rem") and isinstance(inputs[1], Formula)
        if is_hard and self.products != EXACT and signed_width(*inputs) < ARGUMENT_BITS:
            return self._vague(value, bits)
        if op in MODULAR:
            return f"({MODULAR[op]} {self._all(inputs, bits)})"
        if op in ("shl", "shr"):
            return self._shift(value, bits)
        if op in ("div", "rem"):
            whole = max(bits, signed_width(*inputs) + 1)
            return _low(f"(bvs{op} {self._all(inputs, whole)})", bits, whole)
        if op in ("lt", "eq"):
            return f"(ite {self._truth(value)} #b1 #b0)"
        if op == "ite":
            return f"(ite {self._truth(inputs[0])} {self._all(inputs[1:], bits)})"
        if op in ("signed", "length"):
            return self._bits(inputs[0], bits) if op == "signed" else self._length(inputs[0], bits)
        return _low(self._unknown(op, inputs, _natural_width(value)), bits, _natural_width(value))


@dataclass(frozen=True)
class Answer:
    verdict: str  # sat, unsat or unknown
    model: str = ""


@functools.cache
def _solver() -> subprocess.Popen[str]:
    """One serves all of a process's queries, as starting it takes longer than most do. It ends with its input."""
    return subprocess.Popen(["z3", "-in"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _run(script: str) -> str:
    solver = _solver()
    assert solver.stdin and solver.stdout
    print(script, '(reset)\n(echo "END")', file=solver.stdin, flush=True)
    return "".join(itertools.takewhile(lambda line: line != "END\n", solver.stdout))


def ask(query: Query, effort: int) -> Answer:
    """The effort is counted in z3's own steps, so an answer is the same on any machine."""
    logic = "ALL" if re.search(r"declare-fun \w+ \(\(", query.text) else "QF_BV"
    output = _run(f"(set-logic {logic})\n(set-option :rlimit {effort})\n{query.text}\n(check-sat)\n(get-model)")
    verdict = output.partition("\n")[0]
    if verdict not in ("sat", "unsat", "unknown") and "resource limit" not in verdict and "canceled" not in verdict:
        raise RuntimeError(f"z3: {verdict}")
    values = dict(re.findall(r"define-fun (u\d+) \(\) \(_ BitVec \d+\)\s+(#\w+)", output))
    shown = [f"{name[1:]} = {int('0' + values[own][1:], 0):#x}" for name, own in query.unknowns.items()
             if own in values]
    return Answer(verdict if verdict.endswith("sat") else "unknown", ", ".join(shown))
