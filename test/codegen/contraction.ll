; RUN: %thumb < %s | FileCheck %s --check-prefixes=APART,FUSED
; RUN: %thumb -fp-contract=fast < %s | FileCheck %s --check-prefixes=FAST,FUSED
; RUN: %thumb -fp-contract=off < %s | FileCheck %s --check-prefix=APART --implicit-check-not=vfma

; APART: plain:
; APART: vmul.f32
; FAST: plain:
; FAST: vfma.f32
define float @plain(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %c
  ret float %sum
}

; FUSED: either:
; FUSED: vfma.f32
define float @either(float %a, float %b, float %c) {
  %sum = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %sum
}
