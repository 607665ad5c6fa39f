; A function's own CPU holds for it alone; -mcpu serves those that name none.
; RUN: %lindy -march=hexagon -mcpu=hexagonv67 < %s | FileCheck %s

; CHECK-LABEL: unmarked:
; CHECK: = dfadd(
define double @unmarked(double %a, double %b) {
  %sum = fadd double %a, %b
  ret double %sum
}

; CHECK-LABEL: own_cpu:
; CHECK: __hexagon_adddf3
define double @own_cpu(double %a, double %b) "target-cpu"="hexagonv60" {
  %sum = fadd double %a, %b
  ret double %sum
}

; CHECK-LABEL: unmarked_again:
; CHECK: = dfadd(
define double @unmarked_again(double %a, double %b) {
  %sum = fadd double %a, %b
  ret double %sum
}
