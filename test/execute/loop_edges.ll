; Loops on which a rewrite is nearly right. The status has a bit for each that goes wrong.
; RUN: %run %s --levels 2:0,2:2 %switches

@lengths = global [6 x i32] [i32 0, i32 0, i32 0, i32 3, i32 0, i32 0]
@words = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@sink = global i32 0

; The test that guards the second loop lies in the first, whose counter is still running.
define i32 @first_run(ptr %p, i32 %limit) noinline {
entry:
  br label %search
search:
  %i = phi i32 [ 0, %entry ], [ %next, %skip ]
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  %n = load i32, ptr %at
  %empty = icmp eq i32 %n, 0
  br i1 %empty, label %skip, label %run
skip:
  store volatile i32 %i, ptr @sink
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %search, label %none
run:
  %left = phi i32 [ %n, %search ], [ %fewer, %run ]
  %x = phi i32 [ %i, %search ], [ %y, %run ]
  %y = mul i32 %x, 3
  %fewer = add i32 %left, -1
  %again = icmp ne i32 %fewer, 0
  br i1 %again, label %run, label %done
done:
  ret i32 %y
none:
  ret i32 -1
}

; From 2^32 - 1 the first step wraps, so this makes over 2^32 trips unless it leaves early.
define i32 @wraps_in_33_bits(i32 %from, i32 %to, i32 %stop) noinline {
entry:
  %start = zext i32 %from to i33
  %limit = zext i32 %to to i33
  br label %loop
loop:
  %i = phi i33 [ %start, %entry ], [ %next, %latch ]
  %x = phi i32 [ 1, %entry ], [ %y, %latch ]
  %y = mul i32 %x, 3
  %out = icmp ugt i32 %y, %stop
  br i1 %out, label %done, label %latch
latch:
  %next = add i33 %i, 1
  %more = icmp slt i33 %next, %limit
  br i1 %more, label %loop, label %done
done:
  ret i32 %y
}

; Only one trip is aligned, so the second one's word may not be loaded ahead.
define i32 @steps_out_of_alignment(ptr %p, i32 %n) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %at = getelementptr i16, ptr %p, i32 %i
  %ahead = getelementptr i8, ptr %at, i32 4
  %x = load i32, ptr %at, align 4
  %y = load i32, ptr %ahead, align 4
  %z = mul i32 %x, %y
  %t = add i32 %s, %z
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %t
}

; The limit leaves room for the last step, so the early exit does not keep the loop from being counted.
; RUN: %thumb %s -o - | FileCheck %s
; CHECK-LABEL: first_of_four:
; CHECK: le lr,
define i32 @first_of_four(ptr %p, i32 %wanted) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %p, i32 %i
  %x = load i32, ptr %at
  %is_found = icmp eq i32 %x, %wanted
  br i1 %is_found, label %done, label %latch
latch:
  store volatile i32 %x, ptr @sink
  %next = add nsw i32 %i, 1
  %more = icmp sle i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  %place = phi i32 [ %i, %loop ], [ %next, %latch ]
  ret i32 %place
}

define i32 @note(i32 %status, i32 %got, i32 %wanted) noinline {
  %differs = icmp ne i32 %got, %wanted
  %bit = zext i1 %differs to i32
  %shifted = shl i32 %status, 1
  %both = or i32 %shifted, %bit
  ret i32 %both
}

define i32 @main() {
  %got0 = call i32 @first_run(ptr @lengths, i32 6)
  %status0 = call i32 @note(i32 0, i32 %got0, i32 81)
  %got1 = call i32 @first_run(ptr @lengths, i32 2)
  %status1 = call i32 @note(i32 %status0, i32 %got1, i32 -1)
  %got2 = call i32 @wraps_in_33_bits(i32 -1, i32 1, i32 200)
  %status2 = call i32 @note(i32 %status1, i32 %got2, i32 243)
  %got3 = call i32 @steps_out_of_alignment(ptr @words, i32 1)
  %status3 = call i32 @note(i32 %status2, i32 %got3, i32 2)
  %got4 = call i32 @first_of_four(ptr @words, i32 4)
  %status4 = call i32 @note(i32 %status3, i32 %got4, i32 3)
  %got5 = call i32 @first_of_four(ptr @words, i32 9)
  %status5 = call i32 @note(i32 %status4, i32 %got5, i32 4)
  ret i32 %status5
}
