; Calls that must be tail calls, with variable arguments, copied structs that change places and a result in memory.
; Each recursion is deeper than any stack.
; RUN: %run %s --levels 0:0,2:2 --lane hexagon --lane thumb
; RUN: %run %s --lane hexagon --variant=-mtriple=hexagon-linux-musl

%Block = type [7 x i32]

define i32 @weigh(i32 %scale, ...) nounwind {
  %list = alloca [3 x ptr]
  call void @llvm.va_start(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, i64
  %c = va_arg ptr %list, i32
  %d = va_arg ptr %list, i64
  %wide = add i64 %b, %d
  %narrow = trunc i64 %wide to i32
  %ac = sub i32 %c, %a
  %sum = add i32 %ac, %narrow
  %result = mul i32 %sum, %scale
  ret i32 %result
}

define i32 @thunk(i32 %scale, ...) nounwind {
  %more = add i32 %scale, 1
  %result = musttail call i32 (i32, ...) @weigh(i32 %more, ...)
  ret i32 %result
}

define [6 x i32] @swap(i32 %left, ptr byval(%Block) align 4 %a, ptr byval(%Block) align 4 %b) nounwind {
  %done = icmp eq i32 %left, 0
  br i1 %done, label %end, label %again
again:
  %fewer = sub i32 %left, 1
  %result = musttail call [6 x i32] @swap(i32 %fewer, ptr byval(%Block) align 4 %b, ptr byval(%Block) align 4 %a)
  ret [6 x i32] %result
end:
  %rest = getelementptr i32, ptr %a, i32 1
  %values = load [6 x i32], ptr %rest
  ret [6 x i32] %values
}

@first = constant %Block [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7]
@second = constant %Block [i32 10, i32 20, i32 30, i32 40, i32 50, i32 60, i32 70]

define i32 @main() nounwind {
  %weighed = call i32 (i32, ...) @thunk(i32 2, i32 1, i64 20, i32 301, i64 4000)
  %values = call [6 x i32] @swap(i32 2000001, ptr byval(%Block) align 4 @first, ptr byval(%Block) align 4 @second)
  %low = extractvalue [6 x i32] %values, 0
  %high = extractvalue [6 x i32] %values, 5
  %both = add i32 %low, %high
  %all = add i32 %both, %weighed
  %wrong = icmp ne i32 %all, 13050
  %status = zext i1 %wrong to i32
  ret i32 %status
}
