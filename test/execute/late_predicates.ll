; The predicate of `tlbmatch` comes too late for its own packet. QEMU lets that pass, and llvm-mc does not.
; RUN: %run %s --lane hexagon --via-assembly

define i32 @add_if_matched(i64 %entry, i32 %address, i32 %step, i32 %sum) noinline {
  %matches = call i32 @llvm.hexagon.A4.tlbmatch(i64 %entry, i32 %address)
  %more = add i32 %step, %sum
  %result = call i32 @llvm.hexagon.C2.mux(i32 %matches, i32 %more, i32 %sum)
  ret i32 %result
}

; An entry that is not valid matches nothing.
define i32 @main() {
  %status = call i32 @add_if_matched(i64 0, i32 0, i32 1, i32 0)
  ret i32 %status
}
