"""Seeded C loops and nests that a vectoriser should take, and their near misses, which it must leave or test for.

A kernel is `uint32_t kN(void *o, void *p, const void *a, const void *b, int n, int m)`. Beside it is a function that
says how many bytes of each array it may touch, so that the driver can end them at a page that is not mapped. No signed
arithmetic overflows, and floats stay small whole numbers, so that every order of a sum gives one result.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass

ARRAYS = "opab"
RANGES = {"int8_t": (-128, 127), "uint8_t": (0, 255), "int16_t": (-32768, 32767), "uint16_t": (0, 65535),
          "int32_t": (-2**31, 2**31 - 1), "float": (-20, 20)}
INTEGERS = [name for name in RANGES if name != "float"]
MOST_TRIPS, MOST_INNER_TRIPS = 300, 19
PRELUDE = """#include "vector_nests.h"
#define MIN(x, y) ({ __auto_type x_ = (x); __typeof__(x_) y_ = (y); x_ < y_ ? x_ : y_; })
#define MAX(x, y) ({ __auto_type u_ = (x); __typeof__(u_) v_ = (y); u_ > v_ ? u_ : v_; })
"""


@dataclass(frozen=True)
class Value:
    """An `int` or a `float`, with its bounds."""
    text: str
    least: int
    most: int


@dataclass(frozen=True)
class Kernel:
    seed: int
    text: str
    support: str  # what the driver needs of it
    row: str


class Writer:
    def __init__(self, seed: int) -> None:
        self.dice = dice = random.Random(seed)
        self.pick = dice.choice
        self.is_float = self.chance(0.2)
        usual = self.pick(INTEGERS)
        self.types = {name: "float" if self.is_float else usual if self.chance(0.7) else self.pick(INTEGERS)
                      for name in ARRAYS}
        self.scalar = "float" if self.is_float else "int"
        self.lengths: dict[str, list[str]] = {name: [] for name in ARRAYS}
        self.count = str(self.pick([3, 4, 8, 13, 16, 32, 64, 65, 128, 200, 256])) if self.chance(0.15) else "n"
        self.results: list[str] = []

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def place(self, array: str, index: str, length: str) -> str:
        """`length` is one more than the greatest index."""
        self.lengths[array].append(length)
        return f"{array}[{index}]"

    def along(self, array: str, stride: int = 1, offset: int = 0) -> str:
        index = f"{stride} * i" if stride > 0 else f"{-stride} * ({self.count} - 1 - i)"
        return self.place(array, f"{index} + {offset}", f"{abs(stride)} * ({self.count} - 1) + {offset + 1}")

    def read(self, place: str) -> Value:
        kind = self.types[place[0]]
        return Value(place if self.is_float else f"(int){place}", *RANGES[kind])

    def any_place(self, array: str) -> str:
        return self.along(array, self.pick([1] * 12 + [2, 2, 3, 4, -1, -1, -2, 5]), self.pick([0] * 6 + [1, 1, 2, 3]))

    def inputs(self) -> list[Value]:
        return [self.read(self.any_place(name)) for name in "ab"]

    def loop(self, body: str) -> str:
        count = self.count
        return self.pick([f"for (int i = 0; i < {count}; i++)"] * 6 + [
            f"for (int i = {count} - 1; i >= 0; i--)", f"for (int i = 0; i != {count}; i++)",
            f"for (int i = 0, left = {count}; left--; i++)", f"for (uint16_t i = 0; i < {count}; i++)",
            f"for (int64_t wide = 0, i; (i = wide) < {count}; wide++)"]) + f" {{ {body} }}"

    def leaf(self, inputs: list[Value]) -> Value:
        number = self.pick([1, 2, 3, -5, 7] + [77, 100, 255, -128, 20159] * (not self.is_float))
        others = [Value(f"({self.scalar}){number}", number, number), Value(f"({self.scalar})m", 0, MOST_INNER_TRIPS),
                  Value(f"({self.scalar})(i & 15)", 0, 15), Value(f"({self.scalar})i", 0, MOST_TRIPS)]
        return self.pick(inputs if self.chance(0.75) else others[:3 + (not self.is_float)])

    def arithmetic(self, operator: str, left: Value, right: Value) -> Value:
        work = {"+": int.__add__, "-": int.__sub__, "*": int.__mul__}[operator]
        ends = [work(one, other) for one in (left.least, left.most) for other in (right.least, right.most)]
        if max(max(ends), -min(ends)) < (2000 if self.is_float else 2**31):
            return Value(f"({left.text} {operator} {right.text})", min(ends), max(ends))
        wrapped = f"(int)((unsigned){left.text} {operator} {right.text})"
        return left if self.is_float else Value(wrapped, *RANGES["int32_t"])

    def condition(self, inputs: list[Value]) -> str:
        left, right = self.pick(inputs), self.leaf(inputs)
        plain = f"{left.text} {self.pick(['<', '>', '<=', '>=', '!=', '=='])} {right.text}"
        return self.pick([plain] * 4 + [f"{left.text} > 0", f"{left.text} > 0 && {plain}",
                                        f"{left.text} < 3 || {plain}",
                                        "i < m", "i >= m", "i + 3 > m", "m - i > 2", "i & 1", "m & 1"])

    def fixed_point(self, left: Value, right: Value) -> Value:
        by, word = self.pick([1, 4, 7, 8, 15, 16]), RANGES["int32_t"]
        product, half = f"(int64_t){left.text} * {right.text}", self.pick([15, 30, 31, 32, 33])
        rounded = self.arithmetic("+", left, Value(str(1 << by - 1), 1 << by - 1, 1 << by - 1))
        return self.pick([
            Value(f"({left.text} >> {by})", left.least >> by, left.most >> by),
            Value(f"({rounded.text} >> {by})", rounded.least >> by, rounded.most >> by),
            Value(f"({left.text} >> ({right.text} & 7))", min(left.least, 0), max(left.most, 0)),
            Value(f"({left.text} / {self.pick([3, 4, 10])})", min(left.least, 0), max(left.most, 0)),
            Value(f"({left.text} & {self.pick([15, 255])})", 0, 255), Value(f"({left.text} ^ {right.text})", *word),
            Value(f"(int)({product} >> {half})", *word),
            Value(f"SSAT({self.arithmetic(self.pick('+-*'), left, right).text}, {by + 1})", -2**by, 2**by - 1),
            Value(f"USAT({left.text}, {by})", 0, 2**by - 1),
            Value(f"{self.pick(['QADD', 'QSUB', 'QADD16', '(int16_t)QADD16'])}({left.text}, {right.text})", *word),
            Value(f"(int)(({product} + {1 << half - 1}LL) >> {half})", *word),
            Value(f"(int)MAX(MIN({product} >> {half}, INT32_MAX), INT32_MIN)", *word),
            Value(f"(int)MAX(MIN((int64_t){left.text} {self.pick('+-')} {right.text}, INT32_MAX), INT32_MIN)", *word)])

    def value(self, inputs: list[Value], depth: int = 2) -> Value:
        if not depth or self.chance(0.15):
            return self.leaf(inputs)
        left, right = self.value(inputs, depth - 1), self.value(inputs, depth - 1)
        least, most, kind = min(left.least, right.least), max(left.most, right.most), self.dice.randrange(10)
        if kind < 5:
            return self.arithmetic(self.pick("++-**"), left, right)
        if kind < 7 and not self.is_float:
            return self.fixed_point(left, right)
        if kind == 7 and most - least < 2**31:
            return Value(f"__builtin_{'fabsf' if self.is_float else 'abs'}({left.text} - {right.text})",
                         0, most - least)
        return Value(self.pick([f"{self.pick(['MIN', 'MAX'])}({left.text}, {right.text})",
                                f"({self.condition(inputs)} ? {left.text} : {right.text})"]), least, most)

    def store(self, place: str, text: str) -> str:
        least, most = RANGES[self.types[place[0]]]
        clamps = self.is_float or (most < 2**30 and self.chance(0.4))
        return f"{place} = MAX(MIN({text}, {most}), {least});" if clamps else f"{place} = {text};"

    def result(self, name: str, kind: str, start: str) -> str:
        self.results += [f"(int32_t){name}"] + [f"{name} >> 32"] * ("64" in kind)
        return f"{kind} {name} = {start};"

    def total(self, name: str, terms: list[Value]) -> tuple[str, str]:
        """A declaration, and a statement that adds to it."""
        one, other = terms[0].text, terms[-1].text
        term = self.pick([self.value(terms), self.arithmetic("*", terms[0], terms[-1]), terms[0],
                          self.arithmetic("*", self.arithmetic("+", terms[0], self.leaf(terms)), terms[-1])]).text
        kinds = ["float"] if self.is_float else ["uint32_t"] * 4 + ["uint64_t"] * 2 + ["uint16_t", "uint8_t"]
        kind, own = self.pick(kinds), self.types[self.pick("ab")]
        forms = [f"{name} += {term};"] * 4 + [f"{name} -= {term};", f"if ({self.condition(terms)}) {name} += {term};",
                                              f"{name} += {term}; {name} -= {other};", f"{name} += {one} > {other};"]
        if not self.is_float:
            forms += [f"{name} {self.pick('^|&*')}= (uint32_t){term};", f"{name} += (int64_t){one} * {other};"]
        if self.chance(0.2):
            kind, forms = own, [f"if (({own}){one} {self.pick(['<', '>', '>='])} {name}) {name} = {one};"]
        return self.result(name, kind, self.pick(["0", "0", "m", "5"])), self.pick(forms)


def plain_map(w: Writer) -> str:
    inputs = w.inputs()
    return w.loop(" ".join(w.store(w.any_place(name), w.value(inputs).text) for name in w.pick(["o", "o", "op"])))


def update(w: Writer) -> str:
    """Trips may read what those before them have stored, or what those after them will."""
    distance = w.pick([0, 0, 0, 1, 2, 3, 4, 5, 8, 16, 17, 64])
    offsets = w.pick([(0, distance), (distance, 0)])
    stride = w.pick([1, 1, 1, 1, 2, -1])
    inputs = [w.read(w.along("o", stride, offsets[0])), w.read(w.along("a"))]
    after = w.store(w.along("p"), w.read(w.along("o", stride, w.pick([0, 1, 4]))).text) * w.chance(0.2)
    return w.loop(w.store(w.along("o", stride, offsets[1]), w.value(inputs).text) + after)


def butterfly(w: Writer) -> str:
    """The second half starts about where the first ends."""
    start = f"{w.count} + {2 + w.pick([0, 0, 0, 1, -1, -2])}"
    places = w.dice.sample([w.along("o", 1, 2), w.place("o", f"i + {start}", f"{w.count} + {start}")], 2)
    inputs = [w.read(place) for place in places]
    return w.loop(" ".join(w.store(place, w.value(inputs, 1).text) for place in places))


def members(w: Writer) -> str:
    length = w.pick([2, 2, 2, 3, 4])
    read = [w.read(w.along(array, length, at)) for array in w.pick(["a", "ab", "oa"]) for at in range(length)]
    inputs = w.dice.sample(read, w.dice.randint(1, len(read))) if w.chance(0.4) else read
    places = w.pick([[w.along("o", length, at) for at in w.dice.sample(range(length), length)]] * 2 + [[w.along("p")]])
    loads = "".join(f"{w.scalar} v{at} = {each.text}; " for at, each in enumerate(inputs))
    if w.chance(0.3):
        loads = ""
    else:
        inputs = [Value(f"v{at}", each.least, each.most) for at, each in enumerate(inputs)]
    return w.loop(loads + " ".join(w.store(place, w.value(inputs).text) for place in places))


def conditional(w: Writer) -> str:
    inputs = [w.read(w.along(w.pick("ao")))] + w.inputs()[1:]

    def statement(depth: int) -> str:
        if not depth or w.chance(0.2):
            return w.store(w.along(w.pick("oop")), w.value(inputs, 1).text)
        taken = f"if ({w.condition(inputs)}) {{ {statement(depth - 1)} }}"
        return taken + f" else {{ {statement(depth - 1)} }}" * w.chance(0.4)

    bounded = w.store(w.place("p", "i", f"MIN({w.count}, m)"), w.read(w.place("b", "i", f"MIN({w.count}, m)")).text)
    return w.loop(f"if (i < m) {bounded}" if w.chance(0.15) else statement(2))


def joined(w: Writer) -> str:
    """Arms that load or store also choose a number, by conditions that may be the same on every trip."""
    inputs = w.inputs()

    def arms(depth: int) -> str:
        if not depth or w.chance(0.2):
            work = w.pick(["", w.store(w.along("p"), inputs[1].text), f"v = {w.value(inputs, 1).text};"])
            return f"u = {w.pick(['m', '2', '0', 'm + 1'])}; {work}"
        condition = w.pick(["m & 1", "m > 5", "m == 3", w.condition(inputs)])
        return f"if ({condition}) {{ {arms(depth - 1)} }} else {{ {arms(depth - 1)} }}"

    last = w.pick(["u", "u", w.read(w.place("a", "i + u", f"{w.count} + MAX(m + 1, 2)")).text])
    return w.loop(f"int u; {w.scalar} v = 1; {arms(2)} {w.store(w.along('o'), f'(v > 3 ? {last} : u + 1)')}")


def totals(w: Writer) -> str:
    inputs = w.inputs()
    parts = [w.total(f"s{at}", inputs) for at in range(w.pick([1, 1, 1, 2, 3]))]
    extra = w.pick([""] * 6 + [w.store(w.along("o"), w.value(inputs).text), w.store(w.along("o"), "(int)s0"),
                               w.store(w.place("p", "0", "1"), w.pick(["(int)s0", inputs[0].text]))])
    return " ".join(start for start, _ in parts) + w.loop(" ".join(step for _, step in parts) + extra)


def choice(w: Writer) -> str:
    inputs = w.inputs()
    key = w.pick([inputs[0], w.value(inputs, 1)]).text
    kind = w.pick([w.scalar, w.types["a"]])
    starts = w.result("best", kind, w.pick(["0", "m", "-20", "20"])) + w.result("at", "int", w.pick(["-1", "0", "m"]))
    starts += w.result("with", w.scalar, "3")
    carried = w.pick(["at = i;"] * 3 + ["at = 3 * i + m;", f"at = i, with = {inputs[1].text};", "at = 1;", "at++;"])
    contest = f"if (v {w.pick(['>', '<', '>=', '<='])} best) {{ best = v; {carried} }}"
    statement = w.pick([contest] * 3 + [f"if ({w.condition(inputs)}) {{ {carried} }}"])
    return starts + w.loop(f"{kind} v = {key}; {statement}")


def window(w: Writer) -> str:
    first = w.read(w.along("a"))
    if w.chance(0.5):
        return w.loop(w.store(w.along("o"),
                              w.value([w.read(w.along("a", 1, at)) for at in range(w.pick([2, 3, 5]))], 3).text))
    inputs = [Value(name, first.least, first.most) for name in ("now", "last", "older")[:w.pick([2, 3])]]
    starts = "".join(w.result(name, w.scalar, "m") if w.chance(0.4) else f"{w.scalar} {name} = 1;"
                     for name in ("last", "older"))
    stored = w.store(w.along("o"), w.value(inputs).text)
    return starts + w.loop(f"{w.scalar} now = {first.text}; {stored} older = last, last = now;")


def unrolled(w: Writer) -> str:
    """The source does several elements a trip, perhaps not quite alike."""
    copies, own = w.pick([2, 3, 4]), w.read("a[@]")
    start, step = w.total("s", [own]) if w.chance(0.5) else ("", w.store("o[@]", w.value([own]).text))
    step = step.replace("(i & 15)", "3").replace(")i", ")m")
    for array in "oa":
        w.place(array, "", w.count)
    places = [f"at + {copy}" for copy in range(copies)]
    places[-1] = places[0] if w.chance(0.1) else places[-1]
    body = " ".join(step.replace("@", place) for place in places)
    head = f"for (unsigned left = {w.count} / {copies}u, at = 0, i = 0; left; left--, at += {copies})"
    return f"{start} {head} {{ {body} }}"


def table(w: Writer) -> str:
    index, size = f"(int){w.along('a')}", w.pick([16, 32, 256])
    looked_up = w.pick([w.read(w.place("b", f"{index} & {size - 1}", str(size))).text,
                        f"small_table[{index} & {size - 1}]",
                        w.read(w.place("b", "i * m", f"({w.count} - 1) * m + 1")).text])
    return w.loop(w.pick([w.store(w.along("o"), looked_up)] * 3 + [
        w.store(w.place("o", f"{index} & 15", "16"), w.pick([looked_up, f"o[{index} & 15] > 0"])),
        w.store(w.place("o", "i * m", f"({w.count} - 1) * m + 1"), looked_up)]))


def search(w: Writer) -> str:
    value = w.read(w.along("a")).text
    found = w.pick([f"{value} == m", f"({value} > m - 3 && {value} < m + 3)", f"{value} == {w.read(w.along('b')).text}",
                    f"((int){value} & 63) == 7"])
    stored = w.store(w.along("o"), value) * w.chance(0.2)
    return w.result("at", "int", "-1") + w.loop(f"if ({found}) {{ at = i; break; }}{stored}")


def partly(w: Writer) -> str:
    """A recurrence lies beside work that does not need it."""
    inputs = w.inputs()
    step = "s = s > 9 ? 0 : s + 1;" if w.is_float else f"s = s * 3 + {inputs[0].text};"
    statements = [step + w.store(w.along("p"), "(int)s") * w.chance(0.6),
                  w.store(w.along("o"), w.value(inputs, 3).text)]
    return w.result("s", "float" if w.is_float else "uint32_t", "1") + w.loop(" ".join(w.dice.sample(statements, 2)))


def nest(w: Writer) -> str:
    count = w.count
    indices = [("i + k", f"{count} + m - 1")] * 3 + [(f"k * {count} + i", f"{count} * m")] * 3 + [
        ("i + m - 1 - k", f"{count} + m - 1"), ("i * m + k", f"{count} * m"), ("2 * i + k", f"2 * {count} + m - 2")]
    source = w.pick("aaaaao")
    terms = [w.read(w.place(source, *w.pick(indices))), w.read(w.place("b", *w.pick([("k", "m")] * 3 + indices[2:4])))]
    start, step = w.total("s", terms)
    w.results.clear()
    limit = w.pick(["m"] * 8 + ["MIN(m, i)", "m - 1"])
    guard = w.pick([""] * 6 + ["if (k != 2)", "if (k + i > 3)"])
    scaled = "s" if w.is_float else f"(int)(s >> {w.pick([0, 4, 7])})"
    return w.loop(f"{start} for (int k = 0; k < {limit}; k++) {guard} {{ {step} }} {w.store(w.along('o'), scaled)}")


KINDS: list[Callable[[Writer], str]] = [
    plain_map, plain_map, update, members, members, conditional, conditional, totals, totals, choice, window, unrolled,
    table, search, partly, nest, nest, nest, butterfly, joined]


def kernel(seed: int) -> Kernel:
    w = Writer(seed)
    body = w.pick(KINDS)(w)
    is_restricted = w.chance(0.3)
    pointers = ", ".join(f"{'const ' * (name in 'ab')}{w.types[name]} *{'restrict ' * is_restricted}{name}"
                         for name in ARRAYS)
    results = "".join(f" hash = hash * 31 + ({each});" for each in w.results)
    lengths = "".join(f" bytes[{at}] = MAX(bytes[{at}], ({length}) * (int)sizeof({w.types[name]}));"
                      for at, name in enumerate(ARRAYS) for length in dict.fromkeys(w.lengths[name]))
    head = f"uint32_t k{seed}({pointers}, int n, int m)"
    sizes = ", ".join(f"sizeof({w.types[name]})" for name in ARRAYS)
    return Kernel(seed, f"{head} {{ uint32_t hash = 0; {body}{results} return hash; }}\n",
                  f"{head};\nstatic void bytes{seed}(int n, int m, int *bytes) {{{lengths} }}\n",
                  f"{{(NestKernel *)k{seed}, bytes{seed}, {{{sizes}}}, {int(w.is_float)}, {int(is_restricted)}}}, ")


def kernels_text(kernels: list[Kernel]) -> str:
    return PRELUDE + "".join(each.text for each in kernels)


def table_text(kernels: list[Kernel]) -> str:
    """It is for another compiler than the one under test."""
    rows = "".join(each.row for each in kernels)
    return PRELUDE + "".join(each.support for each in kernels) + f"const Row rows[] = {{{rows}{{0}}}};\n"
