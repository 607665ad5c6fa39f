// RUN: %clang_mve -fshort-wchar -fshort-enums -ffixed-r9 %s | %lindy -filetype=obj | llvm-readelf -A - | FileCheck %s
// CHECK: Value: cortex-m55
// CHECK-DAG: Description: MVE integer and float
// CHECK-DAG: Description: 2-byte
// CHECK-DAG: Description: Packed
// CHECK-DAG: Description: AAPCS VFP
// CHECK-DAG: Description: Unused

// RUN: %clang_thumb_soft -mno-unaligned-access %s | %lindy -filetype=obj -o %t.o
// RUN: llvm-readelf -A %t.o | FileCheck %s --check-prefix=SOFT --implicit-check-not=MVE --implicit-check-not=VFP_args
// SOFT: Description: Int32
// SOFT: TagName: CPU_unaligned_access
// SOFT-NEXT: Description: Not Permitted

// Mapping symbols mark the code, and each function has an entry in the index for unwinding.
// RUN: llvm-readelf -sS %t.o | FileCheck %s --check-prefix=MARKS
// MARKS: .ARM.exidx
// MARKS: $t

// A protection is never dropped.
// RUN: %clang_thumb -mcmse -DSECURE %s | not %lindy 2>&1 | FileCheck %s --check-prefix=REFUSED -DWHAT=cmse_nonsecure_entry
// RUN: %clang_thumb -march=armv8.1-m.main+pacbti -w -mbranch-protection=pac-ret %s | not %lindy 2>&1 | FileCheck %s --check-prefix=REFUSED -DWHAT=sign-return-address
// RUN: %clang_thumb -march=armv8.1-m.main+pacbti -w -mbranch-protection=bti %s | not %lindy 2>&1 | FileCheck %s --check-prefix=REFUSED -DWHAT=branch-target-enforcement
// RUN: %clang_thumb %s | not %lindy -mattr=+harden-sls-blr 2>&1 | FileCheck %s --check-prefix=REFUSED -DWHAT=harden-sls-blr
// RUN: %clang_thumb -DSAVES_FLOATS %s | not %lindy 2>&1 | FileCheck %s --check-prefix=REFUSED -DWHAT=save-fp
// REFUSED: error: {{.*}}unsupported {{.*}} '[[WHAT]]'

#ifdef SECURE
__attribute__((cmse_nonsecure_entry))
#elif defined SAVES_FLOATS
__attribute__((interrupt_save_fp))
#endif
void nothing(void) {
}
