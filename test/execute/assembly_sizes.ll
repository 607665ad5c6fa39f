; MC measures inline assembly, so a branch across it is short if it can be, and reaches if it is long, however the text
; comes by its size. That includes what an earlier function has defined, on any number of threads.
; RUN: %thumb -filetype=obj %s -o %t.o && llvm-objdump -d --no-show-raw-insn %t.o | FileCheck %s
; RUN: %thumb -filetype=obj %s -j 4 -o - | cmp - %t.o
; RUN: %run --lane thumb --levels 0:0,2:2 --variant= --variant=-j2 %s
; RUN: %run --lane thumb --via-assembly %s

module asm ".macro pad count\0A.rept \\count\0Anop\0A.endr\0A.endm"

define void @define_more() noinline {
  call void asm sideeffect ".set lots, 3000\0A.macro fetch to, what\0Aldr \\to, /* a literal */ =\\what\0A.endm", ""()
  ret void
}

; CHECK-LABEL: <short>:
; CHECK: cb{{n?}}z r
; CHECK: bx lr
define i32 @short(i32 %skip) noinline {
entry:
  %skips = icmp eq i32 %skip, 0
  br i1 %skips, label %out, label %text
text:
  %made = call i32 asm sideeffect "pad 3\0A.if lots < 10\0A.space 5000\0A.endif\0A.irp value, 1, 2\0Amovs $0, \\value\0A.endr", "=l,~{cc}"()
  br label %out
out:
  %result = phi i32 [0, %entry], [%made, %text]
  ret i32 %result
}

; CHECK-LABEL: <long>:
; CHECK-NOT: cb{{n?}}z
; CHECK: nop
define i32 @long(i32 %skip) noinline {
entry:
  %skips = icmp eq i32 %skip, 0
  br i1 %skips, label %out, label %text
text:
  %made = call i32 asm sideeffect "fetch $0, 0x12345678", "=r"()
  call void asm sideeffect "pad lots", ""()
  br label %out
out:
  %result = phi i32 [0, %entry], [%made, %text]
  ret i32 %result
}

define i32 @main() {
  call void @define_more()
  %a = call i32 @short(i32 0)
  %b = call i32 @short(i32 1)
  %c = call i32 @long(i32 0)
  %d = call i32 @long(i32 1)
  %skipped = or i32 %a, %c
  %sum = add i32 %b, %d
  %gap = xor i32 %sum, u0x1234567a
  %wrong = or i32 %skipped, %gap
  %is_wrong = icmp ne i32 %wrong, 0
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
