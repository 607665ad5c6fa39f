; A trap that names a handler calls it. The status is 0 only if both have run, and the second was given its check.
; RUN: %run %s --levels 0:0,2:2

@missing = global i32 201

define void @on_trap() noinline {
  %before = load i32, ptr @missing
  %after = sub i32 %before, 1
  store i32 %after, ptr @missing
  ret void
}

define void @on_check(i8 zeroext %check) noinline {
  %wide = zext i8 %check to i32
  %before = load i32, ptr @missing
  %after = sub i32 %before, %wide
  store i32 %after, ptr @missing
  ret void
}

define i32 @main() {
  call void @llvm.trap() "trap-func-name"="on_trap"
  call void @llvm.ubsantrap(i8 200) "trap-func-name"="on_check"
  %missing = load volatile i32, ptr @missing
  ret i32 %missing
}
