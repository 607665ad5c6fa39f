// flags: -march=armv8.1-m.main+mve.fp+cdecp0
// QEMU runs no custom instruction, so each is held to clang's own: the same names and constants, with registers left out.
// DEFINE: %{clang} = clang-22 --target=arm-none-eabi -march=armv8.1-m.main+mve.fp+cdecp0 -mfloat-abi=hard -O2 -S %s -o -
// DEFINE: %{shapes} = grep -E '^\s(v?cx|cdp|mcr|mrc|mrrc|ldc|stc)' | sed -E 's/\b([rsdq][0-9]+|lr)\b/R/g' | sort
// RUN: %{clang} | %{shapes} > %t.clang
// RUN: %{clang} -emit-llvm | %lindy | %{shapes} | diff - %t.clang
// RUN: count 43 < %t.clang
// RUN: %{clang} -emit-llvm | %lindy | FileCheck %s
#include <arm_acle.h>
#include <arm_cde.h>
#include <arm_mve.h>

uint32_t words(uint32_t x, uint32_t y) {
    return __arm_cx1(0, 5) + __arm_cx1a(0, x, 6) + __arm_cx2(0, x, 7) + __arm_cx2a(0, x, y, 8) + __arm_cx3(0, x, y, 9) +
           __arm_cx3a(0, x, y, x, 10);
}

uint64_t pairs(uint64_t x, uint32_t y) {
    return __arm_cx1d(0, 5) + __arm_cx1da(0, x, 6) + __arm_cx2d(0, y, 7) + __arm_cx2da(0, x, y, 8) +
           __arm_cx3d(0, y, y, 9) + __arm_cx3da(0, x, y, y, 10);
}

uint32_t singles(uint32_t x, uint32_t y) {
    return __arm_vcx1_u32(0, 5) + __arm_vcx1a_u32(0, x, 6) + __arm_vcx2_u32(0, x, 7) + __arm_vcx2a_u32(0, x, y, 8) +
           __arm_vcx3_u32(0, x, y, 1) + __arm_vcx3a_u32(0, x, y, x, 2);
}

uint64_t doubles(uint64_t x, uint64_t y) {
    return __arm_vcx1d_u64(0, 5) + __arm_vcx1da_u64(0, x, 6) + __arm_vcx2d_u64(0, x, 7) + __arm_vcx2da_u64(0, x, y, 8) +
           __arm_vcx3d_u64(0, x, y, 1) + __arm_vcx3da_u64(0, x, y, x, 2);
}

uint8x16_t vectors(uint8x16_t x, uint8x16_t y) {
    return __arm_vcx1q_u8(0, 5) + __arm_vcx1qa(0, x, 6) + __arm_vcx2q(0, x, 7) + __arm_vcx2qa(0, x, y, 8) +
           __arm_vcx3q(0, x, y, 1) + __arm_vcx3qa(0, x, y, x, 2);
}

uint32x4_t masked(uint32x4_t x, float32x4_t y, mve_pred16_t p) {
    return __arm_vcx1q_m(0, x, 5, p) + __arm_vcx1qa_m(0, x, 6, p) + __arm_vcx2q_m(0, x, y, 7, p) +
           __arm_vcx2qa_m(0, x, y, 8, p) + __arm_vcx3q_m(0, x, y, y, 1, p) + __arm_vcx3qa_m(0, x, y, x, 2, p);
}

// CHECK-LABEL: in_order:
// CHECK: cx3a p0, r0, r1, r2, #9
uint32_t in_order(uint32_t total, uint32_t first, uint32_t second) { return __arm_cx3a(0, total, first, second, 9); }

void coprocessor(int *word) {
    __arm_cdp(1, 2, 3, 4, 5, 6), __arm_mcr(1, 2, *word, 4, 5, 6), __arm_ldc(1, 2, word), __arm_stcl(1, 2, word);
    *word = __arm_mrrc(1, 2, 3) + __arm_mrc2(1, 2, 3, 4, 5);
}
