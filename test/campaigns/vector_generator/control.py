"""Vectors that cross blocks and calls, or outnumber the registers."""

from __future__ import annotations

from dataclasses import replace

from vector_generator import arithmetic, memory
from vector_generator.function import INDEX, Function, Type, Value


def _combine(function: Function, a: Value, b: Value) -> Value:
    """Loses nothing of either."""
    operations = ["fadd", "fsub"] if a.type.is_float else ["xor"] + ["add", "sub"] * (a.type.bits > 1)
    return function.binary(function.dice.choice(operations), a, b)


def diamond(function: Function, type: Type) -> Value:
    condition = memory.load(function, Type(0, 1))
    if function.dice.chance(30):
        name = f"vector.reduce.{function.dice.choice(['or', 'and'])}"
        condition = function.intrinsic(name, condition.type, function.value(type.mask))
    left, right, join = (function.fresh(stem) for stem in ("left", "right", "join"))
    function.do(f"br {condition}, label %{left}, label %{right}")
    incoming = []
    for label in (left, right):
        function.start_block(label)
        with function.scope():
            incoming.append(f"[{function.value(type).name}, %{function.block}]")
        function.do(f"br label %{join}")
    function.start_block(join)
    return function.emit(type, f"phi {type} {', '.join(incoming)}")


def _next_values(function: Function, phis: list[Value]) -> list[Value]:
    """The carried vectors also change places."""
    with function.scope(*phis * (not phis[0].type.is_float)):
        return phis[1:] + [_combine(function, phis[0], function.value(phis[0].type))]


def loop(function: Function, type: Type) -> Value:
    starts = [function.value(type)] + [memory.load(function, type) for _ in range(function.dice.randrange(3))]
    trips = function.binary("add", memory.below(function, 6), 1)
    before, head, after = function.block, function.fresh("loop"), function.fresh("after")
    function.do(f"br label %{head}")
    function.start_block(head)
    position = len(function.lines)
    counter, *phis = (Value(start.type, function.fresh("%carried")) for start in [trips, *starts])
    ends = _next_values(function, phis)
    remaining = function.binary("sub", counter, 1)
    function.do(f"br {function.compare('ne', remaining, 0)}, label %{head}, label %{after}")
    function.lines[position:position] = [
        f"  {phi.name} = phi {phi.type} [{start.name}, %{before}], [{end.name}, %{function.block}]"
        for phi, start, end in zip([counter, *phis], [trips, *starts], [remaining, *ends])]
    function.start_block(after)
    return _combine(function, ends[-1], function.dice.choice(phis)) if function.dice.chance(40) else ends[-1]


def _callee(function: Function, type: Type, arguments: list[Value]) -> str:
    """Stores its arguments but the last, from which it makes its result."""
    name = function.fresh(f"@{function.name}.callee")
    parameters = [Value(argument.type, function.fresh("%given")) for argument in arguments]
    callee = replace(function, lines=[], visible=list(parameters), block="entry", depth=0)
    for parameter in parameters[:-1]:
        memory.store(callee, parameter)
    result = _combine(callee, parameters[-1], callee.value(type))
    function.output_bytes, function.names = callee.output_bytes, callee.names
    head = f"define internal {type} {name}(ptr %out, ptr %in, {', '.join(map(str, parameters))}) noinline {{"
    function.helpers += [head, "entry:", *callee.lines, f"  ret {result}", "}"]
    return name


def call(function: Function, type: Type) -> Value:
    others = [type, type, type.mask, INDEX, Type(0, 32, True), arithmetic.other_width(function, type, {8: 1, 32: 1})]
    count = function.dice.choice([0, 1, 2, 5])
    arguments = [memory.load(function, function.dice.choice(others)) for _ in range(count)] + [function.value(type)]
    callee = _callee(function, type, arguments)
    return function.emit(type, f"call {type} {callee}(ptr %out, ptr %in, {', '.join(map(str, arguments))})")


def pressure(function: Function, type: Type) -> Value:
    """The store may overwrite what was loaded, for all the compiler knows, so every value lives across it."""
    registers = 8 if function.register_bytes == 16 else 32
    count = max(3, function.dice.randint(registers, 2 * registers) // -(-type.size // function.register_bytes))
    make = arithmetic.comparison if type.bits == 1 else memory.load
    depth, function.depth = function.depth, 0
    values = [make(function, type) for _ in range(min(count, 6 if type.bits == 1 else 40))]
    function.depth = depth
    total = function.value(type)
    memory.store(function, total)
    for value in function.dice.sample(values, len(values)):
        total = _combine(function, value, total)
    return total
