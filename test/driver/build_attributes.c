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

void nothing(void) {}
