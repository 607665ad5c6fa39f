"""Local arrays in nested and sibling scopes. Those whose lifetimes do not meet may share their stack."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from loop_generator.kernel import INTEGER_TYPES, Dice, Variable, block
from loop_generator.loop import Loop
from loop_generator.values import UINT32, Type, Value, any_value, arithmetic, cast, constant

DEEPEST_NESTING = 3
LARGE_BYTES = 4200  # beyond the reach of Thumb's offsets


@dataclass(frozen=True)
class Local:
    """Of a large array, only every so many elements are used, to keep the run short."""

    name: str
    type: Type
    count: int
    gap: int = 1

    def element(self, index: object) -> str:
        return f"{self.name}[{index}{f' * {self.gap}' * (self.gap > 1)}]"

    @property
    def span(self) -> str:
        """As the helpers take it."""
        return f"{self.name}, {self.count}, sizeof *{self.name}, {self.gap}"


@dataclass
class Scopes:
    """Statements that leave a trace of every array in `total`."""

    dice: Dice
    total: Variable
    outer_value: Callable[[], Value]
    ways_out: list[str]
    has_calls: bool  # which keep a loop from being pipelined
    prefix: str = "s"
    live: list[Local] = field(default_factory=list)
    names: int = 0
    nesting: int = 0

    def fresh(self) -> str:
        self.names += 1
        return f"{self.prefix}{self.names}"

    def value(self) -> Value:
        return cast(self.outer_value(), UINT32)

    def element(self, local: Local) -> str:
        """An index that is not known keeps the array in memory."""
        if self.dice.chance(25):
            return local.element(self.dice.randrange(local.count))
        source = self.value() if self.dice.chance(60) else f"({self.total} >> {self.dice.randrange(9)})"
        return local.element(f"({source} % {local.count})")

    def absorb(self, text: str) -> str:
        return f"{self.total} = {self.total} * 31 + (uint32_t){text};"

    def local(self) -> Local:
        type, count = self.dice.weighted(INTEGER_TYPES), self.dice.choice([2, 2, 4, 4, 8] + [3, 16] * self.has_calls)
        size = self.dice.weighted({0: 16, 200: 2, 1100: 1, LARGE_BYTES: 2})
        return Local(self.fresh(), type, count, size * 8 // type.bits // (count - 1) + 1)

    def declare(self, local: Local) -> list[str]:
        alignment = self.dice.weighted({"": 12, "ALIGNED(8) ": 2, "ALIGNED(32) ": 1})
        declaration, value = f"{alignment}{local.type} {local.name}[{(local.count - 1) * local.gap + 1}]", self.value()
        if self.has_calls and self.dice.chance(40):
            return [f"{declaration};", f"fill_local({local.span}, {value});"]
        if self.has_calls and local.gap == 1 and self.dice.chance(30):
            return [f"{declaration} = {{{value}}};"]
        stores = [f"{local.element(at)} = {value} + {self.dice.randrange(999)}u;" for at in range(local.count)]
        return [f"{declaration};", *stores]

    def around(self, inner: Callable[[], list[str]]) -> list[str]:
        """A scope whose arrays are written before the inner lines and read after them."""
        declared = [self.local() for _ in range(self.dice.choice([1, 1, 2]))]
        lines = [line for local in declared for line in self.declare(local)]
        self.live += declared
        lines += inner()
        for local in declared:
            is_digested = self.has_calls and self.dice.chance(50)
            lines.append(self.absorb(f"digest_local({local.span})" if is_digested else self.element(local)))
        del self.live[-len(declared):]
        return block("", lines)

    def statements(self, most: int) -> list[str]:
        self.nesting += 1
        kinds = dict(SIMPLE) if self.live else {}
        if self.nesting < DEEPEST_NESTING or not kinds:
            kinds |= NESTING if self.has_calls else {siblings: 4}
        lines = [line for _ in range(self.dice.randint(0, most)) for line in self.dice.weighted(kinds)(self)]
        self.nesting -= 1
        return lines

    def scope(self) -> list[str]:
        return self.around(lambda: self.statements(2))


def write(scopes: Scopes) -> list[str]:
    return [f"{scopes.element(scopes.dice.choice(scopes.live))} ^= {scopes.value()};"]


def read(scopes: Scopes) -> list[str]:
    return [scopes.absorb(scopes.element(scopes.dice.choice(scopes.live)))]


def chosen(scopes: Scopes) -> list[str]:
    """A pointer into either of two arrays."""
    a, b = (f"(uint8_t *)&{scopes.element(scopes.dice.choice(scopes.live))}" for _ in range(2))
    return [f"*({scopes.value()} & 4 ? {a} : {b}) += {scopes.total};"]


def leave(scopes: Scopes) -> list[str]:
    if not scopes.ways_out:
        return read(scopes)
    return [f"if (({scopes.total} >> 4 & 7) == {scopes.dice.randrange(8)}) {scopes.dice.choice(scopes.ways_out)};"]


def siblings(scopes: Scopes) -> list[str]:
    return [line for _ in range(scopes.dice.choice([1, 2, 2, 3])) for line in scopes.scope()]


def branches(scopes: Scopes) -> list[str]:
    return block(f"if ({scopes.value()} & 2)", scopes.scope())[:-1] + block("} else", scopes.scope())


def arms(scopes: Scopes) -> list[str]:
    """Some fall through."""
    labels = [f"case {number}:" for number in range(scopes.dice.randint(1, 3))] + ["default:"]
    lines = [line for label in labels for line in [label, *scopes.scope(), *["break;"] * scopes.dice.chance(75)]]
    return block(f"switch ({scopes.value()} % {len(labels)})", lines)


def repeated(scopes: Scopes) -> list[str]:
    return block(f"for (uint32_t turn = {scopes.value()} & 3; turn; turn--)", siblings(scopes))


def escaped(scopes: Scopes) -> list[str]:
    """The array is not named again: only a helper knows its address while other scopes come and go."""
    local, ticket = scopes.local(), scopes.fresh()
    lines = [*scopes.declare(local), f"uintptr_t {ticket} = hide_address({local.name});", *siblings(scopes)]
    span = local.span.replace(local.name, f"reveal_address({ticket})", 1)
    return block("", [*lines, scopes.absorb(f"digest_local({span})")])


Statement = Callable[[Scopes], list[str]]
SIMPLE: dict[Statement, int] = {write: 6, read: 4, chosen: 2, leave: 1}
NESTING: dict[Statement, int] = {siblings: 4, branches: 2, arms: 2, repeated: 2, escaped: 2}


def scoped_arrays(loop: Loop) -> list[str]:
    """A statement for the body of a loop."""
    loop.must_keep_order = True
    has_calls = loop.dice.chance(50)
    scopes = Scopes(loop.dice, loop.kernel.add_variable(UINT32), loop.expression,
                    ["break", "continue", "goto done"] * has_calls, has_calls, nesting=not has_calls)
    return loop.dice.weighted(NESTING if has_calls else {siblings: 1})(scopes)


def among_scopes(dice: Dice, total: Variable, lines: list[str]) -> list[str]:
    """Arrays that live before the lines, across them and after them."""
    def value() -> Value:
        return arithmetic(any_value(total.name, UINT32), dice.choice("+^*"), constant(dice.randrange(1, 999, 2)))

    scopes = Scopes(dice, total, value, [], has_calls=True, prefix="outer", nesting=1)
    return scopes.statements(1) + scopes.around(lambda: lines + scopes.statements(1)) + scopes.statements(1)
