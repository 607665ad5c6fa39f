; Promises of independence that do not hold from one trip to the next. Each store feeds the next trip's load.
; RUN: %run %switches %s --clang %S/Inputs/loop_promises.c

define void @scope_of_one_trip(ptr %to, ptr %from, i32 %count) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %source = getelementptr inbounds i32, ptr %from, i32 %i
  %target = getelementptr inbounds i32, ptr %to, i32 %i
  %x = load i32, ptr %source, !alias.scope !0
  %square = mul i32 %x, %x
  %cube = mul i32 %square, %x
  %y = add i32 %cube, 2
  store i32 %y, ptr %target, !noalias !0
  %next = add nuw nsw i32 %i, 1
  %again = icmp slt i32 %next, %count
  br i1 %again, label %loop, label %done

done:
  ret void
}

; The scope outlasts the inner loop, but that loop is folded away.
define void @scope_of_folded_loop(ptr %to, ptr %from, i32 %count) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  br label %inner

inner:
  %source = getelementptr inbounds i32, ptr %from, i32 %i
  %target = getelementptr inbounds i32, ptr %to, i32 %i
  %x = load i32, ptr %source, !alias.scope !0
  %square = mul i32 %x, %x
  %cube = mul i32 %square, %x
  %y = add i32 %cube, 2
  store i32 %y, ptr %target, !noalias !0
  br i1 false, label %inner, label %latch

latch:
  %next = add nuw nsw i32 %i, 1
  %again = icmp slt i32 %next, %count
  br i1 %again, label %loop, label %done

done:
  ret void
}

@scratch = global i32 0

; The same, but only once the first loop's load is reused is it seen that the inner loop never repeats.
define void @scope_of_loop_folded_late(ptr %to, ptr %from, i32 %count) {
entry:
  br i1 false, label %never, label %twice

never:
  br label %twice

twice:
  %leaves = phi i1 [ true, %entry ], [ false, %never ]
  br label %again

again:
  %round = phi i32 [ 0, %twice ], [ %rounds, %again ]
  store i32 %round, ptr @scratch
  %back = load i32, ptr @scratch
  %rounds = add i32 %back, 1
  %goes_on = icmp slt i32 %rounds, %count
  br i1 %goes_on, label %again, label %loop

loop:
  %i = phi i32 [ 0, %again ], [ %next, %latch ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  br label %inner

inner:
  %j = phi i32 [ 0, %loop ], [ %k, %inner_latch ]
  %source = getelementptr inbounds i32, ptr %from, i32 %i
  %target = getelementptr inbounds i32, ptr %to, i32 %i
  %x = load i32, ptr %source, !alias.scope !0
  %square = mul i32 %x, %x
  %cube = mul i32 %square, %x
  %y = add i32 %cube, 2
  store i32 %y, ptr %target, !noalias !0
  br i1 %leaves, label %latch, label %inner_latch

inner_latch:
  store volatile i32 %j, ptr @scratch
  %k = add nuw nsw i32 %j, 1
  %more = icmp slt i32 %k, %count
  br i1 %more, label %inner, label %latch

latch:
  %next = add nuw nsw i32 %i, 1
  %repeats = icmp slt i32 %next, %count
  br i1 %repeats, label %loop, label %done

done:
  ret void
}

define void @folded_parallel_loop(ptr %to, ptr %from, i32 %count) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner

inner:
  %source = getelementptr inbounds i32, ptr %from, i32 %i
  %target = getelementptr inbounds i32, ptr %to, i32 %i
  %x = load i32, ptr %source, !llvm.access.group !3
  %square = mul i32 %x, %x
  %cube = mul i32 %square, %x
  %y = add i32 %cube, 2
  store i32 %y, ptr %target, !llvm.access.group !3
  br i1 false, label %inner, label %latch, !llvm.loop !4

latch:
  %next = add nuw nsw i32 %i, 1
  %again = icmp slt i32 %next, %count
  br i1 %again, label %loop, label %done

done:
  ret void
}

; Two loops share a header, and only the inner one is parallel.
define void @shared_header(ptr %to, ptr %from, i32 %count) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i, %loop ], [ %next, %latch ]
  %source = getelementptr inbounds i32, ptr %from, i32 %i
  %target = getelementptr inbounds i32, ptr %to, i32 %i
  %x = load i32, ptr %source, !llvm.access.group !3
  %square = mul i32 %x, %x
  %cube = mul i32 %square, %x
  %y = add i32 %cube, 2
  store i32 %y, ptr %target, !llvm.access.group !3
  br i1 false, label %loop, label %latch, !llvm.loop !4

latch:
  %next = add nuw nsw i32 %i, 1
  %again = icmp slt i32 %next, %count
  br i1 %again, label %loop, label %done

done:
  ret void
}

define void @store_outside_group(ptr %to, ptr %from, i32 %count) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr inbounds i32, ptr %from, i32 %i
  %target = getelementptr inbounds i32, ptr %to, i32 %i
  %x = load i32, ptr %source, !llvm.access.group !3
  %square = mul i32 %x, %x
  %cube = mul i32 %square, %x
  %y = add i32 %cube, 2
  store i32 %y, ptr %target
  %next = add nuw nsw i32 %i, 1
  %again = icmp slt i32 %next, %count
  br i1 %again, label %loop, label %done, !llvm.loop !4

done:
  ret void
}

define void @group_of_other_loop(ptr %to, ptr %from, i32 %count) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr inbounds i32, ptr %from, i32 %i
  %target = getelementptr inbounds i32, ptr %to, i32 %i
  %x = load i32, ptr %source, !llvm.access.group !3
  %square = mul i32 %x, %x
  %cube = mul i32 %square, %x
  %y = add i32 %cube, 2
  store i32 %y, ptr %target, !llvm.access.group !3
  %next = add nuw nsw i32 %i, 1
  %again = icmp slt i32 %next, %count
  br i1 %again, label %loop, label %done

done:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = distinct !{}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.parallel_accesses", !3}
