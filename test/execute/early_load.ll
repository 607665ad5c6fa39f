; A load that moves up under its branch's guard may join the packet that makes the frame.

; RUN: %run --lane hexagon --lane thumb %s
; RUN: %hexagon %s -o - | FileCheck %s
; CHECK-LABEL: early_load:
; CHECK: r29 = add(r29,#-8)
; CHECK-NOT: }
; CHECK: if (p0.new) r0 = memw(r0+#0)

@seven = global i32 7

define i32 @early_load(ptr %from, i32 %count) {
  %local = alloca i32
  %is_wanted = icmp sgt i32 %count, 0
  br i1 %is_wanted, label %then, label %done, !prof !0
then:
  %value = load i32, ptr %from
  %product = mul i32 %value, %value
  store volatile i32 %product, ptr %local
  ret i32 %product
done:
  store volatile i32 0, ptr %local
  ret i32 0
}

define i32 @main() {
  %square = call i32 @early_load(ptr @seven, i32 1)
  %nothing = call i32 @early_load(ptr null, i32 0)
  %sum = add i32 %square, %nothing
  %status = sub i32 %sum, 49
  ret i32 %status
}

!0 = !{!"branch_weights", i32 9, i32 1}
