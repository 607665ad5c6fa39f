; The whole products of words, as the `parts` intrinsics give them: the high words first.
; RUN: %run %s --lane hvx --lane hvx-v60 --levels 0:0,2:2

define i1 @differs({<32 x i32>, <32 x i32>} %parts, i32 %lane, i64 %a, i64 %b) {
  %highs = extractvalue {<32 x i32>, <32 x i32>} %parts, 0
  %lows = extractvalue {<32 x i32>, <32 x i32>} %parts, 1
  %high = extractelement <32 x i32> %highs, i32 %lane
  %low = extractelement <32 x i32> %lows, i32 %lane
  %product = mul i64 %a, %b
  %shifted = lshr i64 %product, 32
  %wanted_high = trunc i64 %shifted to i32
  %wanted_low = trunc i64 %product to i32
  %wrong_high = icmp ne i32 %high, %wanted_high
  %wrong_low = icmp ne i32 %low, %wanted_low
  %wrong = or i1 %wrong_high, %wrong_low
  ret i1 %wrong
}

@factors = constant [8 x i32] [i32 0, i32 -1, i32 u0x80000000, i32 u0x7fffffff, i32 u0x8000ffff, i32 u0xffff,
                               i32 u0x9e3779b9, i32 u0x12348765]

define i32 @main() {
entry:
  br label %loop
loop:
  %index = phi i32 [0, %entry], [%next, %right]
  %row = lshr i32 %index, 3
  %column = and i32 %index, 7
  %lane = and i32 %index, 31
  %first = getelementptr i32, ptr @factors, i32 %row
  %second = getelementptr i32, ptr @factors, i32 %column
  %a = load i32, ptr %first
  %b = load i32, ptr %second
  %signed_a = sext i32 %a to i64
  %signed_b = sext i32 %b to i64
  %unsigned_a = zext i32 %a to i64
  %unsigned_b = zext i32 %b to i64
  %as = insertelement <32 x i32> zeroinitializer, i32 %a, i32 %lane
  %bs = insertelement <32 x i32> zeroinitializer, i32 %b, i32 %lane
  %signed = call {<32 x i32>, <32 x i32>} @llvm.hexagon.V6.vmpyss.parts.128B(<32 x i32> %as, <32 x i32> %bs)
  %mixed = call {<32 x i32>, <32 x i32>} @llvm.hexagon.V6.vmpyus.parts.128B(<32 x i32> %as, <32 x i32> %bs)
  %unsigned = call {<32 x i32>, <32 x i32>} @llvm.hexagon.V6.vmpyuu.parts.128B(<32 x i32> %as, <32 x i32> %bs)
  %wrong_signed = call i1 @differs({<32 x i32>, <32 x i32>} %signed, i32 %lane, i64 %signed_a, i64 %signed_b)
  %wrong_mixed = call i1 @differs({<32 x i32>, <32 x i32>} %mixed, i32 %lane, i64 %unsigned_a, i64 %signed_b)
  %wrong_unsigned = call i1 @differs({<32 x i32>, <32 x i32>} %unsigned, i32 %lane, i64 %unsigned_a, i64 %unsigned_b)
  %either = or i1 %wrong_signed, %wrong_mixed
  %wrong = or i1 %either, %wrong_unsigned
  br i1 %wrong, label %fail, label %right
right:
  %next = add i32 %index, 1
  %is_done = icmp eq i32 %next, 64
  br i1 %is_done, label %pass, label %loop
pass:
  ret i32 0
fail:
  ret i32 1
}
