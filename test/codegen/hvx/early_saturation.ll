; Before v62 these share the one shift unit, so no two of them fit a packet.
; RUN: %hvx_v60 %s -o - | llvm-mc -triple=hexagon -mcpu=hexagonv60 -mattr=+hvxv60,+hvx-length128b -filetype=obj -o %t.o

define <32 x i32> @subject(<32 x i32> %a, <32 x i32> %b) {
  %bytes = call <32 x i32> @llvm.hexagon.V6.vsathub.128B(<32 x i32> %a, <32 x i32> %b)
  %halves = call <32 x i32> @llvm.hexagon.V6.vsatwh.128B(<32 x i32> %a, <32 x i32> %b)
  %shifted = ashr <32 x i32> %a, %b
  %both = xor <32 x i32> %bytes, %halves
  %all = xor <32 x i32> %both, %shifted
  ret <32 x i32> %all
}
