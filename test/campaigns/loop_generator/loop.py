"""An innermost loop under construction: how it addresses arrays, and the expressions that its body can use."""

from __future__ import annotations

from dataclasses import dataclass, field

from loop_generator import values
from loop_generator.kernel import INTEGER_TYPES, Array, Dice, Kernel, Variable, block
from loop_generator.values import UINT32, Type, Value, any_value, arithmetic, cast, constant

CONSTANTS = [1, 2, 3, 5, 7, 10, 100, 255, 256, 1000, 4095, 32767, 65537, 0x12345678, -1, -3, -128, -30000]


@dataclass
class Loop:
    """In the C text, `count` is the number of trips, and `row` numbers the runs of the loop in a nest."""

    kernel: Kernel
    setup: list[str] = field(default_factory=list)
    condition: str = ""
    steps: list[str] = field(default_factory=list)
    tests_last: bool = False
    index: str = ""  # goes through 0, scale, ... (count - 1) * scale
    scale: int = 1
    descends: bool = False
    prefers_pointers: bool = False
    counter: Variable | None = None
    arrays: list[Array] = field(default_factory=list)
    inputs: list[Array] = field(default_factory=list)  # of integers, which any expression may read
    variables: list[Variable] = field(default_factory=list)  # likewise
    must_keep_order: bool = False  # for a reason that the arrays do not show

    @property
    def dice(self) -> Dice:
        return self.kernel.dice

    def integer_type(self) -> Type:
        type = self.dice.weighted(INTEGER_TYPES)
        return self.dice.weighted(INTEGER_TYPES) if type.bits == 64 and self.kernel.suits_vectors else type

    def fixed_array(self, type: Type, overlaps: Array | None = None) -> Array:
        """One whose address does not change from trip to trip."""
        array = self.kernel.add_array(type, overlaps)
        array.base = array.name
        self.arrays.append(array)
        return array

    def array(self, type: Type, stride: int = 0, overlaps: Array | None = None) -> Array:
        """One that the loop goes through, by index or with a pointer of its own."""
        array = self.fixed_array(type, overlaps)
        array.stride = stride or self.dice.weighted({1: 64 if self.kernel.suits_vectors else 16, 2: 2, 3: 1, 4: 1})
        is_reversed = self.dice.chance(3 if self.kernel.suits_vectors else 10)
        array.descends = self.descends != is_reversed
        if self.dice.chance(85 if self.prefers_pointers else 10) or stride % self.scale:
            self.walk(array)
        else:
            self._index(array, array.stride // self.scale if stride else array.stride, is_reversed)
        return array

    def _row_start(self, array: Array) -> str:
        layout = self.dice.choice(["same", "sliding", "matrix"]) if self.kernel.planes else "same"
        if layout == "same":
            return array.name
        array.is_matrix = layout == "matrix"
        array.row_step = array.stride * self.dice.randint(not array.is_matrix, 2)
        return f"({array.name} + row * ({f'trips * {array.stride} + ' * array.is_matrix}{array.row_step}))"

    def _index(self, array: Array, factor: int, is_reversed: bool) -> None:
        array.stride = factor * self.scale
        array.base = self._row_start(array)
        index = f"((count - 1) * {self.scale} - {self.index})" if is_reversed else self.index
        array.index = f"{factor} * {index}" if factor > 1 else index

    def walk(self, array: Array) -> None:
        start = self._row_start(array) + f" + (count - 1) * {array.stride}" * array.descends
        array.base = f"w{array.number}"
        self.setup.append(f"{array.type} *{array.base} = {start};")
        self.steps.append(f"{array.base} {'-' if array.descends else '+'}= {array.stride}")

    def variable(self, type: Type, is_result: bool = True) -> Variable:
        variable = self.kernel.add_variable(type, is_result)
        self.variables.append(variable)
        return variable

    def load(self, array: Array | None = None) -> Value:
        array = array or self.dice.choice(self.inputs)
        return any_value(array.read(self.dice.randint(-2, 3) if self.dice.chance(12) else 0), array.type)

    def operand(self) -> Value:
        kind = self.dice.weighted({"load": 5, "variable": 4 * bool(self.variables), "constant": 2,
                                   "counter": bool(self.counter)})
        if kind == "load":
            return self.load()
        if kind == "constant":
            return constant(self.dice.choice(CONSTANTS))
        variable = self.counter if kind == "counter" and self.counter else self.dice.choice(self.variables)
        return any_value(variable.name, variable.type)

    def test(self) -> str:
        """A condition on the data that is neither always true nor always false, as a rule."""
        loaded = self.load()
        if self.dice.chance(40):
            return f"({loaded} & {self.dice.choice([1, 2, 6, 16, 0x48])}) {self.dice.choice(['==', '!='])} 0"
        type = self.dice.choice(self.inputs).type
        other = self.operand() if self.dice.chance(60) else constant(type.low // 2 + type.high // 2 >> 1)
        if other == loaded:
            other = constant(64)
        return f"{cast(loaded, type)} {self.dice.choice(['<', '<=', '>', '>='])} {cast(other, type)}"

    def combine(self, value: Value) -> Value:
        """One more operation on the value."""
        kind = self.dice.weighted({"arithmetic": 24, "shift": 4, "variable shift": 1, "cast": 2, "select": 2,
                                   "extreme": 2, "builtin": 1})
        if kind == "shift":
            return values.shift_right(value, self.dice.randint(1, 7))
        if kind == "cast":
            return cast(value, self.integer_type())
        if kind == "builtin":
            form = self.dice.choice(["bswap32({})", "popcount({})", "clz({} | 1)", "rotateleft32({}, 5)"])
            return any_value(f"(uint32_t)__builtin_{form.format(cast(value, UINT32))}", UINT32)
        other = self.operand()
        if kind == "variable shift":
            return values.shift(value, self.dice.choice(["<<", ">>"]), other)
        if kind == "select":
            return values.select(self.test(), value, other)
        if kind == "extreme":
            return values.select(f"{value} {self.dice.choice('<>')} {other}", value, other)
        return arithmetic(value, self.dice.choice("++*" if other == value else "++++--***^^&|"), other)

    def expression(self, start: Value | None = None) -> Value:
        value = start or self.load()
        for _ in range(self.dice.weighted({0: 2, 1: 5, 2: 3, 3: 1})):
            value = self.combine(value)
        return value

    def update(self, text: str, type: Type) -> Value:
        """A new value that loses nothing of the old one, so that one wrong trip shows at the end."""
        old = any_value(text, type)
        if self.dice.chance(30):
            old = arithmetic(old, "*", constant(self.dice.choice([3, 5, 31, 16777619])))
        return arithmetic(old, self.dice.choice("+++-^"), self.expression())

    def has_independent_trips(self) -> bool:
        def is_private(array: Array) -> bool:
            return not array.is_written or max(array.offsets) - min(array.offsets) < array.stride

        return not self.must_keep_order and all(is_private(array) and not array.is_overlapped for array in self.arrays)

    def text(self, hints: list[str], body: list[str]) -> list[str]:
        pragmas = [f"#pragma clang loop {hint}" for hint in hints]
        if self.tests_last:
            tail = f"while ({', '.join(self.steps + [self.condition])});"
            return self.setup + block("if (count > 0)", pragmas + block("do", body, tail))
        return self.setup + pragmas + block(f"for (; {self.condition}; {', '.join(self.steps)})", body)
