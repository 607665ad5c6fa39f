"""Prints IR whose chains are longer than the analyses follow."""


def delay_line(name, taps):
    """A word passes through every phi, whichever way they lie, before its low byte is taken."""
    print(f"define i32 @{name}(i32 %word, i32 %count) noinline {{\nentry:\n  br label %loop\nloop:")
    print("  %tap0 = phi i32 [ 0, %entry ], [ %word, %loop ]")
    for tap in taps:
        print(f"  %tap{tap} = phi i32 [ 0, %entry ], [ %tap{tap - 1}, %loop ]")
    print("  %i = phi i32 [ 0, %entry ], [ %next, %loop ]\n  %next = add nsw i32 %i, 1")
    print("  %more = icmp slt i32 %next, %count\n  br i1 %more, label %loop, label %done")
    print(f"done:\n  %byte = and i32 %tap{max(taps)}, 255\n  ret i32 %byte\n}}")


def lane_sums(count):
    print("define i32 @lane_sums(ptr %place) noinline {\n  %sum0 = add i32 0, 0")
    for at in range(count):
        print(f"  %lanes{at} = load volatile <4 x i32>, ptr %place")
        print(f"  %part{at} = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %lanes{at})")
        print(f"  %sum{at + 1} = add i32 %part{at}, %sum{at}")
    print(f"  ret i32 %sum{count}\n}}")


def main():
    delay_line("forwards", range(1, 81))
    delay_line("backwards", range(80, 0, -1))
    lane_sums(70)
    print("""@lanes = global <4 x i32> <i32 1, i32 2, i32 3, i32 4>
define i32 @main() {
  %first = call i32 @forwards(i32 4660, i32 90)
  %second = call i32 @backwards(i32 4660, i32 90)
  %third = call i32 @lane_sums(ptr @lanes)
  %bytes = add i32 %first, %second
  %all = add i32 %bytes, %third
  %is_wrong = icmp ne i32 %all, 804
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}""")


main()
