"""For gdb: steps through all that `main` calls, an instruction at a time, and checks every frame at every step.

The backtrace must reach main. With $values set, a variable or field named like `tag7` must be 7 modulo 1000,
or be optimised out.
"""

import re
from collections import Counter

import gdb

counts = Counter()


def check_value(name, value):
    if value.type.strip_typedefs().code == gdb.TYPE_CODE_STRUCT:
        for field in value.type.strip_typedefs().fields():
            check_value(field.name, value[field])
    elif (tag := re.fullmatch(r"tag(\d+)", name)) and not value.is_optimized_out:
        number = float(value) if value.type.code == gdb.TYPE_CODE_FLT else int(value)
        counts[name] += 1
        if number % 1000 != int(tag[1]):
            print(f"WRONG: {name} is {number} at {gdb.newest_frame().pc():#x}")


def check_variables(frame):
    block = frame.block()
    while block and not block.is_static:
        for symbol in block:
            if symbol.is_variable or symbol.is_argument:
                check_value(symbol.name, symbol.value(frame))
        block = None if block.function else block.superblock


def check_frames():
    frame = gdb.newest_frame()
    while frame and frame.name() != "main":
        if gdb.convenience_variable("values"):
            check_variables(frame)
        frame = frame.older()
    if not frame:
        print(f"WRONG: the backtrace from {gdb.newest_frame().pc():#x} does not reach main")


gdb.execute("set suppress-cli-notifications on")
gdb.execute("break main")
gdb.execute("break finished")
gdb.execute("continue")
steps = 0
while gdb.newest_frame().name() != "finished":
    if gdb.newest_frame().function():  # libgcc has none
        check_frames()
    gdb.execute("stepi")
    steps += 1
print(f"{steps} steps; seen:", *sorted(counts, key=lambda name: int(name[3:])))
