; Profile counters of static functions lie in groups of one name, of which the linker must keep every copy.
; RUN: rm -rf %t.dir && mkdir %t.dir
; RUN: sed '/^declare/d; s/call i32 @other()/add i32 0, 0/; s/@main/@other/' %s > %t.dir/other.ll
; RUN: %run %s %t.dir/other.ll
; RUN: %run %s %t.dir/other.ll --via-assembly

$counter = comdat nodeduplicate
@counter = internal global i32 7, comdat

declare i32 @other()

; The other object is this one with no call. Each clears its own copy.
define i32 @main() nounwind {
  %status = call i32 @other()
  %count = load volatile i32, ptr @counter
  store volatile i32 0, ptr @counter
  %wrong = xor i32 %count, 7
  %result = or i32 %status, %wrong
  ret i32 %result
}
