"""Signatures in LLVM IR, with the types that C cannot spell."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from signatures import MEMORY_BYTES, Dice, Signature, noise

BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "fp128": 128, "ptr": 32}
REALS = [("float", "float"), ("float", "double"), ("half", "half"), ("bfloat", "bfloat"), ("quad", "fp128")]
INTEGERS = [("", name) for name in ("i8", "i16", "i32", "i64", "ptr")]

CHECK = f"""
@expected = global [{MEMORY_BYTES} x i8] zeroinitializer, align 128
@spare = global [{MEMORY_BYTES} x i8] zeroinitializer, align 128
define void @check() {{
entry:
  br label %loop
loop:
  %at = phi i32 [ 0, %entry ], [ %next, %alike ]
  %here = getelementptr i8, ptr @seen, i32 %at
  %there = getelementptr i8, ptr @expected, i32 %at
  %seen = load i64, ptr %here
  %expected = load i64, ptr %there
  %differs = icmp ne i64 %seen, %expected
  br i1 %differs, label %wrong, label %alike
alike:
  %next = add i32 %at, 8
  %more = icmp ult i32 %next, {MEMORY_BYTES}
  br i1 %more, label %loop, label %done
wrong:
  call void @llvm.debugtrap()
  br label %done
done:
  ret void
}}
"""


@dataclass(frozen=True)
class Type:
    """A scalar or a vector of `element`, or an aggregate of `parts`."""

    text: str
    element: str = ""
    lanes: int = 0
    parts: tuple[Type, ...] = ()
    attribute: str = ""
    pointee_bytes: int = 0  # for byval and sret

    def __str__(self) -> str:
        return f"{self.text} {self.attribute}".strip()

    def leaves(self, path: str = "") -> Iterator[tuple[str, Type]]:
        """The scalars and vectors, each with its indices."""
        if self.element:
            yield path, self
        for index, part in enumerate(self.parts):
            yield from part.leaves(f"{path}, {index}")

    def stored(self) -> Type:
        """The type in which a leaf is kept in memory, which has no spare bits."""
        if self.element in BITS:
            return self
        return leaf(f"i{max(8 if self.lanes else 32, 1 << (bits_of(self.element) - 1).bit_length())}", self.lanes)


def bits_of(element: str) -> int:
    return BITS.get(element) or int(element[1:])


def leaf(element: str, lanes: int = 0) -> Type:
    return Type(f"<{lanes} x {element}>" if lanes else element, element, lanes)


def scalar(dice: Dice) -> Type:
    odd = f"i{dice.random.randint(2, dice.random.choice([32, 64, 200]))}"
    return leaf(dice.pick(*INTEGERS, ("", "i1"), *REALS, ("odd-integer", odd), ("odd-integer", "i128")))


def vector(dice: Dice, kind: str) -> Type:
    element = {"mask": "i1", "odd-lane": f"i{dice.random.choice([2, 4, 7, 12, 24, 33, 48, 128])}"}.get(kind)
    element = element or dice.pick(*INTEGERS, *REALS)
    lanes = dice.random.choice([1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 8, 12, 16] + [32, 64] * (bits_of(element) <= 8))
    if bits_of(element) <= 32 and dice.allows("long-vector", 0.15):
        lanes = dice.random.choice([16, 24, 32, 32, 48, 64, 64, 96, 128, 128, 256])
    return leaf(element, 128 // bits_of(element) if kind == "vector" else lanes)


def aggregate(dice: Dice, depth: int) -> Type:
    if dice.allows("", 0.4):
        parts = (any_type(dice, depth + 1),) * dice.random.randint(1, 4)
        return Type(f"[{len(parts)} x {parts[0].text}]", parts=parts)
    parts = dice.several(lambda: any_type(dice, depth + 1), 1, 4)
    text = f"{{ {', '.join(part.text for part in parts)} }}"
    return Type(f"<{text}>" if dice.allows("packed", 0.15) else text, parts=parts)


def homogeneous(dice: Dice) -> Type:
    part = vector(dice, "vector") if dice.allows("vector", 0.3) else leaf(dice.pick(("", "i32"), *REALS, *REALS))
    parts = (part,) * dice.random.randint(1, 5)
    text = dice.random.choice([f"[{len(parts)} x {part}]", f"{{ {', '.join(map(str, parts))} }}"])
    return Type(text, parts=parts)


def any_type(dice: Dice, depth: int = 0) -> Type:
    vectors = ["vector", "odd-vector", "odd-vector", "mask", "odd-lane"]
    kind = dice.pick(*[("", "scalar")] * (6 + 6 * depth), *((kind, kind) for kind in vectors),
                     *[("aggregate", "aggregate")] * (2 - depth), *[("homogeneous", "homogeneous")] * (depth < 2))
    if kind in vectors:
        return vector(dice, kind)
    if kind == "aggregate":
        return aggregate(dice, depth)
    return homogeneous(dice) if kind == "homogeneous" else scalar(dice)


def passed_type(dice: Dice) -> Type:
    chosen = any_type(dice)
    is_integer = chosen.text.startswith("i")
    return replace(chosen, attribute=dice.random.choice(["", "signext", "zeroext"])) if is_integer else chosen


def indirect(dice: Dice, attribute: str) -> Type:
    size = dice.random.choice([4, 8, 12, 16, 17, 20, 33, 64, 67, 100])  # on Arm, llc loses a part word in a register
    alignment = dice.random.choice([1, 2, 4, 4, 8] + [16, 32] * dice.allows("aligned"))
    return Type("ptr", attribute=f"{attribute}([{size} x i8]) align {alignment}", pointee_bytes=size)


@dataclass
class Body:
    """Instructions that move values from @given and to @seen."""

    lines: list[str] = field(default_factory=list)
    used: int = 0
    seen: str = "@seen"
    inverts: bool = False  # the lowest bit of each narrow lane that it gives

    def value(self, instruction: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {instruction}")
        return f"%v{len(self.lines) - 1}"

    def place(self, memory: str, size: int) -> str:
        start = self.used if self.used + size <= MEMORY_BYTES else 0
        self.used = start + (size + 31) // 32 * 32  # no byval argument asks for more alignment
        return f"getelementptr (i8, ptr {memory}, i32 {start})"

    def place_for(self, memory: str, stored: Type) -> str:
        return self.place(memory, bits_of(stored.element) // 8 * max(stored.lanes, 1))

    def copy(self, target: str, source: str, size: int) -> None:
        self.lines.append(f"call void @llvm.memcpy.p0.p0.i32(ptr {target}, ptr {source}, i32 {size}, i1 false)")

    def give(self, wanted: Type) -> str:
        if wanted.pointee_bytes:
            return self.place(self.seen if wanted.attribute.startswith("sret") else "@given", wanted.pointee_bytes)
        whole = "zeroinitializer"
        for path, part in wanted.leaves():
            stored = part.stored()
            value = self.value(f"load {stored.text}, ptr {self.place_for('@given', stored)}, align 16")
            if stored.text != part.text:
                if self.inverts and part.lanes:
                    value = self.value(f"xor {stored.text} {value}, splat ({stored.element} 1)")
                value = self.value(f"trunc {stored.text} {value} to {part.text}")
            whole = self.value(f"insertvalue {wanted.text} {whole}, {part.text} {value}{path}") if path else value
        return whole

    def see(self, seen: Type, whole: str) -> None:
        if seen.attribute.startswith("sret"):
            self.copy(whole, self.place("@given", seen.pointee_bytes), seen.pointee_bytes)
        elif seen.pointee_bytes:
            self.copy(self.place(self.seen, seen.pointee_bytes), whole, seen.pointee_bytes)
        for path, part in seen.leaves():
            stored = part.stored()
            value = self.value(f"extractvalue {seen.text} {whole}{path}") if path else whole
            if stored.text != part.text:
                extend = "sext" if part.attribute == "signext" else "zext"
                value = self.value(f"{extend} {part.text} {value} to {stored.text}")
            self.lines.append(f"store {stored.text} {value}, ptr {self.place_for(self.seen, stored)}, align 16")

    def __str__(self) -> str:
        return "{\n" + "".join(f"  {line}\n" for line in self.lines) + "}\n"


def result_text(signature: Signature[Type]) -> str:
    return f"{signature.result.attribute} {signature.result.text}".strip() if signature.result else "void"


def callee(number: int, signature: Signature[Type]) -> str:
    body = Body()
    for index, argument in enumerate(signature.named):
        body.see(argument, f"%a{index}")
    if signature.variable:
        cursor = body.value("alloca ptr")
        body.lines.append(f"call void @llvm.va_start.p0(ptr {cursor})")
        for argument in signature.variable:
            body.see(argument, body.value(f"va_arg ptr {cursor}, {argument.text}"))
    body.lines.append(f"ret {signature.result.text} {body.give(signature.result)}" if signature.result else "ret void")
    parameters = [f"{argument} %a{index}" for index, argument in enumerate(signature.named)]
    listed = ", ".join(parameters + ["..."] * bool(signature.variable))
    return f"define {result_text(signature)} @callee_{number}({listed}) {body}"


def call_text(function: str, signature: Signature[Type], values: list[str]) -> str:
    arguments = ", ".join(f"{kind} {value}" for kind, value in zip(signature.named + signature.variable, values))
    shape = ", ".join([argument.text for argument in signature.named] + ["..."] * bool(signature.variable))
    return f"call {result_text(signature)} ({shape}) @{function}({arguments})"


def echo(number: int, signature: Signature[Type]) -> str:
    """Calls the callee, and traps unless it sees what was passed: llc's two sides disagree on some vectors."""
    if not any(part.lanes and part != part.stored() for argument in signature.named for _, part in argument.leaves()):
        return ""
    body = Body()
    arguments = signature.named + signature.variable
    for body.inverts in (False, True):  # a lost lane may be right by chance, but not both times
        body.used, body.seen = 0, "@spare"
        values = [body.give(argument) for argument in arguments]
        body.copy("@expected", "@seen", MEMORY_BYTES)
        body.used, body.seen = 0, "@expected"
        for argument, value in zip(arguments, values):
            body.see(argument, value)
        body.lines += [call_text(f"callee_{number}", signature, values), "call void @check()"]
    body.lines.append("ret void")
    return f"define void @echo_{number}() {body}"


def caller(number: int, signature: Signature[Type]) -> str:
    body = Body()
    values = [body.give(argument) for argument in signature.named + signature.variable]
    call = call_text(f"external_{number}", signature, values)
    if signature.result:
        body.see(signature.result, body.value(call))
    else:
        body.lines.append(call)
    body.lines.append("ret void")
    parameters = ", ".join([*map(str, signature.named)] + ["..."] * bool(signature.variable))
    return f"declare {result_text(signature)} @external_{number}({parameters})\ndefine void @caller_{number}() {body}"


class IR:
    suffix = ".ll"

    def signature(self, dice: Dice) -> Signature[Type]:
        def argument() -> Type:
            return indirect(dice, "byval") if dice.allows("indirect", 0.1) else passed_type(dice)

        def variable_argument() -> Type:
            return leaf(dice.pick(("", "i32"), ("", "i64"), ("", "ptr"), ("float", "double")))

        named = dice.arguments(argument, leaf(dice.pick(("", "i32"), ("", "i32"), *REALS[:2])))
        variable = dice.several(variable_argument, 1, 5) if dice.allows("variadic", 0.1) else ()
        if dice.allows("indirect", 0.1):
            return Signature(None, (indirect(dice, "sret"), *named), variable)
        return Signature(passed_type(dice), named, variable)

    def source(self, signatures: list[Signature[Type]]) -> str:
        memory = f"global [{MEMORY_BYTES} x i8]"
        given = "".join(f"\\{byte:02x}" for byte in noise())
        head = f'@given = {memory} c"{given}", align 128\n@seen = {memory} zeroinitializer, align 128\n'
        echoes = "".join(echo(*numbered) for numbered in enumerate(signatures))
        sides = "".join(callee(*numbered) + caller(*numbered) for numbered in enumerate(signatures))
        return head + sides + echoes + CHECK * bool(echoes)
