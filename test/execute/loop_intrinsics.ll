; Loops that already have LLVM's hardware-loop intrinsics. Each triples some words, and returns how many.
; RUN: %run --levels 0:0,2:2 %switches %s --clang %S/Inputs/loop_intrinsics.c
;
; Each gets one hardware loop, and keeps no counter of its own.
; RUN: %thumb -enable-pipeliner=false -enable-loop-reshaping=false %s -o - | FileCheck %s --check-prefixes=CHECK,THUMB \
; RUN:   --implicit-check-not='{{[[:space:]](dls|wls|le)[[:space:]]}}'
; RUN: %hexagon -enable-pipeliner=false -enable-loop-reshaping=false %s -o - | FileCheck %s --check-prefixes=CHECK,HEXAGON \
; RUN:   --implicit-check-not='{{loop[01]}}'
; RUN: %thumb -enable-pipeliner=false -enable-loop-reshaping=false %s -o - | FileCheck %s --check-prefix=BODY

; BODY-LABEL: set:
; BODY: dls lr,
; BODY-NOT: {{sub|cmp|#-1}}
; BODY: le lr,
; CHECK-LABEL: set:
; THUMB: dls lr,
; THUMB: le lr,
; HEXAGON: loop0(
; HEXAGON: :endloop0
define i32 @set(ptr %words, i32 %count) {
entry:
  call void @llvm.set.loop.iterations.i32(i32 %count)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr inbounds i32, ptr %words, i32 %i
  %old = load i32, ptr %place
  %new = mul i32 %old, 3
  store i32 %new, ptr %place
  %next = add i32 %i, 1
  %again = call i1 @llvm.loop.decrement.i32(i32 1)
  br i1 %again, label %loop, label %done

done:
  ret i32 %next
}

; BODY-LABEL: start:
; BODY: dls lr,
; BODY-NOT: {{sub|cmp|#-1}}
; BODY: le lr,
; CHECK-LABEL: start:
; THUMB: dls lr,
; THUMB: le lr,
; HEXAGON: loop0(
; HEXAGON: :endloop0
define i32 @start(ptr %words, i32 %count) {
entry:
  %first = call i32 @llvm.start.loop.iterations.i32(i32 %count)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %left = phi i32 [ %first, %entry ], [ %less, %loop ]
  %place = getelementptr inbounds i32, ptr %words, i32 %i
  %old = load i32, ptr %place
  %new = mul i32 %old, 3
  store i32 %new, ptr %place
  %next = add i32 %i, 1
  %less = call i32 @llvm.loop.decrement.reg.i32(i32 %left, i32 1)
  %again = icmp ne i32 %less, 0
  br i1 %again, label %loop, label %done

done:
  ret i32 %next
}

; CHECK-LABEL: test_set:
; THUMB: wls lr,
; THUMB: le lr,
; HEXAGON: loop0(
; HEXAGON: :endloop0
define i32 @test_set(ptr %words, i32 %count) {
entry:
  %enters = call i1 @llvm.test.set.loop.iterations.i32(i32 %count)
  br i1 %enters, label %loop, label %done

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr inbounds i32, ptr %words, i32 %i
  %old = load i32, ptr %place
  %new = mul i32 %old, 3
  store i32 %new, ptr %place
  %next = add i32 %i, 1
  %again = call i1 @llvm.loop.decrement.i32(i32 1)
  br i1 %again, label %loop, label %done

done:
  %trips = phi i32 [ 0, %entry ], [ %next, %loop ]
  ret i32 %trips
}

; CHECK-LABEL: test_start:
; THUMB: wls lr,
; THUMB: le lr,
; HEXAGON: loop0(
; HEXAGON: :endloop0
define i32 @test_start(ptr %words, i32 %count) {
entry:
  %pair = call { i32, i1 } @llvm.test.start.loop.iterations.i32(i32 %count)
  %first = extractvalue { i32, i1 } %pair, 0
  %enters = extractvalue { i32, i1 } %pair, 1
  br i1 %enters, label %loop, label %done

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %left = phi i32 [ %first, %entry ], [ %less, %loop ]
  %place = getelementptr inbounds i32, ptr %words, i32 %i
  %old = load i32, ptr %place
  %new = mul i32 %old, 3
  store i32 %new, ptr %place
  %next = add i32 %i, 1
  %less = call i32 @llvm.loop.decrement.reg.i32(i32 %left, i32 1)
  %again = icmp ne i32 %less, 0
  br i1 %again, label %loop, label %done

done:
  %trips = phi i32 [ 0, %entry ], [ %next, %loop ]
  ret i32 %trips
}

; CHECK-LABEL: by_fours:
; THUMB: dls lr,
; THUMB: le lr,
; HEXAGON: loop0(
; HEXAGON: :endloop0
define i32 @by_fours(ptr %words, i32 %count) {
entry:
  %elements = shl i32 %count, 2
  %first = call i32 @llvm.start.loop.iterations.i32(i32 %elements)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %left = phi i32 [ %first, %entry ], [ %less, %loop ]
  %place = getelementptr inbounds i32, ptr %words, i32 %i
  %old = load i32, ptr %place
  %new = mul i32 %old, 3
  store i32 %new, ptr %place
  %next = add i32 %i, 1
  %less = call i32 @llvm.loop.decrement.reg.i32(i32 %left, i32 4)
  %again = icmp ne i32 %less, 0
  br i1 %again, label %loop, label %done

done:
  ret i32 %next
}

; CHECK-LABEL: wide:
; THUMB: dls lr,
; THUMB: le lr,
; HEXAGON: loop0(
; HEXAGON: :endloop0
define i32 @wide(ptr %words, i32 %count) {
entry:
  %long = zext i32 %count to i64
  call void @llvm.set.loop.iterations.i64(i64 %long)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr inbounds i32, ptr %words, i32 %i
  %old = load i32, ptr %place
  %new = mul i32 %old, 3
  store i32 %new, ptr %place
  %next = add i32 %i, 1
  %again = call i1 @llvm.loop.decrement.i64(i64 1)
  br i1 %again, label %loop, label %done

done:
  ret i32 %next
}

; The body reads the counter.
; CHECK-LABEL: downwards:
; THUMB: dls lr,
; THUMB: le lr,
; HEXAGON: loop0(
; HEXAGON: :endloop0
define i32 @downwards(ptr %words, i32 %count) {
entry:
  %first = call i32 @llvm.start.loop.iterations.i32(i32 %count)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %left = phi i32 [ %first, %entry ], [ %less, %loop ]
  %less = call i32 @llvm.loop.decrement.reg.i32(i32 %left, i32 1)
  %again = icmp ne i32 %less, 0
  %place = getelementptr inbounds i32, ptr %words, i32 %less
  %old = load i32, ptr %place
  %new = mul i32 %old, 3
  store i32 %new, ptr %place
  %next = add i32 %i, 1
  br i1 %again, label %loop, label %done

done:
  ret i32 %next
}

; It also ends at a word that is zero.
; CHECK-LABEL: until_zero:
; THUMB: dls lr,
; THUMB: le lr,
; HEXAGON: loop0(
; HEXAGON: :endloop0
define i32 @until_zero(ptr %words, i32 %count) {
entry:
  call void @llvm.set.loop.iterations.i32(i32 %count)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %place = getelementptr inbounds i32, ptr %words, i32 %i
  %old = load i32, ptr %place
  %new = mul i32 %old, 3
  store i32 %new, ptr %place
  %next = add i32 %i, 1
  %stops = icmp eq i32 %old, 0
  br i1 %stops, label %done, label %latch

latch:
  %again = call i1 @llvm.loop.decrement.i32(i32 1)
  br i1 %again, label %loop, label %done

done:
  ret i32 %next
}

; The counter may start at 30. The walk through memory would then have to end by the other exit, so the greatest count serves.
; CHECK-LABEL: other_limit:
; THUMB: dls lr
; THUMB: le lr
; HEXAGON: loop0
; HEXAGON: endloop0
define i32 @other_limit(ptr %words, i32 %count) {
entry:
  %first = call i32 @llvm.start.loop.iterations.i32(i32 %count)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %left = phi i32 [ %first, %entry ], [ %less, %latch ]
  %place = getelementptr inbounds i32, ptr %words, i32 %i
  %old = load i32, ptr %place
  %new = mul i32 %old, 3
  store i32 %new, ptr %place
  %next = add i32 %i, 1
  %stops = icmp eq i32 %old, 0
  br i1 %stops, label %done, label %latch

latch:
  %less = call i32 @llvm.loop.decrement.reg.i32(i32 %left, i32 1)
  %again = icmp ne i32 %less, 30
  br i1 %again, label %loop, label %done

done:
  ret i32 %next
}

; The callee has a hardware loop too.
; CHECK-LABEL: with_call:
define i32 @with_call(ptr %words, i32 %count) {
entry:
  call void @llvm.set.loop.iterations.i32(i32 %count)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr inbounds i32, ptr %words, i32 %i
  %one = call i32 @set(ptr %place, i32 1)
  %next = add i32 %i, %one
  %again = call i1 @llvm.loop.decrement.i32(i32 1)
  br i1 %again, label %loop, label %done

done:
  ret i32 %next
}

; Two hidden counters at once: `count` rows of two words.
; CHECK-LABEL: nest:
; THUMB: dls lr,
; THUMB: le lr,
; HEXAGON: loop1(
; HEXAGON: loop0(
; HEXAGON: :endloop0
; HEXAGON: :endloop1
define i32 @nest(ptr %words, i32 %count) {
entry:
  call void @llvm.set.loop.iterations.i32(i32 %count)
  br label %row

row:
  %begin = phi i32 [ 0, %entry ], [ %next, %row_end ]
  call void @llvm.set.loop.iterations.i32(i32 2)
  br label %loop

loop:
  %i = phi i32 [ %begin, %row ], [ %next, %loop ]
  %place = getelementptr inbounds i32, ptr %words, i32 %i
  %old = load i32, ptr %place
  %new = mul i32 %old, 3
  store i32 %new, ptr %place
  %next = add i32 %i, 1
  %again = call i1 @llvm.loop.decrement.i32(i32 1)
  br i1 %again, label %loop, label %row_end

row_end:
  %more = call i1 @llvm.loop.decrement.i32(i32 1)
  br i1 %more, label %row, label %done

done:
  ret i32 %next
}
