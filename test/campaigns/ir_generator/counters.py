"""How a loop counts. A choice is kept only if playing it through shows that the loop ends soon for every input."""

from __future__ import annotations

import operator
from dataclasses import dataclass

from ir_generator import accesses, integers
from ir_generator.routine import WORD, Routine
from vector_generator.function import Type, Value, splat

INPUTS = 8  # the start and the limit follow from a number below this
RELATIONS = {"eq": operator.eq, "ne": operator.ne, "lt": operator.lt, "le": operator.le, "gt": operator.gt,
             "ge": operator.ge}
MIRRORED, NEGATED = str.maketrans("lg", "gl"), {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}


@dataclass(frozen=True)
class Counter:
    """The loop goes on while `counter relation limit`. Each of the two ends is a constant and a factor of the input."""

    type: Type
    start: tuple[int, int]
    limit: tuple[int, int]
    step: int
    relation: str
    tests_stepped: bool
    is_guarded: bool  # the start is tested too

    def _read(self, number: int, is_signed: bool) -> int:
        bias = is_signed << self.type.bits - 1
        return (number + bias) % (1 << self.type.bits) - bias

    def _holds(self, value: int, limit: int) -> bool:
        is_signed = self.relation[0] == "s"
        return RELATIONS[self.relation[-2:]](self._read(value, is_signed), self._read(limit, is_signed))

    def values(self, input: int, most: int) -> list[int]:
        """One for each trip, but no more than one too many."""
        value, limit = (constant + factor * input for constant, factor in (self.start, self.limit))
        values = [value] * (not self.is_guarded or self._holds(value, limit))
        while 0 < len(values) <= most and self._holds(values[-1] + self.step * self.tests_stepped, limit):
            values.append(values[-1] + self.step)
        return values

    def true_flags(self, most: int) -> list[str]:
        values = [value for input in range(INPUTS) for value in self.values(input, most)]
        return [flag for flag, is_signed in (("nuw", False), ("nsw", True))
                if all(self._read(value, is_signed) + self._read(self.step, is_signed)
                       == self._read(value + self.step, is_signed) for value in values)]

    def compare(self, routine: Routine, value: Value, limit: Value, is_negated: bool = False) -> Value:
        relation = self.relation[:-2] + NEGATED[self.relation[-2:]] if is_negated else self.relation
        if routine.dice.chance(25):
            return routine.compare(relation.translate(MIRRORED), limit, value)
        return routine.compare(relation, value, limit)


def _any_counter(routine: Routine, most: int) -> Counter:
    dice, type = routine.dice, routine.dice.choice([WORD, routine.integer_type()])
    step, sign = dice.choice([1, 1, 1, 1, -1, -1, 2, -2, 3, -3, 4, 8, 1 << type.bits // 2]), dice.choice("su")
    edge = dice.choice([0, 0, 0, 1 << type.bits - 1, 1 << 31, 1 << 32, dice.getrandbits(type.bits)])
    near = edge + dice.choice([0, 0, 0, -1, 1, dice.randint(-9, 9)])
    distance = step * dice.choice([0, 1, dice.randint(1, most)]) + dice.choice([0, 0, 0, -1, 1])
    factor = dice.choice([0, step, step, 1, 2 * step])
    start, limit = dice.choice([((near, 0), (near + distance, factor)), ((near - distance, -factor), (near, 0)),
                                ((near, 1), (near + distance, 1 + factor))])
    relation = dice.weighted({"ne": 12, "eq": 1, sign + "lt": 8, sign + "le": 4} if step > 0 else
                             {"ne": 12, "eq": 1, sign + "gt": 8, sign + "ge": 4})
    return Counter(type, start, limit, step, relation, dice.chance(75), dice.chance(30))


def choose(routine: Routine, most: int) -> Counter:
    while True:
        counter = _any_counter(routine, most)
        longest = max(len(counter.values(input, most)) for input in range(INPUTS))
        if longest <= most and (longest > 2 or routine.dice.chance(15)):
            return counter


def ends(routine: Routine, counter: Counter) -> list[Value]:
    """The start and the limit. Their ranges may be hidden from the compiler."""
    input, values = routine.resize(integers.below(routine, WORD, INPUTS), counter.type.bits), []
    for constant, factor in (counter.start, counter.limit):
        value = splat(counter.type, constant)
        if factor:
            value = routine.binary("add", routine.binary("mul", input, factor), value)
        values.append(accesses.hidden(routine, value) if routine.dice.chance(35) else value)
    return values
