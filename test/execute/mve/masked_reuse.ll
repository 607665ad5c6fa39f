; A masked store and load go by the lowest bit of each lane, where a select would go by bytes.
; RUN: %run --lane mve --levels 2:2 %s

@between = global [8 x i32] zeroinitializer
@in = global [8 x i32] [i32 287454020, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7]
@out = global [8 x i32] zeroinitializer

define void @pass_on(ptr noalias %between, ptr noalias %in, ptr noalias %out, i32 %bits, i32 %count) noinline {
entry:
  %mask = call <4 x i1> @llvm.arm.mve.pred.i2v.v4i1(i32 %bits)
  br label %loop
loop:
  %at = phi i32 [0, %entry], [%next, %loop]
  %middle = getelementptr inbounds <4 x i32>, ptr %between, i32 %at
  %from = getelementptr inbounds <4 x i32>, ptr %in, i32 %at
  %to = getelementptr inbounds <4 x i32>, ptr %out, i32 %at
  %given = load <4 x i32>, ptr %from, align 4
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %given, ptr %middle, i32 4, <4 x i1> %mask)
  %taken = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %middle, i32 4, <4 x i1> %mask, <4 x i32> zeroinitializer)
  store <4 x i32> %taken, ptr %to, align 4
  %next = add nuw i32 %at, 1
  %done = icmp eq i32 %next, %count
  br i1 %done, label %end, label %loop
end:
  ret void
}

define i32 @main() {
  call void @pass_on(ptr @between, ptr @in, ptr @out, i32 u0x1111, i32 2)
  %first = load i32, ptr @out
  %differs = icmp ne i32 %first, 287454020
  %status = zext i1 %differs to i32
  ret i32 %status
}
