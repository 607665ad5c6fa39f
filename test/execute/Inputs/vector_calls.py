"""Prints one side of calls that pass vectors among scalars. Usage: vector_calls.py caller|callee LANESxTYPE...

Each callee returns the vector that its last argument picks. main() fails if that is not the one passed there.
"""
import sys

VECTORS = 5


def constant(lanes, element, seed):
    suffix = "" if element[0] == "i" else ".0"
    return "<" + ", ".join(f"{element} {seed * 20 + lane - 50}{suffix}" for lane in range(lanes)) + ">"


def callee(name, vector):
    parameters = "".join(f"{vector} %v{at}, float %f{at}, i32 %i{at}, " for at in range(VECTORS))
    print(f"define {vector} @pick{name}({parameters}i32 %which) {{")
    for at in range(VECTORS):
        print(f"%as_integer{at} = fptosi float %f{at} to i32\n%sum{at} = add i32 %i{at}, %as_integer{at}")
        print(f"%is{at} = icmp eq i32 %which, %sum{at}")
        print(f"%r{at} = select i1 %is{at}, {vector} %v{at}, {vector} {f'%r{at - 1}' if at else 'zeroinitializer'}")
    print(f"ret {vector} %r{VECTORS - 1}\n}}")


def call(name, vector, lanes, element, which):
    arguments = "".join(f"{vector} {constant(lanes, element, at)}, float {at}.0, i32 {10 * at}, "
                        for at in range(VECTORS))
    compare, result = "icmp ne" if element[0] == "i" else "fcmp une", f"%r{name}.{which}"
    print(f"{result} = call {vector} @pick{name}({arguments}i32 {11 * which})")
    print(f"{result}.differs = {compare} {vector} {result}, {constant(lanes, element, which)}")
    print(f"{result}.any = call i1 @llvm.vector.reduce.or(<{lanes} x i1> {result}.differs)")
    print(f"br i1 {result}.any, label %wrong, label {result}.right\n{result[1:]}.right:")


def main(side, *names):
    shapes = [(name, f"<{name.replace('x', ' x ')}>", int(name.split("x")[0]), name.split("x")[1]) for name in names]
    for name, vector, _, _ in shapes:
        if side == "callee":
            callee(name, vector)
        else:
            print(f"declare {vector} @pick{name}({f'{vector}, float, i32, ' * VECTORS}i32)")
    if side == "caller":
        print("define i32 @main() {")
        for shape in shapes:
            for which in range(VECTORS):
                call(*shape, which)
        print("ret i32 0\nwrong:\nret i32 1\n}")


main(*sys.argv[1:])
