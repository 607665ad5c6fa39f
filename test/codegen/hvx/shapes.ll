; RUN: %hvx %s -o - | FileCheck %s

; The instructions work only in tightly coupled memory.
; CHECK-LABEL: scattered:
; CHECK-NOT: {{vgather|vscatter\(}}
define void @scattered(ptr %table, <32 x i32> %indices, <32 x i1> %mask) {
  %places = getelementptr i32, ptr %table, <32 x i32> %indices
  %words = call <32 x i32> @llvm.masked.gather(<32 x ptr> align 4 %places, <32 x i1> %mask, <32 x i32> zeroinitializer)
  %sums = add <32 x i32> %words, %indices
  call void @llvm.masked.scatter(<32 x i32> %sums, <32 x ptr> align 4 %places, <32 x i1> splat (i1 true))
  ret void
}

; CHECK-LABEL: through_one_packet:
; CHECK: [[LOADED:v[0-9]+]].{{cur|tmp}} = vmem(r1+#0)
; CHECK-NOT: }
; CHECK: vmem(r0+#0) = {{v[0-9]+}}.new
define void @through_one_packet(ptr %to, ptr %from, <32 x i32> %a) {
  %loaded = load <32 x i32>, ptr %from
  %sum = add <32 x i32> %loaded, %a
  store <32 x i32> %sum, ptr %to
  ret void
}

; CHECK-LABEL: neighbours:
; CHECK: loop0
; CHECK-NOT: vmemu
; CHECK: vlalign
; CHECK-NOT: vmemu
; CHECK: endloop0
define void @neighbours(ptr noalias %to, ptr noalias %from) {
entry:
  br label %loop
loop:
  %offset = phi i32 [0, %entry], [%next, %loop]
  %first = getelementptr i8, ptr %from, i32 %offset
  %second = getelementptr i8, ptr %first, i32 1
  %a = load <128 x i8>, ptr %first, align 1
  %b = load <128 x i8>, ptr %second, align 1
  %sum = add <128 x i8> %a, %b
  %place = getelementptr i8, ptr %to, i32 %offset
  store <128 x i8> %sum, ptr %place
  %next = add i32 %offset, 128
  %is_done = icmp eq i32 %next, 12800
  br i1 %is_done, label %done, label %loop
done:
  ret void
}
