// A variable that is a parameter plus a constant. 4101 is also the number of LLVM's operation that names a value.
// RUN: %clang_hexagon -O2 -g %s | sh %S/Inputs/verify.sh %t %hexagon
// RUN: llvm-dwarfdump --name=later %t.o | FileCheck %s
// CHECK: DW_OP_breg0 R0+0, DW_OP_plus_uconst 0x1005, DW_OP_stack_value

volatile int sink;

void store(int given) {
    int later = given + 4101;
    (void)later;
    sink = given;
}
