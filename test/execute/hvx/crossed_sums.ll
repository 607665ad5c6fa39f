; A product's two adds become one instruction where the first stood. The second may not then read a later sum, even
; one that has just been fused itself.
; RUN: %run %s --lane hvx --levels 0:0,2:2

define <32 x i32> @crossed(<32 x i32> %a, <32 x i32> %b, <32 x i32> %c, <32 x i32> %s, <32 x i32> %t) noinline {
  %p = call <64 x i32> @llvm.hexagon.V6.vmpyhv.128B(<32 x i32> %a, <32 x i32> %b)
  %q = call <64 x i32> @llvm.hexagon.V6.vmpyhv.128B(<32 x i32> %a, <32 x i32> %c)
  %p_low = call <32 x i32> @llvm.hexagon.V6.lo.128B(<64 x i32> %p)
  %p_high = call <32 x i32> @llvm.hexagon.V6.hi.128B(<64 x i32> %p)
  %q_low = call <32 x i32> @llvm.hexagon.V6.lo.128B(<64 x i32> %q)
  %q_high = call <32 x i32> @llvm.hexagon.V6.hi.128B(<64 x i32> %q)
  %first = add <32 x i32> %s, %p_low
  %second = add <32 x i32> %t, %q_low
  %third = add <32 x i32> %s, %q_high
  %fourth = add <32 x i32> %second, %p_high
  %mixed = xor <32 x i32> %first, %third
  %all = sub <32 x i32> %fourth, %mixed
  ret <32 x i32> %all
}

; (2000 + 3 * 11 + 2 * 5) - ((100 + 3 * 7) ^ (100 + 2 * 13)) is 2036.
define i32 @main() {
  %all = call <32 x i32> @crossed(<32 x i32> splat (i32 u0x20003), <32 x i32> splat (i32 u0x50007),
                                  <32 x i32> splat (i32 u0xd000b), <32 x i32> splat (i32 100), <32 x i32> splat (i32 2000))
  %lane = extractelement <32 x i32> %all, i32 9
  %is_wrong = icmp ne i32 %lane, 2036
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
