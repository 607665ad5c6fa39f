; Intrinsics that clang's header lacks, and masks in inline assembly, which clang cannot pass. Each function gives a
; vector of zeros if it agrees with generic IR.
; RUN: %run %s --lane hvx --levels 0:0,2:2
; RUN: %run %s --lane hvx-v66 --via-assembly

@memory = global [3 x <32 x i32>] zeroinitializer, align 128

define <32 x i32> @halves(<32 x i32> %a, <32 x i32> %b) noinline {
  %pair = call <64 x i32> @llvm.hexagon.V6.vcombine.128B(<32 x i32> %a, <32 x i32> %b)
  %same = call <64 x i32> @llvm.hexagon.V6.vassignp.128B(<64 x i32> %pair)
  %high = call <32 x i32> @llvm.hexagon.V6.hi.128B(<64 x i32> %same)
  %wrong = xor <32 x i32> %high, %a
  ret <32 x i32> %wrong
}

define <32 x i32> @masks(<32 x i32> %a, <32 x i32> %b) noinline {
  %greater = call <128 x i1> asm "$0 = vcmp.gt($1.w, $2.w)", "=q,v,v"(<32 x i32> %a, <32 x i32> %b)
  %refuted = call <128 x i1> asm "$0 = not($0)", "=q,0"(<128 x i1> %greater)
  %least = call <32 x i32> asm "$0 = vmux($1, $2, $3)", "=v,q,v,v,~{q0},~{q1},~{q2}"(<128 x i1> %refuted, <32 x i32> %a, <32 x i32> %b)
  %by_words = call <32 x i1> @llvm.hexagon.V6.pred.typecast.128B(<128 x i1> %greater)
  %model = select <32 x i1> %by_words, <32 x i32> %b, <32 x i32> %a
  %wrong = xor <32 x i32> %least, %model
  ret <32 x i32> %wrong
}

; The second store is off, so it neither writes nor steps.
define <32 x i32> @guarded(<32 x i32> %a, <32 x i32> %b, i1 %true) noinline {
  %second = call ptr @llvm.hexagon.V6.vS32b.pred.pi.128B(i1 %true, ptr @memory, i32 128, <32 x i32> %b)
  store <32 x i32> %a, ptr %second
  %unmoved = call ptr @llvm.hexagon.V6.vS32b.npred.ppu.128B(i1 %true, ptr %second, i32 128, <32 x i32> %b)
  %both = call {<32 x i32>, ptr} @llvm.hexagon.V6.vL32b.pred.pi.128B(i1 %true, ptr %unmoved, i32 1024)
  %first = extractvalue {<32 x i32>, ptr} %both, 0
  %far = extractvalue {<32 x i32>, ptr} %both, 1
  %other = call <32 x i32> @llvm.hexagon.V6.vL32b.pred.ai.128B(i1 %true, ptr %far, i32 -1152)
  %wrong_first = xor <32 x i32> %first, %a
  %wrong_other = xor <32 x i32> %other, %b
  %wrong = or <32 x i32> %wrong_first, %wrong_other
  ret <32 x i32> %wrong
}

define <32 x i32> @carries(<32 x i32> %a, <32 x i32> %b) noinline {
  %added = call {<32 x i32>, <128 x i1>} @llvm.hexagon.V6.vaddcarryo.128B(<32 x i32> %a, <32 x i32> %b)
  %sum = extractvalue {<32 x i32>, <128 x i1>} %added, 0
  %carry = extractvalue {<32 x i32>, <128 x i1>} %added, 1
  %taken = call {<32 x i32>, <128 x i1>} @llvm.hexagon.V6.vsubcarryo.128B(<32 x i32> %sum, <32 x i32> %b)
  %difference = extractvalue {<32 x i32>, <128 x i1>} %taken, 0
  %no_borrow = extractvalue {<32 x i32>, <128 x i1>} %taken, 1
  %if_carry = call <32 x i32> @llvm.hexagon.V6.vmux.128B(<128 x i1> %carry, <32 x i32> %a, <32 x i32> %b)
  %if_borrow = call <32 x i32> @llvm.hexagon.V6.vmux.128B(<128 x i1> %no_borrow, <32 x i32> %b, <32 x i32> %difference)
  %wraps = icmp ult <32 x i32> %sum, %a
  %model = select <32 x i1> %wraps, <32 x i32> %a, <32 x i32> %b
  %wrong_carry = xor <32 x i32> %if_carry, %model
  %wrong_borrow = xor <32 x i32> %if_borrow, %model
  %wrong = or <32 x i32> %wrong_carry, %wrong_borrow
  ret <32 x i32> %wrong
}

define i32 @main() {
  %lanes = call <32 x i32> @llvm.stepvector()
  %a = mul <32 x i32> %lanes, splat (i32 u0x9e3779b9)
  %b = mul <32 x i32> %a, %a
  %halves = call <32 x i32> @halves(<32 x i32> %a, <32 x i32> %b)
  %masks = call <32 x i32> @masks(<32 x i32> %a, <32 x i32> %b)
  %guarded = call <32 x i32> @guarded(<32 x i32> %a, <32 x i32> %b, i1 true)
  %carries = call <32 x i32> @carries(<32 x i32> %a, <32 x i32> %b)
  %first = or <32 x i32> %halves, %carries
  %either = or <32 x i32> %first, %masks
  %wrong = or <32 x i32> %either, %guarded
  %any = call i32 @llvm.vector.reduce.or(<32 x i32> %wrong)
  %fails = icmp ne i32 %any, 0
  %status = zext i1 %fails to i32
  ret i32 %status
}
