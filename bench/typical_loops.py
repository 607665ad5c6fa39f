"""Seeded C kernels of the kinds that people write: maps, sums, recurrences, searches, filters, products and windows.

A kernel is `void kN(out, a, b, int n, int m)`. It reads and writes only the first ROOM elements of each array, for
counts up to those of typical_driver.c. Its inputs lie from -100 to 100, and no signed arithmetic overflows on those. A
lower `detail` gives the same kind of loop with less in it.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass

FULL_DETAIL = 2
# An element's type, with those that a sum of them may have.
ELEMENTS = {"int8_t": ["int32_t"], "uint8_t": ["int32_t", "uint32_t"], "int16_t": ["int32_t", "int32_t", "int64_t"],
            "int32_t": ["int32_t", "int64_t"], "float": ["float"]}
ELEMENT_WEIGHTS = (2, 3, 5, 4, 4)


@dataclass(frozen=True)
class Kernel:
    name: str
    kind: str
    text: str
    element: str
    is_nest: bool
    may_overlap: bool  # its arrays are not `restrict`, and what it stores could be an input


class Writer:
    def __init__(self, seed: int, detail: int) -> None:
        self.dice, self.trimmings, self.detail = random.Random(seed), random.Random(-seed), detail
        self.element = self.dice.choices(list(ELEMENTS), ELEMENT_WEIGHTS)[0]
        self.sum = self.dice.choice(ELEMENTS[self.element])
        self.is_float = self.element == "float"
        self.index = self.dice.choice(["int", "int", "unsigned", "size_t"])
        self.is_bounded = self.dice.random() < 0.5
        self.has_constants = self.dice.random() < 0.25

    def count(self, name: str, *constants: int) -> str:
        constant = self.dice.choice(constants)
        return str(constant) if self.has_constants else name

    def loop(self, counter: str, count: str, first: str = "0") -> str:
        limit = count if self.index == "int" or count.isdigit() else f"({self.index})({count})"
        return f"for ({self.index} {counter} = {first}; {counter} < {limit}; {counter}++)"

    def value(self, *inputs: str) -> str:
        """An expression of the inputs, of less than 2^15 in size."""
        pick = self.trimmings.choice
        one, other = inputs[0], inputs[-1]
        shared = [f"{one} + {other}", f"{one} - {other}", f"{one} * {other}", f"{one} * 3 + {other}",
                  f"({one} > {other} ? {one} : {other})", f"({one} < 0 ? -{one} : {one}) + {other}"]
        own = ([f"{one} * 0.5f + {other} * 0.25f"] if self.is_float else
               [f"({one} + {other} + 1) >> 1", f"{one} ^ {other}", f"({one} * 77 + {other} * 51) >> 7", f"{one} & 15"])
        text = pick(shared + own) if self.detail else f"{one} + {other}"
        if self.detail == FULL_DETAIL and self.trimmings.random() < 0.4:
            text = pick([f"({text}) + {pick(inputs)}", f"({text}) - 7", f"({pick(inputs)} > 10 ? {text} : 0)"])
        return f"({text})"

    def term(self, one: str, other: str) -> str:
        product = f"({self.sum}){one} * {other}"
        distance = f"({one} > {other} ? {one} - {other} : {other} - {one})"
        others = [f"({one} - {other}) * ({one} - {other})", distance, f"({one} + m) * {other}"]
        if not self.is_float:
            others += [f"__builtin_abs({one} - {other})", f"({one} * {other}) >> 3"]
        return self.trimmings.choice([product] * 7 + others) if self.detail else product

    def store(self, place: str, value: str) -> str:
        scaled = value if self.is_float or not self.detail else f"{value} >> {self.trimmings.choice([0, 4, 7])}"
        if not self.is_bounded:
            return f"{place} = {scaled};"
        least = 0 if self.element == "uint8_t" else -100
        kind = "int32_t" if self.sum == "uint32_t" else self.sum
        return f"{{ {kind} v = {scaled}; {place} = v > 100 ? 100 : v < {least} ? {least} : v; }}"

    def along(self, statement: Callable[[str, str, str], str]) -> str:
        """A loop over the three arrays, by index or by pointer."""
        pick, count = self.dice.choice, self.count("n", 64, 100, 128, 250, 256)
        if self.dice.random() < 0.25:
            head = pick([f"for (int left = {count}; left > 0; left--, out++, a++, b++)",
                         f"for (const {self.element} *end = a + {count}; a < end; out++, a++, b++)",
                         f"for (unsigned left = {count}; left >= 2; left -= 2, out++, a += 2, b++)"])
            return f"{head} {statement('*out', '*a', '*b')}"
        places = [pick(["i"] * 6 + ["2 * i"]), pick(["i"] * 5 + ["i + 1", "2 * i", "3 * i + 2", f"{count} - 1 - i"]),
                  pick(["i"] * 4 + ["i + 2", "2 * i + 1"])]
        head = pick([self.loop("i", count)] * 5 + [f"for (int i = {count} - 1; i >= 0; i--)"])
        return f"{head} {statement(*(f'{array}[{at}]' for array, at in zip(('out', 'a', 'b'), places)))}"


def plain_map(w: Writer) -> str:
    return w.along(lambda out, a, b: w.store(out, w.value(a, b)))


def conditional_map(w: Writer) -> str:
    otherwise = w.dice.random() < 0.4
    return w.along(lambda out, a, b: f"if ({a} > {b}) {w.store(out, w.value(a, b))}" +
                   f" else {w.store(out, b)}" * otherwise)


def total(w: Writer) -> str:
    form = w.dice.choice(["s += {t};"] * 4 + ["s += {a};", "if ({a} > 0) s += {b};", "s += {a} > {b};",
                                              "s += {t}, r += {a};", "if ({a} > s) s = {a};"])
    body = w.along(lambda out, a, b: f"{{ {form.format(t=w.term(a, b), a=a, b=b)} }}")
    return f"{w.element} *to = out; {w.sum} s = 0, r = 0; {body} {w.store('*to', '(s + r)')}"


def extreme(w: Writer) -> str:
    loop = w.loop("i", w.count("n", 100, 256))
    return f"int at = 0; {w.sum} s = 0; {loop} if (a[i] > s) s = a[i], at = i; out[0] = at & 63, out[1] = s;"


def recurrence(w: Writer) -> str:
    decayed = "s * 0.5f" if w.is_float else "(s * 3 >> 2)"
    step = w.dice.choice([f"s = {decayed} + {{a}};", "s += {a};", "s = {a} - last, last = {a};"])
    return f"{w.sum} s = 0, last = 0; " + w.along(lambda out, a, b: f"{{ {step.format(a=a)} {w.store(out, 's')} }}")


def stencil(w: Writer) -> str:
    taps = [f"a[i + {at}]" + w.dice.choice(["", " * 2", f" * b[{at}]"]) for at in range(w.dice.choice([2, 3, 3, 5]))]
    return f"{w.loop('i', w.count('n', 128, 250))} {w.store('out[i]', '(' + ' + '.join(taps) + ')')}"


def search(w: Writer) -> str:
    test = w.dice.choice(["a[i] > 100 + m", "a[i] + b[i] == 201 + m", "(s += a[i]) > 90000"])
    work = w.dice.choice(["", w.store("out[i + 1]", w.value("a[i]", "b[i]"))])
    return (f"int i; {w.sum} s = 0; for (i = 0; i < {w.count('n', 100, 256)}; i++) {{ if ({test}) break; {work} }} "
            "*out = i & 63;")


def look_up(w: Writer) -> str:
    loop = w.loop("i", w.count("n", 100, 256))
    w.is_bounded = False
    return loop + w.dice.choice([" out[i] = b[(int)a[i] & 255];", " out[(int)a[i] & 63] += 1;"])


def filtering(w: Writer) -> str:
    sample = w.dice.choice(["i + k", "i + k", "i + 32 - k", "2 * i + k"])
    rows, taps = w.count("n", 24, 32), w.count("m", 9, 16, 23, 32)
    return (f"{w.loop('i', rows)} {{ {w.sum} s = 0; {w.loop('k', taps)} s += {w.term(f'a[{sample}]', 'b[k]')}; "
            f"{w.store('out[i]', 's')} }}")


def matrix_by_vector(w: Writer) -> str:
    rows, columns = w.count("n", 16, 30), w.count("m", 20, 32)
    place = w.dice.choice([f"i * {columns} + k"] * 3 + [f"k * {rows} + i"])
    return (f"{w.loop('i', rows)} {{ {w.sum} s = {w.dice.choice(['0', 'b[i + 40]'])}; {w.loop('k', columns)} "
            f"s += {w.term(f'a[{place}]', 'b[k]')}; {w.store('out[i]', 's')} }}")


def matrix_product(w: Writer) -> str:
    columns, depth = w.count("n", 12, 16), w.count("m", 20, 32)
    right = w.dice.choice([f"b[k * {columns} + j]", f"b[j * {depth} + k]"])
    return (f"{w.loop('i', w.count('n / 4', 4, 6))} {w.loop('j', columns)} {{ {w.sum} s = 0; {w.loop('k', depth)} "
            f"s += {w.term(f'a[i * {depth} + k]', right)}; {w.store(f'out[i * {columns} + j]', 's')} }}")


def correlation(w: Writer) -> str:
    length = w.dice.choice(["m + 32 - i", "m + 32"])
    return (f"{w.loop('i', w.count('n', 12, 17))} {{ {w.sum} s = 0; {w.loop('k', length)} "
            f"s += {w.term('a[k]', 'a[k + i]')}; {w.store('out[i]', 's')} }}")


def window(w: Writer) -> str:
    size, width = w.dice.choice(["3", "5", "m / 8"]), w.count("n", 16, 24)
    term = w.term(f"a[(y + r) * ({width} + 5) + x + c]", f"b[r * ({size}) + c]")
    return (f"{w.loop('y', w.count('n / 4', 4, 6))} {w.loop('x', width)} {{ {w.sum} s = 0; {w.loop('r', size)} "
            f"{w.loop('c', size)} s += {term}; {w.store(f'out[y * {width} + x]', 's')} }}")


def plane(w: Writer) -> str:
    rows, width = w.count("n", 16, 24), w.count("m", 20, 32)
    here = f"y * {width} + x"
    out, other = w.dice.choice([(here, f"b[{here}]"), (here, "b[x]"), (here, "b[y]"), (here, f"a[{here} + {width}]"),
                                (f"x * {rows} + y", "b[y]"), (f"{here} + {width}", f"out[{here}]"), ("x", "out[x]")])
    w.is_bounded |= other.startswith("out")
    loops = [w.loop("y", rows), w.loop("x", width)][::w.dice.choice([1, 1, 1, -1])]
    return f"{' '.join(loops)} {w.store(f'out[{out}]', w.value(f'a[{here}]', other))}"


SINGLE = {plain_map: 6, conditional_map: 2, total: 5, extreme: 1, recurrence: 2, stencil: 2, search: 2, look_up: 1}
NESTS = {filtering: 3, matrix_by_vector: 2, matrix_product: 2, correlation: 1, window: 1, plane: 3}


def typical_kernel(seed: int, detail: int = FULL_DETAIL) -> Kernel:
    writer, kinds = Writer(seed, detail), SINGLE | NESTS
    kind = writer.dice.choices(list(kinds), list(kinds.values()))[0]
    promise = "restrict " * (writer.dice.random() < 0.4)
    body, element = kind(writer), writer.element
    text = (f"KERNEL void k{seed}({element} *{promise}out, const {element} *{promise}a, const {element} *{promise}b, "
            f"int n, int m) {{\n    {body}\n}}")
    return Kernel(f"k{seed}", kind.__name__, text, element, kind in NESTS, writer.is_bounded and not promise)


def typical_program(kernels: list[Kernel]) -> str:
    rows = (f"{{(void (*)(void)){each.name}, {list(ELEMENTS).index(each.element)}, {each.is_nest:d}, "
            f"{each.may_overlap:d}}}," for each in kernels)
    return "\n".join(["// flags: -w -ffp-contract=off", '#include "typical.h"', *(each.text for each in kernels),
                      "const TypicalKernel typical_kernels[] = {", *rows, "{0}};", ""])
