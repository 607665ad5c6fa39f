; A loop that comes unrolled reads a volatile word in each copy, and the value that leaves it is the last one read.
; RUN: %run %s
; RUN: %thumb -loop-report -o /dev/null %s 2>&1 | FileCheck %s
; CHECK: rolled

@port = global i32 41
@end = global i32 6

define i32 @poll(i32 %start, i32 %end) noinline {
entry:
  br label %first

first:
  %i = phi i32 [ %start, %entry ], [ %next.1, %second ]
  %read = load volatile i32, ptr @port
  %next = add i32 %i, 2
  %done = icmp eq i32 %next, %end
  br i1 %done, label %exit, label %second

second:
  %read.1 = load volatile i32, ptr @port
  %next.1 = add i32 %i, 4
  %done.1 = icmp eq i32 %next.1, %end
  br i1 %done.1, label %exit, label %first

exit:
  %last = phi i32 [ %read, %first ], [ %read.1, %second ]
  ret i32 %last
}

define i32 @main() {
  %end = load volatile i32, ptr @end
  %odd = call i32 @poll(i32 0, i32 %end)
  %even = call i32 @poll(i32 2, i32 %end)
  %sum = add i32 %odd, %even
  %status = sub i32 %sum, 82
  ret i32 %status
}
