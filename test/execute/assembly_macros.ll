; A branch must reach past a macro that an earlier statement defined, however the directive is spelt.
; RUN: %run %s --lane thumb

define void @define_macro() noinline {
  call void asm sideeffect ".MACRO filler\0A.rept 200\0Anop\0A.endr\0A.endm", ""()
  ret void
}

define i32 @skip(i32 %count) noinline {
  %is_none = icmp eq i32 %count, 0
  br i1 %is_none, label %done, label %fill
fill:
  call void asm sideeffect "filler", ""()
  br label %done
done:
  ret i32 %count
}

define i32 @main() {
  %none = call i32 @skip(i32 0)
  %one = call i32 @skip(i32 1)
  %sum = add i32 %none, %one
  %status = sub i32 %sum, 1
  ret i32 %status
}
