; Atomics that are under-aligned or wider than 64 bits, and updates of floats and vectors.
; RUN: %run %s --levels 0:0,2:2

@wide = global i128 18446744073709551615, align 16
@bytes = global [8 x i8] zeroinitializer, align 4
@real = global float -0.0
@small = global <2 x half> <half 1.0, half 2.0>, align 4

define i32 @main() nounwind {
  %old = atomicrmw add ptr @wide, i128 1 seq_cst
  %pair = cmpxchg ptr @wide, i128 18446744073709551616, i128 5 acq_rel monotonic
  %swapped = extractvalue { i128, i1 } %pair, 1
  %new = load atomic i128, ptr @wide acquire, align 16
  %sum = add i128 %old, %new
  %right1 = icmp eq i128 %sum, 18446744073709551620
  %odd = getelementptr i8, ptr @bytes, i32 1
  store atomic i32 305419896, ptr %odd release, align 1
  atomicrmw xor ptr %odd, i32 255 monotonic, align 1
  %word = load i32, ptr %odd, align 1
  %right2 = icmp eq i32 %word, 305419911
  atomicrmw fmaximum ptr @real, float 0.0 seq_cst
  %zero = load i32, ptr @real
  %right3 = icmp eq i32 %zero, 0
  atomicrmw fadd ptr @small, <2 x half> <half 1.0, half 2.0> seq_cst, align 4
  %halves = load i32, ptr @small
  %right4 = icmp eq i32 %halves, 1140867072
  %first = and i1 %right1, %right2
  %second = and i1 %right3, %right4
  %both = and i1 %first, %second
  %all = and i1 %both, %swapped
  %status = select i1 %all, i32 0, i32 1
  ret i32 %status
}
