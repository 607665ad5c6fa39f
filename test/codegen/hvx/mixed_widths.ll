; A phi of floats that is read as halves keeps its very bits, and so is not carried as a qfloat.
; RUN: %hvx_qfloat %s -o - | FileCheck %s
; CHECK-NOT: vsplat
; CHECK: vadd({{.*}}.hf,

define void @mixed(ptr %place, i32 %count) {
entry:
  %first = load <32 x float>, ptr %place
  br label %loop
loop:
  %at = phi i32 [0, %entry], [%next, %loop]
  %carried = phi <32 x float> [%first, %entry], [%doubled, %loop]
  %item = getelementptr <32 x float>, ptr %place, i32 %at
  %floats = load <32 x float>, ptr %item
  %halves = bitcast <32 x float> %carried to <64 x half>
  %sum = fadd fast <64 x half> %halves, %halves
  store <64 x half> %sum, ptr %item
  %doubled = fadd fast <32 x float> %floats, %floats
  %next = add i32 %at, 1
  %done = icmp eq i32 %next, %count
  br i1 %done, label %end, label %loop
end:
  ret void
}
