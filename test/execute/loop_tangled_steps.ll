; The branch before a cycle with two ways in does not settle which input a phi of the cycle takes.
; RUN: %hexagon %s -o /dev/null
; RUN: %thumb %s -o /dev/null
; Both validate the code against this IR.

define void @tangled(ptr noalias %out, ptr noalias %in, i1 %choice, i32 %start) {
entry:
  br label %outer
outer:
  %at = phi i32 [0, %entry], [%next, %latch]
  %shifted = add i32 %at, 7
  br label %inner
inner:
  %tap = phi i32 [0, %outer], [%next_tap, %inner]
  %sum = phi i32 [%at, %outer], [%new_sum, %inner]
  %index = add i32 %at, %tap
  %place = getelementptr i32, ptr %in, i32 %index
  %sample = load i32, ptr %place
  %product = mul i32 %sum, %sample
  %new_sum = add i32 %product, 1
  %next_tap = add i32 %tap, 1
  %has_all = icmp eq i32 %next_tap, 9
  br i1 %has_all, label %fork, label %inner
fork:
  br i1 %choice, label %first, label %second
first:
  %chosen = phi i32 [%at, %fork], [%shifted, %second]
  %round = phi i32 [0, %fork], [%masked, %second]
  %next_round = add i32 %round, 1
  %leaves = icmp ugt i32 %next_round, 3
  br i1 %leaves, label %latch, label %second
second:
  %given = phi i32 [%start, %fork], [%next_round, %first]
  %masked = and i32 %given, 7
  br label %first
latch:
  %result = xor i32 %chosen, %new_sum
  %to = getelementptr i32, ptr %out, i32 %at
  store i32 %result, ptr %to
  %next = add i32 %at, 1
  %done = icmp eq i32 %next, 8
  br i1 %done, label %end, label %outer
end:
  ret void
}
