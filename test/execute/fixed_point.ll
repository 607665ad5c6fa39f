; 64-bit fixed-point products at large scales, against values worked out with unbounded integers.
; RUN: %run --levels 0:0,0:2 %s

define i64 @opaque(i64 %value) noinline optnone {
  ret i64 %value
}

define i32 @main() {
  %a0 = call i64 @opaque(i64 -1)
  %product0 = call i64 @llvm.umul.fix.sat.i64(i64 %a0, i64 -9223372036854775807, i32 62)
  %differs0 = icmp ne i64 %product0, -1
  %status0 = select i1 %differs0, i32 1, i32 0
  %a1 = call i64 @opaque(i64 -1)
  %product1 = call i64 @llvm.umul.fix.sat.i64(i64 %a1, i64 4294967296, i32 62)
  %differs1 = icmp ne i64 %product1, 17179869183
  %status1 = select i1 %differs1, i32 2, i32 %status0
  %a2 = call i64 @opaque(i64 -2)
  %product2 = call i64 @llvm.umul.fix.sat.i64(i64 %a2, i64 4611686018427387904, i32 62)
  %differs2 = icmp ne i64 %product2, -2
  %status2 = select i1 %differs2, i32 3, i32 %status1
  %a3 = call i64 @opaque(i64 -1)
  %product3 = call i64 @llvm.umul.fix.sat.i64(i64 %a3, i64 -1, i32 64)
  %differs3 = icmp ne i64 %product3, -2
  %status3 = select i1 %differs3, i32 4, i32 %status2
  %a4 = call i64 @opaque(i64 -1)
  %product4 = call i64 @llvm.umul.fix.i64(i64 %a4, i64 -9223372036854775807, i32 62)
  %differs4 = icmp ne i64 %product4, 1
  %status4 = select i1 %differs4, i32 5, i32 %status3
  %a5 = call i64 @opaque(i64 -9223372036854775808)
  %product5 = call i64 @llvm.smul.fix.sat.i64(i64 %a5, i64 -9223372036854775808, i32 63)
  %differs5 = icmp ne i64 %product5, 9223372036854775807
  %status5 = select i1 %differs5, i32 6, i32 %status4
  %a6 = call i64 @opaque(i64 -9223372036854775808)
  %product6 = call i64 @llvm.smul.fix.sat.i64(i64 %a6, i64 4611686018427387904, i32 63)
  %differs6 = icmp ne i64 %product6, -4611686018427387904
  %status6 = select i1 %differs6, i32 7, i32 %status5
  %a7 = call i64 @opaque(i64 -9223372036854775808)
  %product7 = call i64 @llvm.smul.fix.sat.i64(i64 %a7, i64 9223372036854775807, i32 62)
  %differs7 = icmp ne i64 %product7, -9223372036854775808
  %status7 = select i1 %differs7, i32 8, i32 %status6
  %a8 = call i64 @opaque(i64 1311768467463790320)
  %product8 = call i64 @llvm.smul.fix.i64(i64 %a8, i64 -2305843009213693953, i32 62)
  %differs8 = icmp ne i64 %product8, -655884233731895161
  %status8 = select i1 %differs8, i32 9, i32 %status7
  ret i32 %status8
}
