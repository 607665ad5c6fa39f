; An undefined lane may hold anything, but an extension still sets its upper bits, and a freeze gives it one value.
; RUN: %run %s --lane mve --levels 2:0,2:2

@results = global [2 x <4 x i32>] zeroinitializer

declare void @exit(i32)

define void @fill_registers() noinline {
  call void asm sideeffect ".irp n,0,1,2,3\0Avmov.i8 q\5Cn, #0x51+\5Cn\0A.endr", "~{q0},~{q1},~{q2},~{q3}"()
  ret void
}

define void @zero_extend(i16 %half) noinline {
  %halves = insertelement <8 x i16> undef, i16 %half, i32 0
  %words = zext <8 x i16> %halves to <8 x i32>
  store <8 x i32> %words, ptr @results, align 8
  ret void
}

define void @sign_extend(i16 %half) noinline {
  %halves = insertelement <8 x i16> undef, i16 %half, i32 0
  %words = sext <8 x i16> %halves to <8 x i32>
  store <8 x i32> %words, ptr @results, align 8
  ret void
}

define void @store_frozen_twice() noinline {
  %words = bitcast <8 x i16> undef to <4 x i32>
  %frozen = freeze <4 x i32> %words
  store volatile <4 x i32> %frozen, ptr @results
  call void asm sideeffect ".irp n,0,1,2,3,4,5,6,7\0Avmov.i8 q\5Cn, #0x21+\5Cn\0A.endr",
                           "~{q0},~{q1},~{q2},~{q3},~{q4},~{q5},~{q6},~{q7}"()
  store volatile <4 x i32> %frozen, ptr getelementptr (i8, ptr @results, i32 16)
  ret void
}

; Each product would take in the mask of low halves, and so read the undefined value for itself.
define void @multiply_frozen_twice(<4 x i32> %other) noinline {
  %low = and <4 x i32> undef, splat (i32 65535)
  %frozen = freeze <4 x i32> %low
  store volatile <4 x i32> %other, ptr @results
  %first = load volatile <4 x i32>, ptr @results
  %first_low = and <4 x i32> %first, splat (i32 65535)
  %before = mul <4 x i32> %frozen, %first_low
  %second_place = getelementptr i8, ptr @results, i32 16
  store volatile <4 x i32> %other, ptr %second_place
  store volatile <4 x i32> %before, ptr @results
  call void asm sideeffect ".irp n,0,1,2,3,4,5,6,7\0Avmov.i8 q\5Cn, #0x21+\5Cn\0A.endr",
                           "~{q0},~{q1},~{q2},~{q3},~{q4},~{q5},~{q6},~{q7}"()
  %second = load volatile <4 x i32>, ptr %second_place
  %second_low = and <4 x i32> %second, splat (i32 65535)
  %after = mul <4 x i32> %frozen, %second_low
  store volatile <4 x i32> %after, ptr %second_place
  ret void
}

define void @require(i1 %holds, i32 %status) noinline {
  br i1 %holds, label %good, label %bad
bad:
  call void @exit(i32 %status)
  unreachable
good:
  ret void
}

define i32 @main() {
  %last = getelementptr i32, ptr @results, i32 7
  call void @fill_registers()
  call void @zero_extend(i16 -2)
  %unsigned = load volatile i32, ptr %last
  %is_unsigned = icmp ult i32 %unsigned, 65536
  call void @require(i1 %is_unsigned, i32 1)

  call void @fill_registers()
  call void @sign_extend(i16 -2)
  %signed = load volatile i32, ptr %last
  %biased = add i32 %signed, 32768
  %is_signed = icmp ult i32 %biased, 65536
  call void @require(i1 %is_signed, i32 2)

  call void @fill_registers()
  call void @store_frozen_twice()
  %before = load volatile i32, ptr @results
  %after = load volatile i32, ptr %last
  %is_same = icmp eq i32 %before, %after
  call void @require(i1 %is_same, i32 3)

  call void @fill_registers()
  call void @multiply_frozen_twice(<4 x i32> splat (i32 3))
  %first_product = load volatile i32, ptr getelementptr (i8, ptr @results, i32 12)
  %second_product = load volatile i32, ptr %last
  %is_same_product = icmp eq i32 %first_product, %second_product
  call void @require(i1 %is_same_product, i32 4)
  ret i32 0
}
