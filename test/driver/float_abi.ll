; The triple says where floats are passed, unless -float-abi does.
; DEFINE: %{eabi} = %lindy -mcpu=cortex-m55 -mtriple=thumbv8.1m.main-none-eabi
; RUN: %{eabi}hf < %s | FileCheck %s --check-prefix=HARD
; RUN: %{eabi}hf -float-abi=default < %s | FileCheck %s --check-prefix=HARD
; RUN: %{eabi} -float-abi=hard < %s | FileCheck %s --check-prefix=HARD
; RUN: %{eabi} < %s | FileCheck %s --check-prefix=SOFT
; RUN: %{eabi}hf -float-abi=soft < %s | FileCheck %s --check-prefix=SOFT
; RUN: %{eabi} -mattr=-fpregs -mattr=+soft-float < %s | FileCheck %s --check-prefix=LIBRARY

; HARD-LABEL: difference:
; HARD-NOT: vmov
; HARD: vsub.f32 s0, s0, s1

; SOFT-LABEL: difference:
; SOFT: vsub.f32 [[RESULT:s[0-9]+]],
; SOFT: vmov r0, [[RESULT]]

; LIBRARY-LABEL: difference:
; LIBRARY: __aeabi_fsub
define float @difference(float %a, float %b) {
  %difference = fsub float %a, %b
  ret float %difference
}
