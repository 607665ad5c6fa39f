// Floating vectors use the instructions that their flags allow, and no others. No emulator runs these.
// DEFINE: %{compile} = %build/lindy-cc -O2 -mhvx -Xlindy -validate -S %s -o -
// RUN: %{compile} -mv73 | FileCheck %s --check-prefix=EXACT --implicit-check-not=call --implicit-check-not=qf --implicit-check-not=.sf
// RUN: %{compile} -mv73 -mhvx-ieee-fp | FileCheck %s --check-prefix=IEEE --implicit-check-not=qf
// RUN: %{compile} -mv73 -mhvx-qfloat | FileCheck %s --check-prefix=ROUGH
// RUN: %{compile} -mv73 -ffast-math | FileCheck %s --check-prefix=ROUGH
// RUN: %{compile} -mv79 -mhvx-ieee-fp | FileCheck %s --check-prefix=ROUGH
// RUN: %{compile} -mv73 -mhvx-length=64b -mhvx-qfloat | FileCheck %s --check-prefix=ROUGH
// RUN: %{compile} -mv73 -fvectorize -mhvx-ieee-fp | FileCheck %s --check-prefix=LOOP
// RUN: %{compile} -mv73 -fvectorize -Xlindy -loop-report 2>&1 | FileCheck %s --check-prefix=ADVICE
// RUN: %{compile} -mv73 -fvectorize -Xlindy -loop-report=json 2>&1 | FileCheck %s --check-prefix=JSON
// flags: -mv73
typedef float Floats __attribute__((vector_size(__HVX_LENGTH__)));
typedef _Float16 Halves __attribute__((vector_size(__HVX_LENGTH__)));

// EXACT: chain:
// IEEE-LABEL: chain:
// IEEE: .sf = vmpy(v{{[0-9]+}}.sf,v{{[0-9]+}}.sf)
// IEEE: .sf = vadd(v{{[0-9]+}}.sf,v{{[0-9]+}}.sf)
// ROUGH-LABEL: chain:
// ROUGH: .qf32 = vmpy(v{{[0-9]+}}.sf,v{{[0-9]+}}.sf)
// ROUGH-NOT: .sf = v
// ROUGH: .qf32 = vadd(v{{[0-9]+}}.qf32,v{{[0-9]+}}.sf)
// ROUGH: v0.sf = v{{[0-9]+}}.qf32
Floats chain(Floats a, Floats b, Floats c) { return a * b + c; }

// IEEE-LABEL: halves:
// IEEE: v0.hf = vadd(v0.hf,v1.hf)
// ROUGH-LABEL: halves:
// ROUGH: .qf16 = vadd(v{{[01]}}.hf,v{{[01]}}.hf)
// ROUGH: v0.hf = v{{[0-9]+}}.qf16
Halves halves(Halves a, Halves b) { return a + b; }

// LOOP-LABEL: scale:
// LOOP: .sf = vmpy(
// ADVICE: Faster with {{.*}}-mhvx-
// JSON: "faster_with": "{{.*}}-mhvx-
void scale(float *restrict to, const float *from, float by, int count) {
    for (int at = 0; at < count; at++) to[at] = from[at] * by;
}
