; What holds only of values that are not poison says nothing of frozen ones, and a loop whose count
; would be undefined must still assemble.
; RUN: %run %s --levels 2:0,2:2 %switches
; RUN: %run %s --via-assembly

declare i32 @opaque(i32)

define i32 @low_byte(i8 zeroext %byte, i32 %amount) noinline {
  %word = zext i8 %byte to i32
  %shifted = lshr i32 %word, %amount
  %frozen = freeze i32 %shifted
  %masked = and i32 %frozen, 255
  ret i32 %masked
}

define void @never_ends_well(ptr %place) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %index, ptr %place
  %next = add nuw nsw i32 %index, 1
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @main() {
  %amount = call i32 @opaque(i32 -1)
  %byte = call i32 @low_byte(i8 zeroext 255, i32 %amount)
  %status = lshr i32 %byte, 8
  ret i32 %status
}
