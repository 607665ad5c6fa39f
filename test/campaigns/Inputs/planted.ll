; spoil.py changes every function here but the last.

@total = global i32 0

declare void @take(i32)
declare void @take_many(i32, ...)

define i32 @result(i32 %a) {
  %sum = add i32 %a, 1001
  ret i32 %sum
}

define void @buffer(ptr %p) {
  store i16 1001, ptr %p
  ret void
}

define i32 @crash(i32 %crash) {
  %sum = add i32 %crash, 7
  ret i32 %sum
}

define void @global() {
  store i32 1001, ptr @total
  ret void
}

define void @argument() {
  call void @take(i32 1001)
  ret void
}

define void @variable_argument() {
  call void (i32, ...) @take_many(i32 1, i32 2, double 3.0, i64 1001)
  ret void
}

define signext i8 @extension(i8 %a) {
  ret i8 %a
}

define i32 @untouched(i32 %a) {
  %product = mul i32 %a, %a
  ret i32 %product
}
