; Hexagon has no small data, and the flag may only say so.
; RUN: %lindy -march=hexagon < %s > %t.default
; RUN: FileCheck %s --implicit-check-not=gp+ --implicit-check-not=.sdata < %t.default
; RUN: %lindy -march=hexagon -hexagon-small-data-threshold=0 < %s | cmp - %t.default
; RUN: not %lindy -march=hexagon -hexagon-small-data-threshold=8 < %s 2>&1 | FileCheck %s --check-prefix=REFUSED
; REFUSED: error: -hexagon-small-data-threshold takes 0, not '8'

; CHECK: ##counter
; CHECK: .data
; CHECK: counter:
@counter = global i32 1

define i32 @read() {
  %value = load i32, ptr @counter
  ret i32 %value
}
