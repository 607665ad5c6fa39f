; A table that is defined elsewhere may be longer than its declaration says, so it is not looked up in its first bytes alone.
; RUN: %hvx -vectorize -force-vector-shape=1 -filetype=null -pass-remarks=loop-vectorize -pass-remarks-missed=loop-vectorize %s 2>&1 | FileCheck %s
; CHECK-NOT: vectorized loop
; CHECK: loop not vectorized: its elements lie apart

@table = external constant [16 x i8]

define void @translate(ptr noalias %to, ptr %from, i32 %count) {
entry:
  br label %loop
loop:
  %at = phi i32 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr inbounds i8, ptr %from, i32 %at
  %byte = load i8, ptr %source
  %index = zext i8 %byte to i32
  %place = getelementptr inbounds i8, ptr @table, i32 %index
  %found = load i8, ptr %place
  %target = getelementptr inbounds i8, ptr %to, i32 %at
  store i8 %found, ptr %target
  %next = add nuw nsw i32 %at, 1
  %goes_on = icmp slt i32 %next, %count
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
