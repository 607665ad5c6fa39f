"""Writes cases (see cases.h) of vector operations in IR, at lengths and widths that no front end makes."""

PREDICATES = "eq ne ult ule ugt uge slt sle sgt sge".split()


def case(name, lanes, width, body):
    """`body` makes %r from %a, %b and the mask %m, and may use the memory at %p. T, E and M stand for the types."""
    name = f"{name}_{lanes}x{width}"
    lines = ["%p = alloca [160 x i8], align 8", "call void @fill_random(ptr %p, i32 160)",
             "%q = getelementptr i8, ptr %p, i32 80", "%a = load T, ptr %p, align 8",
             "%other = load T, ptr %q, align 8",
             "%m = trunc T %other to M" if width > 1 else "%m = xor M %other, %a", "%tied = icmp ugt T %other, %a",
             "%both = and M %m, %tied", "%b = select M %both, T %a, T %other", *body,
             f"%whole = zext T %r to <{lanes} x i72>", f"%out = alloca <{lanes} x i72>, align 8",
             f"store <{lanes} x i72> %whole, ptr %out, align 8", f"call void @record_bytes(ptr %out, i32 {9 * lanes})",
             "call void @record_bytes(ptr %p, i32 160)", "ret void"]
    text = "\n  ".join(lines).replace("T", f"<{lanes} x E>").replace("M", f"<{lanes} x i1>").replace("E", f"i{width}")
    print(f"define void @run_{name}() {{\n  {text}\n}}")
    print(f'@name_{name} = private constant [{len(name) + 1} x i8] c"{name}\\00"')
    print(f'@case_{name} = constant %Case {{ ptr @name_{name}, ptr @run_{name}, i32 0, i32 0 }},'
          ' section "cases", align 4')


def lane_by_lane(lanes, width):
    for name in "add sub mul and or xor".split():
        case(name, lanes, width, [f"%r = {name} T %a, %b"])
    for name in "shl lshr ashr".split():
        case(name, lanes, width, [f"%r = {name} T %a, splat (E {width // 3})"])
    for name in "smin smax umin umax sadd.sat ssub.sat uadd.sat".split():
        case(name.replace(".", "_"), lanes, width, [f"%r = call T @llvm.{name}(T %a, T %b)"])
    case("abs", lanes, width, ["%r = call T @llvm.abs(T %a, i1 false)"])
    for name in PREDICATES:
        case(name, lanes, width, [f"%c = icmp {name} T %a, %b", "%r = select M %c, T %other, T %a"])
    for name in ("zext", "sext"):
        wide = f"<{lanes} x i{2 * width}>"
        case(name, lanes, width, [f"%w = {name} T %a to {wide}", f"%s = lshr {wide} %w, splat (i{2 * width} 1)",
                                  f"%r = trunc {wide} %s to T"])
    case("loop", lanes, width, ["br label %before", "before:", "br label %loop", "loop:",
                                "%v = phi T [%a, %before], [%r, %loop]", "%i = phi i32 [0, %before], [%n, %loop]",
                                "%r = add T %v, %b", "%n = add i32 %i, 1", "%more = icmp ult i32 %n, 5",
                                "br i1 %more, label %loop, label %end", "end:"])


def across_lanes(lanes, width):
    half, double = f"<{lanes // 2} x E>", f"<{2 * lanes} x E>"
    case("reverse", lanes, width, ["%r = call T @llvm.vector.reverse(T %a)"])
    for side in ("left", "right"):
        case(f"splice_{side}", lanes, width, [f"%r = call T @llvm.vector.splice.{side}(T %a, T %b, i32 1)"])
    case("subvector", lanes, width, [f"%h = call {half} @llvm.vector.extract(T %a, i64 {lanes // 2})",
                                     f"%r = call T @llvm.vector.insert(T %b, {half} %h, i64 0)"])
    case("interleave", lanes, width, [f"%i = call {double} @llvm.vector.interleave2(T %a, T %b)",
                                      f"%v = call {double} @llvm.vector.reverse({double} %i)",
                                      f"%d = call {{T, T}} @llvm.vector.deinterleave2({double} %v)",
                                      "%x = extractvalue {T, T} %d, 0", "%y = extractvalue {T, T} %d, 1",
                                      "%r = sub T %x, %y"])
    case("expand", lanes, width, ["%r = call T @llvm.masked.expandload(ptr %q, M %m, T %a)"])
    case("compress_store", lanes, width,
         ["call void @llvm.masked.compressstore(T %a, ptr %q, M %m)", "%r = freeze T %a"])
    case("compress", lanes, width, ["%r = call T @llvm.experimental.vector.compress(T %a, M %m, T %b)"])


print("%Case = type { ptr, ptr, i32, i32 }\ndeclare void @record_bytes(ptr, i32)\ndeclare void @fill_random(ptr, i32)")
for shape in ((4, 8), (8, 8), (2, 16), (4, 16), (2, 32), (3, 8), (5, 24), (4, 64)):
    lane_by_lane(*shape)
for shape in ((4, 8), (8, 16), (2, 64)):
    across_lanes(*shape)
