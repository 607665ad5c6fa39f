; Hexagon faults on a misaligned access, so none is wider than its alignment.
; RUN: %hexagon < %s | FileCheck %s

; CHECK-LABEL: by_bytes:
; CHECK-NOT: {{mem(u?h|w|d)}}
; CHECK: .size
define void @by_bytes(ptr %to, ptr %from) {
  %value = load i32, ptr %from, align 1
  store i32 %value, ptr %to, align 1
  ret void
}

; CHECK-LABEL: by_halfwords:
; CHECK-NOT: {{mem(u?b|w|d)}}
; CHECK: .size
define void @by_halfwords(ptr %to, ptr %from) {
  %value = load float, ptr %from, align 2
  store float %value, ptr %to, align 2
  ret void
}

; CHECK-LABEL: by_words:
; CHECK-NOT: {{mem(u?b|u?h|d)}}
; CHECK: .size
define void @by_words(ptr %to, ptr %from) {
  %value = load i64, ptr %from, align 4
  store i64 %value, ptr %to, align 4
  ret void
}

; CHECK-LABEL: copy_by_halfwords:
; CHECK-NOT: {{mem(w|d)}}
; CHECK: .size
define void @copy_by_halfwords(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 2 %to, ptr align 2 %from, i32 8, i1 false)
  ret void
}

; CHECK-LABEL: whole:
; CHECK: = memd(
; CHECK: memd({{.*}}) =
define void @whole(ptr %to, ptr %from) {
  %value = load i64, ptr %from, align 8
  store i64 %value, ptr %to, align 8
  ret void
}
