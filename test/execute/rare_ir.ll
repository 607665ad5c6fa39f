; What C seldom makes: wide switches and indices, inline block operations and packed initialisers.
; RUN: %cases %s
%Case = type { ptr, ptr, i32, i32 }
declare void @record(i64)
declare void @record_bytes(ptr, i32)
declare void @fill_random(ptr, i32)

@name_switch = constant [7 x i8] c"switch\00"
@case_switch = constant %Case { ptr @name_switch, ptr @wide_switch, i32 2, i32 2 }, section "cases", align 4
define i64 @wide_switch(i64 %a, i64 %b, i64 %c) {
entry:
  %x = and i64 %a, 1
  %y = and i64 %b, 3
  %high = zext i64 %x to i100
  %low = zext i64 %y to i100
  %top = shl i100 %high, 80
  %value = or i100 %top, %low
  switch i100 %value, label %end [ i100 1, label %one  i100 1208925819614629174706177, label %other ]
one:
  br label %end
other:
  br label %end
end:
  %result = phi i64 [ 5, %entry ], [ 6, %one ], [ 7, %other ]
  ret i64 %result
}

@flags = constant <8 x i3> <i3 1, i3 2, i3 3, i3 -4, i3 -3, i3 0, i3 -1, i3 2>
@name_blocks = constant [7 x i8] c"blocks\00"
@case_blocks = constant %Case { ptr @name_blocks, ptr @blocks, i32 0, i32 0 }, section "cases", align 4
define void @blocks() {
  %buffer = alloca [400 x i8], align 4
  call void @fill_random(ptr %buffer, i32 400)
  %near = getelementptr i8, ptr %buffer, i32 101
  %far = getelementptr i8, ptr %buffer, i32 250
  call void @llvm.memcpy.inline(ptr %far, ptr %buffer, i32 90, i1 false)
  call void @llvm.memcpy.inline(ptr %near, ptr align 4 %buffer, i32 23, i1 false)
  call void @llvm.memset.inline(ptr align 4 %buffer, i8 -3, i32 14, i1 false)
  call void @record_bytes(ptr %buffer, i32 400)
  call void @llvm.memset.inline(ptr %near, i8 9, i32 77, i1 false)
  call void @llvm.experimental.memset.pattern(ptr %far, i16 4660, i32 5, i1 false)
  call void @record_bytes(ptr %buffer, i32 400)
  call void @record_bytes(ptr @flags, i32 3)
  ret void
}

@name_index = constant [6 x i8] c"index\00"
@case_index = constant %Case { ptr @name_index, ptr @wide_index, i32 0, i32 0 }, section "cases", align 4
define void @wide_index() {
  %buffer = alloca [64 x i8], align 4
  call void @fill_random(ptr %buffer, i32 64)
  %end = getelementptr i32, ptr %buffer, i128 18446744073709551631
  %word = getelementptr i32, ptr %end, i65 -3
  %byte = getelementptr i8, ptr %word, i1 true
  call void @record_bytes(ptr %byte, i32 8)
  ret void
}

@name_tree = constant [5 x i8] c"tree\00"
@case_tree = constant %Case { ptr @name_tree, ptr @without_tables, i32 1, i32 2 }, section "cases", align 4
define i64 @without_tables(i64 %a, i64 %b, i64 %c) "no-jump-tables"="true" {
entry:
  %value = trunc i64 %a to i4
  switch i4 %value, label %end [ i4 0, label %one  i4 1, label %other  i4 2, label %one  i4 3, label %other
                                 i4 4, label %one  i4 6, label %one  i4 -8, label %one  i4 -1, label %other ]
one:
  br label %end
other:
  br label %end
end:
  %result = phi i64 [ 5, %entry ], [ 6, %one ], [ 7, %other ]
  ret i64 %result
}

; Offsets that are not inbounds add up modulo 2^32, so both pointers are the same.
@cells = global [2 x i32] zeroinitializer
@name_wrap = constant [5 x i8] c"wrap\00"
@case_wrap = constant %Case { ptr @name_wrap, ptr @wrapped_offset, i32 2, i32 2 }, section "cases", align 4
define i64 @wrapped_offset(i64 %a, i64 %b, i64 %c) {
  %first = trunc i64 %a to i32
  %second = trunc i64 %b to i32
  store i32 %first, ptr @cells
  %away = getelementptr i8, ptr @cells, i32 -2147483648
  %back = getelementptr i8, ptr %away, i32 -2147483648
  %square = mul i32 %second, %second
  store i32 %square, ptr %back
  %read = load i32, ptr @cells
  %result = zext i32 %read to i64
  ret i64 %result
}

; The greatest and the least offset are neighbours.
define i32 @straddle(ptr %far, i32 %value) noinline {
  %below = getelementptr i8, ptr %far, i32 2147483647
  %above = getelementptr i8, ptr %far, i32 -2147483648
  store i8 7, ptr %above
  %square = mul i32 %value, %value
  store i32 %square, ptr %below, align 4
  %read = load i8, ptr %above
  %result = zext i8 %read to i32
  ret i32 %result
}

@name_seam = constant [5 x i8] c"seam\00"
@case_seam = constant %Case { ptr @name_seam, ptr @seam, i32 1, i32 2 }, section "cases", align 4
define i64 @seam(i64 %a, i64 %b, i64 %c) {
  %value = trunc i64 %a to i32
  %far = getelementptr i8, ptr @cells, i32 -2147483647
  %read = call i32 @straddle(ptr %far, i32 %value)
  %result = zext i32 %read to i64
  ret i64 %result
}
