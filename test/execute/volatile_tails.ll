; Two ways that end in one instruction do not share it if just one of them is volatile. -validate counts the volatile accesses.
; RUN: %hexagon %s -o - | FileCheck %s --check-prefix=HEXAGON
; RUN: %thumb %s -o - | FileCheck %s --check-prefix=THUMB
; HEXAGON-COUNT-2: memw(
; THUMB-COUNT-2: str

define void @either(ptr %place, i32 %value, i1 %is_port) minsize optsize nounwind {
  br i1 %is_port, label %port, label %plain
port:
  %tripled = mul i32 %value, %value
  store volatile i32 %tripled, ptr %place
  ret void
plain:
  %halved = lshr i32 %value, 1
  store i32 %halved, ptr %place
  ret void
}
