; A function's own features hold for it alone.
; RUN: %lindy -mtriple=thumbv8.1m.main-none-eabi -mcpu=cortex-m55 < %s | FileCheck %s

; CHECK-LABEL: unmarked:
; CHECK: vadd.f64
define double @unmarked(double %a, double %b) {
  %sum = fadd double %a, %b
  ret double %sum
}

; CHECK-LABEL: own_features:
; CHECK: __aeabi_dadd
define double @own_features(double %a, double %b) "target-features"="-fp64" {
  %sum = fadd double %a, %b
  ret double %sum
}

; CHECK-LABEL: unmarked_again:
; CHECK: vadd.f64
define double @unmarked_again(double %a, double %b) {
  %sum = fadd double %a, %b
  ret double %sum
}

; RUN: echo 'define void @own() "target-features"="+reserve-r9" { ret void }' \
; RUN:   | %lindy -march=thumb -default-mattr=+read-tp-tpidruro -o /dev/null
; RUN: echo 'define void @plain() { ret void }' | not %lindy -march=thumb -default-mattr=+read-tp-tpidruro 2>&1 | FileCheck %s --check-prefix=DEFAULTED
; DEFAULTED: in function 'plain': unsupported feature 'read-tp-tpidruro'
