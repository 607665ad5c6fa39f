"""Finds the types at which a pattern can match, among those that lowering leaves."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import product
from typing import Iterator, Optional

from targets.generator.rules import Node


@dataclass(frozen=True)
class Type:
    bits: int
    lanes: int = 0
    is_float: bool = False

    def __str__(self) -> str:
        return f"v{self.lanes}" * bool(self.lanes) + "if"[self.is_float] + str(self.bits)

    @property
    def count(self) -> int:
        return self.lanes or 1

    @property
    def is_mask(self) -> bool:
        return self.bits == 1 and self.lanes > 0

    def is_called(self, name: str) -> bool:
        any_length = ("mask",) if self.is_mask else ("vector", f"v{replace(self, lanes=0)}") if self.lanes else ()
        return name in ("", str(self), *any_length)


NOTHING, TRUTH, WORD, PAIR = Type(0), Type(1), Type(32), Type(64)
Signature = tuple[Type, ...]  # the result first
COMPARISON = r"eq|ne|[su](gt|le)"
FLOATING = re.compile(r"f(?!ence|reeze).*|.*_to_float")


def type_named(name: str) -> Optional[Type]:
    found = re.fullmatch(r"(?:v(\d+))?([if])(\d+)", name)
    return found and Type(int(found[3]), int(found[1] or 0), found[2] == "f") or None


@dataclass(frozen=True)
class Typed:
    node: Node
    type: Type
    children: tuple[Typed, ...] = ()

    def walk(self) -> list[Typed]:
        return [self] + [each for child in self.children for each in child.walk()]


class Universe:
    def __init__(self, scalars: list[Type], vector_bits: int) -> None:
        widths = (8, 16, 32, 64) if vector_bits else ()
        self.scalars, self.byte_mask = scalars, Type(1, vector_bits // 8)
        self.vectors = [Type(bits, vector_bits // bits, is_float) for bits in widths
                        for is_float in (False, True) if bits > 8 or not is_float]
        self.masks = [Type(1, vector_bits // bits) for bits in widths]
        self.all = scalars + self.vectors + self.masks
        self.data = [each for each in self.all if each.bits > 1]
        self.integers = [each for each in self.data if not each.is_float]
        has_floats = any(each.is_float for each in scalars)
        self.floats = [each for each in self.data if each.is_float or not (has_floats or each.lanes)]

    def _conversions(self) -> dict[str, list[Signature]]:
        def alike(results: list[Type], sources: list[Type]) -> list[Signature]:
            return [pair for pair in product(results, sources) if pair[0].lanes == pair[1].lanes]

        half_in_word = [(each, replace(each, is_float=not each.is_float)) for each in self.vectors if each.bits == 32]
        casts = [(to, source) for to, source in product(self.data, self.data)
                 if to.bits * to.count == source.bits * source.count or
                 {to.bits * to.count, source.bits * source.count} == {16, 32}]
        return {"[sz]ext": [(WORD, TRUTH), (PAIR, WORD)], "low|high": [(WORD, PAIR)], "pair": [(PAIR, WORD, WORD)],
                ".mul_wide": [(PAIR, WORD, WORD)], "bitcast": [*casts, (self.byte_mask, self.byte_mask)],
                "fconvert": [*(pair for pair in alike(self.floats, self.floats) if pair[0] != pair[1]), *half_in_word],
                ".*_to_float": alike(self.floats, self.integers), "float_to_.*": alike(self.integers, self.floats)}

    def _on_lanes(self) -> dict[str, list[Signature]]:
        def element(vector: Type) -> Type:
            return replace(vector, lanes=0) if vector.is_float else WORD

        vectors, integers = self.vectors, [each for each in self.vectors if not each.is_float]
        return {"splat|pooled|load_block": [(each, WORD) for each in vectors],
                "extract": [(element(each), each, WORD) for each in vectors],
                "insert": [(each, each, element(each), WORD) for each in vectors],
                "vector": [(each, *[element(each)] * each.lanes) for each in vectors],
                "lane_mask": [(each, WORD, WORD) for each in self.masks],
                "mask_bits": [(WORD, self.byte_mask)], "bits_mask": [(self.byte_mask, WORD)],
                ".sum": [(total, total, each) for total in (WORD, PAIR) for each in integers],
                ".dot": [(total, total, each, each) for total in (WORD, PAIR) for each in integers],
                "reduce_.*": [(WORD, each) for each in integers],
                "gather": [(each, WORD, replace(each, is_float=False), WORD, WORD, WORD) for each in vectors],
                "scatter": [(NOTHING, each, WORD, replace(each, is_float=False), WORD, WORD) for each in vectors],
                "store_block": [(NOTHING, each, WORD, Type(1, each.lanes)) for each in vectors]}

    def signatures(self, node: Node) -> list[Signature]:
        children = node.children or ()
        named = [each for part in (node, *children) if (each := type_named(part.type))]
        widened = [each for each in self.integers if each == WORD or each.lanes]
        scalar_amount = bool(children) and children[-1].type == "i32"
        table: dict[str, list[tuple[Type, ...]]] = {
            **self._conversions(), **self._on_lanes(),
            "shl|[la]shr|rotate_right": [(each, each, each if each.lanes and not scalar_amount else WORD)
                                         for each in self.integers],
            COMPARISON: [(Type(1, each.lanes), each, each) for each in self.integers],
            "f(eq|g[te]|unordered)": [(Type(1, each.lanes), each, each) for each in self.floats],
            "select": [(each, Type(1, each.lanes), each, each) for each in self.all],
            "and|or|xor": [(each, each, each) for each in self.all if not each.is_float],
            "load": [(each, WORD) for each in self.data], "store": [(NOTHING, each, WORD) for each in self.data],
            "load_dealt": [(each, WORD) for each in named], "store_dealt": [(NOTHING, each, WORD) for each in named],
            r"load_[su]\d+": [(each, WORD) for each in widened],
            r"store_\d+": [(NOTHING, each, WORD) for each in widened]}
        plain = [(each,) * (1 + len(children))
                 for each in (self.floats if FLOATING.match(node.name) else self.integers)]
        return next((rows for names, rows in table.items() if re.fullmatch(names, node.name)), plain)

    def type_tree(self, node: Node, wanted: Type, bound: dict[str, Type]) -> Iterator[tuple[Typed, dict[str, Type]]]:
        if not wanted.is_called(node.type) or (node.kind in ("symbol", "slot") and wanted != WORD):
            return
        if node.kind in ("number", "code"):
            yield Typed(node, wanted), bound
        elif node.kind != "operation":
            if bound.get(node.name, wanted) == wanted:
                yield Typed(node, wanted), {**bound, node.name: wanted}
        else:
            for result, *inputs in self.signatures(node):
                if result == wanted and len(inputs) == len(node.children or ()):
                    for children, more in self._type_all(list(zip(node.children or (), inputs)), bound):
                        yield Typed(node, wanted, children), more

    def _type_all(self, pairs: list[tuple[Node, Type]],
                  bound: dict[str, Type]) -> Iterator[tuple[tuple[Typed, ...], dict[str, Type]]]:
        if not pairs:
            yield (), bound
            return
        for first, more in self.type_tree(*pairs[0], bound):
            for rest, most in self._type_all(pairs[1:], more):
                yield (first, *rest), most

    def typings(self, pattern: Node) -> list[Typed]:
        roots = [own] if (own := type_named(pattern.type)) else [NOTHING, *self.all]
        return [typed for root in roots for typed, _ in self.type_tree(pattern, root, {}) if _is_possible(typed)]


def _is_possible(typed: Typed) -> bool:
    """A number in a pattern matches only a constant whose sign extension it is."""
    return all(-1 << each.type.bits - 1 <= int(each.node.name, 0) < 1 << each.type.bits - 1
               for each in typed.walk() if each.node.kind == "number")
