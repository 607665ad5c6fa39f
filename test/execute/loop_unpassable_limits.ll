; No value passes these strict limits, so each loop makes one trip. Both commands validate the code against this IR.
; RUN: %hexagon %s -o /dev/null
; RUN: %thumb %s -o /dev/null

define i32 @rising(ptr %port, i32 %start) {
entry:
  %enters = icmp sle i32 %start, 100
  br i1 %enters, label %loop, label %end
loop:
  %at = phi i32 [%start, %entry], [%next, %loop]
  %trips = phi i32 [0, %entry], [%more, %loop]
  store volatile i32 %at, ptr %port
  %more = add i32 %trips, 1
  %next = add i32 %at, 3
  %goes_on = icmp slt i32 %next, -2147483648
  br i1 %goes_on, label %loop, label %end
end:
  %result = phi i32 [0, %entry], [%more, %loop]
  ret i32 %result
}

define i32 @falling(ptr %port, i32 %start) {
entry:
  %enters = icmp sge i32 %start, 5
  br i1 %enters, label %loop, label %end
loop:
  %at = phi i32 [%start, %entry], [%next, %loop]
  %trips = phi i32 [0, %entry], [%more, %loop]
  store volatile i32 %at, ptr %port
  %more = add i32 %trips, 1
  %next = add i32 %at, -3
  %goes_on = icmp sgt i32 %next, 2147483647
  br i1 %goes_on, label %loop, label %end
end:
  %result = phi i32 [0, %entry], [%more, %loop]
  ret i32 %result
}

define i32 @unsigned(ptr %port, i32 %start) {
entry:
  %enters = icmp ugt i32 %start, 5
  br i1 %enters, label %loop, label %end
loop:
  %at = phi i32 [%start, %entry], [%next, %loop]
  %trips = phi i32 [0, %entry], [%more, %loop]
  store volatile i32 %at, ptr %port
  %more = add i32 %trips, 1
  %next = add i32 %at, -3
  %goes_on = icmp ugt i32 %next, -1
  br i1 %goes_on, label %loop, label %end
end:
  %result = phi i32 [0, %entry], [%more, %loop]
  ret i32 %result
}
