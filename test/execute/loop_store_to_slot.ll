; A late store to a stack slot has no guarded form, so its loop keeps its prologue.
; RUN: %run %s %switches

@inputs = global [5 x i32] [i32 3, i32 4, i32 5, i32 6, i32 7]

define i32 @last_square(ptr %from, i32 %count) noinline {
entry:
  %slot = alloca i32
  br label %loop
loop:
  %at = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr inbounds i32, ptr %from, i32 %at
  %value = load i32, ptr %address
  %square = mul i32 %value, %value
  store volatile i32 %square, ptr %slot
  %next = add nuw nsw i32 %at, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  %last = load volatile i32, ptr %slot
  ret i32 %last
}

define i32 @main() {
  %one = call i32 @last_square(ptr @inputs, i32 1)
  %five = call i32 @last_square(ptr @inputs, i32 5)
  %first = xor i32 %one, 9
  %second = xor i32 %five, 49
  %status = or i32 %first, %second
  ret i32 %status
}
