; The unwinder finds the frame and its saved registers from the frame pointer, however the stack pointer is realigned.
; RUN: %hvx %s -o - | FileCheck %s
; RUN: %hvx %s -filetype=obj -o - | llvm-dwarfdump --eh-frame - | FileCheck %s --check-prefix=TABLE

; CHECK: r29 = and(r29,#-128)
; CHECK: memd(r30+#-8) = r17:16
; TABLE: CFA=R30+8: R16=[CFA-16], R17=[CFA-12], R30=[CFA-8], R31=[CFA-4]

declare void @may_throw()
declare i32 @__gxx_personality_v0(...)

define void @subject(ptr %to, <32 x i32> %kept) personality ptr @__gxx_personality_v0 {
  call void @may_throw()
  store volatile i32 0, ptr %to
  invoke void @may_throw() to label %done unwind label %caught
caught:
  %exception = landingpad {ptr, i32} catch ptr null
  store <32 x i32> %kept, ptr %to
  br label %done
done:
  ret void
}
