"""Signatures in C, where a type is its own text."""

from __future__ import annotations

from signatures import MEMORY_BYTES, Dice, Signature, noise

INTEGERS = {"signed char": 1, "unsigned char": 1, "short": 2, "unsigned short": 2, "int": 4, "long long": 8}
REALS = [("float", ("float", 4)), ("float", ("double", 8)), ("half", ("_Float16", 2))]
PROMOTED = {"_Bool", "signed char", "unsigned char", "short", "unsigned short", "float"}

PRELUDE = f"""
unsigned char given[{MEMORY_BYTES}] = {{{", ".join(map(str, noise()))}}}, seen[{MEMORY_BYTES}];
#define PLACE(x) (at = at + sizeof x > {MEMORY_BYTES} ? sizeof x : at + sizeof x, at - sizeof x)
#define GIVE(x) __builtin_memcpy(&x, given + PLACE(x), sizeof x)
#define SEE(x) __builtin_memcpy(seen + PLACE(x), &x, sizeof x)
"""


def element(dice: Dice) -> tuple[str, int]:
    return dice.pick(*(("", integer) for integer in INTEGERS.items()), *REALS, *REALS)


def vector(dice: Dice) -> str:
    name, size = element(dice)
    lanes = dice.pick(("vector", 16 // size), ("odd-vector", dice.random.choice([1, 2, 3, 4, 8, 16])))
    return f"{name} __attribute__((vector_size({lanes * size})))"


def real(dice: Dice) -> str:
    return dice.pick(*REALS)[0] if dice.kinds & {"float", "half"} else "int"


def complex_number(dice: Dice) -> str:
    return f"_Complex {real(dice)}"


def member(dice: Dice, name: str, text: str) -> str:
    return f"{text} {name}" + dice.random.choice(["", "", "", "", "[1]", "[2]", "[3]", "[5]"]) + ";"


def record(dice: Dice, depth: int) -> str:
    types = dice.several(lambda: any_type(dice, depth + 1), 1, 4 - depth)
    keyword = dice.pick(("union", "union"), *[("aggregate", "struct")] * 3)
    attributes = " __attribute__((packed))" * dice.allows("packed", 0.2)
    attributes += f" __attribute__((aligned({dice.random.choice([8, 16, 32])})))" * dice.allows("aligned", 0.2)
    members = " ".join(member(dice, f"m{index}", text) for index, text in enumerate(types))
    return f"{keyword}{attributes} {{ {members} }}"


def homogeneous(dice: Dice) -> str:
    text = dice.pick(("", real), ("", real), ("complex", complex_number), ("vector", vector))(dice)
    first = f"m0[{dice.random.randint(1, 4)}]"
    aligned = " __attribute__((aligned(16)))" * dice.allows("aligned", 0.15)
    return f"struct{aligned} {{ {text} {first}; " + f"{text} m1; " * dice.allows("", 0.4) + "}"


def any_type(dice: Dice, depth: int = 0) -> str:
    """_Bool and _BitInt stay out of records, whose bytes are random."""
    bits = dice.random.randint(2, 64)
    scalars = [("", "void *")] + [("", element(dice)[0]) for _ in range(4)]
    scalars += [("", "_Bool"), ("odd-integer", f"{dice.random.choice(['', 'unsigned '])}_BitInt({bits})")] * (not depth)
    has_records = depth < 2 and bool(dice.kinds & {"aggregate", "union"})
    makers = {"homogeneous": homogeneous, "complex": complex_number, "vector": vector, "odd-vector": vector}
    kind = dice.pick(*[("", "scalar")] * (4 + 4 * depth), *[("", "record")] * (3 * has_records), *zip(makers, makers))
    if kind in makers:
        return makers[kind](dice)
    return record(dice, depth) if kind == "record" else dice.pick(*scalars)


def is_narrow(text: str) -> bool:
    return text == "_Bool" or "_BitInt" in text


def give(name: str, text: str, alias: str) -> str:
    if is_narrow(text):
        return f"long long wide_{name}; GIVE(wide_{name}); {alias} {name} = wide_{name} >> (wide_{name} & 63);"
    return f"{alias} {name}; GIVE({name});"


def see(name: str, text: str) -> str:
    """Widening shows whether the spare bits of an integer are what the convention says."""
    if is_narrow(text) or text in INTEGERS:
        return f"long long shown_{name} = {name}; SEE(shown_{name});"
    return f"SEE({name});"


def functions(number: int, signature: Signature[str]) -> str:
    texts = {f"a{index}": text for index, text in enumerate(signature.named + signature.variable)}
    names, named = list(texts), list(texts)[:len(signature.named)]
    aliases = {name: f"type{number}_{name}" for name in [*names, "result"]}
    lines = [f"typedef {texts.get(name) or signature.result or 'void'} {alias};" for name, alias in aliases.items()]
    parameters = ", ".join([f"{aliases[name]} {name}" for name in named] + ["..."] * bool(signature.variable)) or "void"

    lines += [f"{aliases['result']} callee_{number}({parameters}) {{", "unsigned at = 0;"]
    if signature.variable:
        lines += [f"__builtin_va_list list; __builtin_va_start(list, {named[-1]});"]
        lines += [f"{aliases[name]} {name} = __builtin_va_arg(list, {aliases[name]});" for name in names[len(named):]]
    lines += [see(name, text) for name, text in texts.items()]
    lines += [give("result", signature.result, aliases["result"]), "return result;}"] if signature.result else ["}"]

    lines += [f"{aliases['result']} external_{number}({parameters});"]
    lines += [f"void caller_{number}(void) {{", "unsigned at = 0;"]
    lines += [give(name, text, aliases[name]) for name, text in texts.items()]
    call = f"external_{number}({', '.join(names)});"
    lines += [f"{aliases['result']} result = {call}", see("result", signature.result)] if signature.result else [call]
    return "\n".join(lines + ["}\n"])


class C:
    suffix = ".c"

    def signature(self, dice: Dice) -> Signature[str]:
        result = any_type(dice) if dice.allows("", 0.9) else None
        named = dice.arguments(lambda: any_type(dice), dice.pick(("", "int"), ("", real(dice))))
        variable = dice.several(lambda: any_type(dice), 1, 5) if dice.allows("variadic", 0.2) else ()
        return Signature(result, named, tuple("int" if text in PROMOTED else text for text in variable))

    def source(self, signatures: list[Signature[str]]) -> str:
        return PRELUDE + "".join(functions(number, signature) for number, signature in enumerate(signatures))
