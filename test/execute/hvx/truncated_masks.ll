; A lane's low bit decides for all its bytes, whatever the other bytes hold.
; RUN: %run %s --lane hvx --levels 0:0,2:2

define <64 x i16> @pick_halves(<64 x i16> %flags, <64 x i16> %a, <64 x i16> %b) noinline {
  %mask = trunc <64 x i16> %flags to <64 x i1>
  %picked = select <64 x i1> %mask, <64 x i16> %a, <64 x i16> %b
  ret <64 x i16> %picked
}

define <32 x i32> @pick_words(<32 x i32> %flags, <32 x i32> %a, <32 x i32> %b) noinline {
  %mask = trunc <32 x i32> %flags to <32 x i1>
  %picked = select <32 x i1> %mask, <32 x i32> %a, <32 x i32> %b
  ret <32 x i32> %picked
}

define i32 @main() {
  %half_flags = bitcast <32 x i32> splat (i32 u0xfffe0001) to <64 x i16>
  %halves = call <64 x i16> @pick_halves(<64 x i16> %half_flags, <64 x i16> splat (i16 u0x1122), <64 x i16> splat (i16 u0x3344))
  %paired = bitcast <64 x i16> %halves to <32 x i32>
  %wrong_halves = xor <32 x i32> %paired, splat (i32 u0x33441122)
  %first = call <32 x i32> @pick_words(<32 x i32> splat (i32 1), <32 x i32> zeroinitializer, <32 x i32> splat (i32 -1))
  %second = call <32 x i32> @pick_words(<32 x i32> splat (i32 -2), <32 x i32> splat (i32 -1), <32 x i32> zeroinitializer)
  %wrong_words = or <32 x i32> %first, %second
  %wrong = or <32 x i32> %wrong_halves, %wrong_words
  %any = call i32 @llvm.vector.reduce.or(<32 x i32> %wrong)
  %fails = icmp ne i32 %any, 0
  %status = zext i1 %fails to i32
  ret i32 %status
}
