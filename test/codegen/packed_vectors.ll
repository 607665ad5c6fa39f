; Hexagon works on short vectors in words and pairs, with no lane taken out.
; RUN: %hexagon %s -o - | FileCheck %s --implicit-check-not=extract --implicit-check-not="= p0"

; CHECK-LABEL: larger_sum:
; CHECK-DAG: memd
; CHECK-DAG: vaddh
; CHECK-DAG: vcmph.gt
; CHECK: vmux
define <4 x i16> @larger_sum(<4 x i16> %a, ptr %p) {
  %b = load <4 x i16>, ptr %p, align 8
  %sum = add <4 x i16> %a, %b
  %less = icmp sle <4 x i16> %a, %b
  %chosen = select <4 x i1> %less, <4 x i16> %sum, <4 x i16> %a
  ret <4 x i16> %chosen
}

; CHECK-LABEL: halved:
; CHECK: vzxtbh
; CHECK: vlsrh
; CHECK: vtrunehb
define <4 x i8> @halved(<4 x i8> %a) {
  %wide = zext <4 x i8> %a to <4 x i16>
  %half = lshr <4 x i16> %wide, splat (i16 1)
  %narrow = trunc <4 x i16> %half to <4 x i8>
  ret <4 x i8> %narrow
}
