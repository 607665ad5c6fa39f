// Tail predication, VPT blocks and stepping gathers.
// RUN: %clang_mve -O2 -fno-unroll-loops %s | %mve | FileCheck %s
#include <arm_mve.h>

// CHECK-LABEL: {{^}}vectorised:
// CHECK: {{[dw]}}lstp.16 lr,
// CHECK-NOT: {{vctp|vpst}}
// CHECK: vldrh.u16 q{{[0-7]}}, [{{[a-z0-9]+}}], #16
// CHECK-NOT: {{vctp|vpst}}
// CHECK: letp lr,
void vectorised(int16_t *restrict out, const int16_t *in, int count) {
    for (int at = 0; at < count; at++) out[at] = in[at] ^ 5;
}

// CHECK-LABEL: {{^}}zero_skips:
// CHECK: wlstp.8 lr,
// CHECK-NOT: {{vctp|vpst}}
// CHECK: letp lr,
void zero_skips(uint8_t *restrict out, const uint8_t *in, unsigned count) {
    for (unsigned at = 0; at < count; at++) out[at] += in[at];
}

// CHECK-LABEL: {{^}}reduction:
// CHECK: {{[dw]}}lstp.16 lr,
// CHECK-NOT: {{vctp|vpst}}
// CHECK: vmlava.s16
// CHECK: letp lr,
int32_t reduction(const int16_t *a, const int16_t *b, int count) {
    int32_t sum = 0;
    for (int at = 0; at < count; at++) sum += a[at] * b[at];
    return sum;
}

// CHECK-LABEL: {{^}}merged_sum:
// CHECK: dlstp.32 lr,
// CHECK-NOT: {{vctp|vpst|vpsel}}
// CHECK: letp lr,
float32x4_t merged_sum(float32x4_t sum, const float *in, int left) {
    do {
        mve_pred16_t tail = vctp32q(left);
        sum = vaddq_m(sum, sum, vld1q_z(in, tail), tail);
        in += 4, left -= 4;
    } while (left > 0);
    return sum;
}

// The hardware's mask would keep the last trip from adding 1 to every lane.
// CHECK-LABEL: {{^}}whole_sum:
// CHECK-NOT: lstp
// CHECK: vctp.32
// CHECK: le lr,
int32x4_t whole_sum(int32x4_t sum, const int32_t *in, int left) {
    for (; left > 0; in += 4, left -= 4) sum += vld1q_z(in, vctp32q(left)) + 1;
    return sum;
}

// CHECK-LABEL: {{^}}stepping_gather:
// CHECK: vldrw.u32 q{{[0-7]}}, [q{{[0-7]}}, #48]!
void stepping_gather(int32_t *restrict out, const int32_t *in, int count) {
    for (int at = 0; at < count; at++) out[at] = in[3 * at];
}

// CHECK-LABEL: {{^}}stepping_scatter:
// CHECK: vstrw.32 q{{[0-7]}}, [q{{[0-7]}}, #80]!
void stepping_scatter(int32_t *restrict out, const int32_t *in, int count) {
    for (int at = 0; at < count; at++) out[5 * at] = in[at];
}

// CHECK-LABEL: {{^}}falling_gather:
// CHECK: vldrw.u32 q{{[0-7]}}, [q{{[0-7]}}, #-48]!
void falling_gather(int32_t *restrict out, const int32_t *in, int count) {
    for (int at = 0; at < count; at++) out[at] = in[-3 * at];
}

// CHECK-LABEL: {{^}}written_back:
// CHECK: vldrw.u32 q{{[0-7]}}, [q{{[0-7]}}, #16]!
void written_back(int32_t *out, uint32x4_t addresses, int trips) {
    for (; trips > 0; trips--, out += 4) vst1q(out, vldrwq_gather_base_wb_s32(&addresses, 16));
}

// CHECK-LABEL: {{^}}table_lookup:
// CHECK: vldrh.u16 q{{[0-7]}}, [{{[a-z0-9]+}}, q{{[0-7]}}, uxtw #1]
void table_lookup(int16_t *restrict out, const int16_t *table, const uint8_t *in, int count) {
    for (int at = 0; at < count; at++) out[at] = table[in[at]];
}

// CHECK-LABEL: {{^}}one_block:
// CHECK: vptt.s32
// CHECK-NEXT: vldrwt.u32
// CHECK-NEXT: vstrwt.32
void one_block(int32_t *out, const int32_t *in, int32x4_t a, int32x4_t b) {
    mve_pred16_t greater = vcmpgtq(a, b);
    vst1q_p(out, vld1q_z(in, greater), greater);
}

// CHECK-LABEL: {{^}}then_and_else:
// CHECK: vpste
// CHECK-NEXT: vstrwt.32
// CHECK-NEXT: vstrwe.32
void then_and_else(int32_t *on, int32_t *off, int32x4_t a, int left) {
    mve_pred16_t first = vctp32q(left);
    vst1q_p(on, a, first);
    vst1q_p(off, a, vpnot(first));
}
