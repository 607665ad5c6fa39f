"""Turns one line, such as `1xi16 (sadd.sat a (splat x))`, into a probe in IR. docs/testing.md has the notation."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Union

from commands import Failure
from probes.probe import Probe
from vector_generator.function import POINTER, Type, Value

Tree = Union[str, list["Tree"]]

INPUTS = ("a", "b", "c", "x", "y")  # the last two are scalars
POINTERS = ("p", "out")  # to the bytes that `a` came from and those after them, and to the result
BINARY = "add sub mul udiv and or xor shl lshr ashr fadd fsub fmul".split()
COMPARISONS = {name: "icmp" for name in "eq ne sgt sge slt sle ugt uge ult ule".split()}
COMPARISONS |= {name: "fcmp" for name in "oeq ogt oge olt ole une ugt.f uge.f ult.f ule.f".split()}
# The kind of each cast's result, and how many times wider it is.
CASTS = {"sext": ("i", 2), "zext": ("i", 2), "trunc": ("i", 0.5), "fpext": ("f", 2), "fptrunc": ("f", 0.5),
         "fptosi": ("i", 1), "fptoui": ("i", 1), "sitofp": ("f", 1), "uitofp": ("f", 1), "bitcast": ("i", 1),
         "ptrtoint": ("i", 1), "inttoptr": ("p", 1)}
LIMITS: dict[str, Callable[[int], int]] = {
    "least": lambda bits: -1 << bits - 1, "most": lambda bits: (1 << bits - 1) - 1,
    "half": lambda bits: bits // 2, "last": lambda bits: bits - 1, "low": lambda bits: (1 << bits // 2) - 1,
    "half_least": lambda bits: -1 << bits // 2 - 1, "half_most": lambda bits: (1 << bits // 2 - 1) - 1,
}
SHUFFLES: dict[str, Callable[[int], list[int]]] = {
    "even": lambda lanes: list(range(0, lanes, 2)),
    "odd": lambda lanes: list(range(1, lanes, 2)),
    "interleave": lambda lanes: [at // 2 + at % 2 * lanes for at in range(2 * lanes)],
    "interleave_halves": lambda lanes: [at // 4 + at % 4 * lanes // 2 for at in range(2 * lanes)],
    "every_fourth": lambda lanes: list(range(1, lanes, 4)),
    "concatenate": lambda lanes: list(range(2 * lanes)),
    "evens": lambda lanes: [at + at % 2 * (lanes - 1) for at in range(lanes)],
    "odds": lambda lanes: [at + 1 + at % 2 * (lanes - 1) for at in range(lanes)],
    "blend": lambda lanes: [at + at % 2 * lanes for at in range(lanes)],
}


def parse(tokens: list[str]) -> Tree:
    token = tokens.pop(0)
    if token != "(":
        return token
    children = []
    while tokens[0] != ")":
        children.append(parse(tokens))
    tokens.pop(0)
    return children


def type_of(kind: str, bits: int, lanes: int) -> Type:
    """The kind is i, f or p."""
    return POINTER.with_lanes(lanes) if kind == "p" else Type(lanes, bits, kind == "f")


def named_type(text: str, vector_bytes: int) -> Type:
    found = re.fullmatch(r"(?:(\d)x|v(\d+))?([if])(\d+)", text)
    if not found:
        raise Failure(f"'{text}' is not a type")
    registers, lanes, kind, bits = found.groups("0")
    return type_of(kind, int(bits), int(lanes) or int(registers) * vector_bytes * 8 // int(bits))


def constant(text: str, type: Type) -> Value:
    if text in LIMITS:
        text = str(LIMITS[text](type.bits))
    elif type.is_float:
        text = f"{float(text):e}"
    return Value(type, f"splat ({type.element} {text})" if type.lanes else text)


@dataclass
class Body:
    """The instructions of one expression. Equal parts are computed once."""

    type: Type
    vector_bytes: int
    names: dict[str, str] = field(default_factory=dict)  # by the instruction's text

    def emit(self, type: Type, text: str) -> Value:
        return Value(type, self.names.setdefault(text, f"%v{len(self.names)}"))

    def value(self, tree: Tree) -> Value:
        if isinstance(tree, list):
            name, _, type_name = str(tree[0]).partition(":")
            return self.operation(name, named_type(type_name, self.vector_bytes) if type_name else None,
                                  self.inputs(tree[1:]))
        if tree in INPUTS:
            return Value(self.type.element if tree in "xy" else self.type, f"%{tree}")
        if tree in POINTERS:
            return Value(POINTER, f"%{tree}")
        text, _, type_name = tree.partition(":")
        return constant(text, named_type(type_name, self.vector_bytes))

    def inputs(self, trees: list[Tree]) -> list[Value]:
        """A constant with no type takes that of the last other input, or else the line's."""
        typed = {at: self.value(tree) for at, tree in enumerate(trees)
                 if isinstance(tree, list) or tree in INPUTS + POINTERS or ":" in tree}
        others = [value.type for at, value in typed.items() if isinstance(trees[at], list) or trees[at] in INPUTS]
        type = others[-1] if others else self.type
        return [typed.get(at) or constant(str(tree), type) for at, tree in enumerate(trees)]

    def shuffle(self, first: Value, second: Value, picks: list[int]) -> Value:
        mask = ", ".join(f"i32 {pick}" for pick in picks)
        return self.emit(first.type.with_lanes(len(picks)),
                         f"shufflevector {first}, {second}, <{len(picks)} x i32> <{mask}>")

    def operation(self, name: str, given: Type | None, inputs: list[Value]) -> Value:
        first, last, listed = inputs[0], inputs[-1], ", ".join(map(str, inputs))
        if name.split(".")[0] in BINARY:
            return self.emit(first.type, f"{name.replace('.', ' ')} {first}, {last.name}")
        if name in COMPARISONS:
            test = f"{COMPARISONS[name]} {name.removesuffix('.f')}"
            return self.emit(first.type.mask, f"{test} {first}, {last.name}")
        if name in CASTS:
            type = given or type_of(CASTS[name][0], int(first.type.bits * CASTS[name][1]), first.type.lanes)
            return self.emit(type, f"{name} {first} to {type}")
        if name in SHUFFLES:
            return self.shuffle(first, last, SHUFFLES[name](first.type.lanes))
        if name in ("select", "fneg", "freeze"):
            return self.emit(last.type, f"{name} {listed}")
        if name == "extract":
            return self.emit(first.type.element, f"extractelement {listed}")
        if name == "splat":
            type = given or first.type.with_lanes(self.type.lanes)
            one = self.emit(type, f"insertelement {type} poison, {first}, i32 0")
            return self.shuffle(one, one, [0] * type.lanes)
        if name == "at":
            return self.emit(POINTER.with_lanes(last.type.lanes), f"getelementptr {self.type.element}, {listed}")
        if name == "load":
            return self.load(given or self.type, first)
        type = given or (first.type.element if name.startswith("vector.reduce") else first.type)
        return self.emit(type, f"call {type} @llvm.{name.removesuffix('.f')}({listed})")

    def load(self, type: Type, address: Value) -> Value:
        if address.type.lanes:
            return self.emit(type, f"call {type} @llvm.masked.gather({every_lane(address, type)}, {type} poison)")
        return self.emit(type, f"load {type}, {address}, align 4")

    def store(self, address: Value, value: Value) -> str:
        if address.type.lanes:
            return f"call void @llvm.masked.scatter({value}, {every_lane(address, value.type)})"
        return f"store {value}, {address}, align 4"


def every_lane(addresses: Value, type: Type) -> str:
    return f"{addresses.type} align {type.bits // 8} {addresses.name}, {constant('true', type.mask)}"


def definition(name: str, type: Type, tree: Tree, vector_bytes: int) -> tuple[str, Type]:
    """The expression has a function of its own, so that its inputs come in registers."""
    body = Body(type, vector_bytes)
    stores = tree[0] == "store"
    result = body.value(tree[2] if stores else tree)
    ending = [body.store(body.value(tree[1]), result), "ret void"] if stores else [f"ret {result}"]
    inner = f"@{name}.inner({', '.join(str(body.value(atom)) for atom in INPUTS + POINTERS)})"
    lines = [f"define internal {'void' if stores else result.type} {inner} noinline {{",
             *(f"{value} = {text}" for text, value in body.names.items()), *ending, "}",
             f"define void @{name}(ptr %out, ptr %in) {{", "%p = load ptr, ptr %in"]
    for at, atom in enumerate(INPUTS):
        lines += [f"%from.{atom} = getelementptr ptr, ptr %in, i32 {at}", f"%at.{atom} = load ptr, ptr %from.{atom}",
                  f"%{atom} = load {body.value(atom).type}, ptr %at.{atom}, align 8"]
    lines += [f"call void {inner}"] if stores else stored_call(inner, result.type)
    return "\n".join([*lines, "ret void", "}"]), result.type


def stored_call(call: str, type: Type) -> list[str]:
    """Targets differ in the NaNs that they make, so each is stored as the same number."""
    if not type.is_float:
        return [f"%result = call {type} {call}", f"store {type} %result, ptr %out, align 8"]
    return [f"%any = call {type} {call}", f"%is_nan = fcmp uno {type} %any, %any",
            f"%result = select {type.mask} %is_nan, {constant('-4096', type)}, {type} %any",
            f"store {type} %result, ptr %out, align 8"]


def probes_of(line: str, name: str, vector_bytes: int) -> tuple[Probe, Probe]:
    """The probe to test, and the reference's: what follows `==`, or else the same."""
    type_name, _, rest = line.partition(" ")
    type = named_type(type_name, vector_bytes)
    pool = f"{'int' if not type.is_float else 'tame' if re.search('fpto|store', line) else 'special'}{type.bits}"
    probes = []
    for text in rest.split("==")[0], rest.split("==")[-1]:
        try:
            code, result = definition(name, type, parse(re.findall(r"[()]|[^\s()]+", text)), vector_bytes)
        except (IndexError, ValueError):
            raise Failure(f"cannot read '{line}'") from None
        probes.append(Probe(name, line, code, (pool,) * len(INPUTS), max(8, (result.lanes or 1) * result.bits // 8)))
    return probes[0], probes[1]
