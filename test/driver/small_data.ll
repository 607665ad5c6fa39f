; Code never uses Hexagon's global pointer, but small variables can lie where other objects' code expects them.
; RUN: %lindy -march=hexagon < %s > %t.default
; RUN: FileCheck %s --implicit-check-not=gp+ --implicit-check-not=.sdata < %t.default
; RUN: %lindy -march=hexagon -hexagon-small-data-threshold=0 < %s | cmp - %t.default
; RUN: %lindy -march=hexagon -hexagon-small-data-threshold=8 < %s | FileCheck %s --check-prefix=SMALL --implicit-check-not=gp+
; SMALL: ##counter
; SMALL: .section .sdata,"aws"
; SMALL: counter:
; SMALL: .section .sbss,"aws"
; SMALL: zero:
; SMALL: .bss
; SMALL: large:

; CHECK: ##counter
; CHECK: .data
; CHECK: counter:
@counter = global i32 1
@zero = global i64 0
@large = global [9 x i8] zeroinitializer

define i32 @read() {
  %value = load i32, ptr @counter
  ret i32 %value
}
