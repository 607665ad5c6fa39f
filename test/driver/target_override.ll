; The command line's target replaces the module's, and so does that target's data layout.
; RUN: %lindy -march=hexagon < %s | FileCheck %s --check-prefixes=CHECK,HEXAGON
; RUN: %lindy -mtriple=hexagon-unknown-elf < %s | FileCheck %s --check-prefixes=CHECK,HEXAGON
; RUN: %lindy -mtriple=thumbv8.1m.main-none-eabi < %s | FileCheck %s --check-prefixes=CHECK,THUMB
; RUN: %lindy -march=thumb < %s | FileCheck %s --check-prefixes=CHECK,THUMB
; RUN: %lindy -mtriple=thumbv8.1m.main-none-eabi -march=hexagon < %s | FileCheck %s --check-prefixes=CHECK,HEXAGON

; With no flag, the module's holds.
; RUN: sed 's/x86_64-unknown-linux-gnu/hexagon-unknown-elf/' %s | %lindy | FileCheck %s --check-prefixes=CHECK,HEXAGON
; RUN: not %lindy < %s 2>&1 | FileCheck %s --check-prefix=FOREIGN
; FOREIGN: error: unsupported target 'x86_64-unknown-linux-gnu'

target datalayout = "e-m:e-p:64:64-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; A pointer has four bytes.
; CHECK-LABEL: fourth_pointer:
; HEXAGON: r0 = memw(r0+#12)
; THUMB: ldr r0, [r0, #12]
define ptr @fourth_pointer(ptr %table) {
  %address = getelementptr ptr, ptr %table, i64 3
  %pointer = load ptr, ptr %address
  ret ptr %pointer
}
