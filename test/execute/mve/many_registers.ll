; A virtual register is no index into the target's table. Here the numbers grow so high that such a read faults.
; RUN: %run %s --lane mve --levels 2:2

define <64 x half> @quotients(i1 %repeats, ptr %out) noinline {
entry:
  br label %loop
loop:
  %value = phi <64 x half> [ splat (half 6.0), %entry ], [ %third, %loop ]
  %third = fdiv <64 x half> %value, splat (half 3.0)
  %many = call <64 x i17> @llvm.fptosi.sat(<64 x fp128> zeroinitializer)
  %is_natural = icmp sge <64 x i17> %many, zeroinitializer
  %zeros = select <64 x i1> %is_natural, <64 x i32> zeroinitializer, <64 x i32> zeroinitializer
  %zero = call i32 @llvm.vector.reduce.umax(<64 x i32> %zeros)
  store i32 %zero, ptr %out
  br i1 %repeats, label %loop, label %exit
exit:
  ret <64 x half> %value
}

define i32 @main() {
  %out = alloca i32
  %values = call <64 x half> @quotients(i1 false, ptr %out)
  %last = extractelement <64 x half> %values, i32 63
  %is_wrong = fcmp une half %last, 6.0
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
