#include "targets/hexagon/qfloats.h"

/* The result and the first two inputs. 0 is plain. */
// clang-format off
static const uint8_t kinds[HEXAGON_OPCODE_END][3] = {
    [V6_vadd_qf32] = {AS_QF32, AS_QF32, AS_QF32}, [V6_vsub_qf32] = {AS_QF32, AS_QF32, AS_QF32},
    [V6_vmpy_qf32] = {AS_QF32, AS_QF32, AS_QF32},
    [V6_vadd_qf32_mix] = {AS_QF32, AS_QF32}, [V6_vsub_qf32_mix] = {AS_QF32, AS_QF32}, [V6_vconv_qf32_qf32] = {AS_QF32, AS_QF32},
    [V6_vabs_qf32_qf32] = {AS_QF32, AS_QF32}, [V6_vneg_qf32_qf32] = {AS_QF32, AS_QF32},
    [V6_vadd_sf] = {AS_QF32}, [V6_vsub_sf] = {AS_QF32}, [V6_vmpy_qf32_sf] = {AS_QF32}, [V6_vmpy_rt_sf] = {AS_QF32},
    [V6_vconv_qf32_sf] = {AS_QF32}, [V6_vabs_qf32_sf] = {AS_QF32}, [V6_vneg_qf32_sf] = {AS_QF32}, [V6_vmpy_qf32_hf] = {AS_QF32},
    [V6_vsub_sf_mix] = {AS_QF32, 0, AS_QF32},
    [FROM_qf32] = {0, AS_QF32}, [V6_vconv_sf_qf32] = {0, AS_QF32}, [V6_vilog2_qf32] = {0, AS_QF32},
    [V6_vconv_hf_qf32] = {0, AS_QF32}, [V6_vconv_bf_qf32] = {0, AS_QF32},

    [V6_vadd_qf16] = {AS_QF16, AS_QF16, AS_QF16}, [V6_vsub_qf16] = {AS_QF16, AS_QF16, AS_QF16},
    [V6_vmpy_qf16] = {AS_QF16, AS_QF16, AS_QF16},
    [V6_vadd_qf16_mix] = {AS_QF16, AS_QF16}, [V6_vsub_qf16_mix] = {AS_QF16, AS_QF16}, [V6_vconv_qf16_qf16] = {AS_QF16, AS_QF16},
    [V6_vabs_qf16_qf16] = {AS_QF16, AS_QF16}, [V6_vneg_qf16_qf16] = {AS_QF16, AS_QF16},
    [V6_vmpy_qf16_mix_hf] = {AS_QF16, AS_QF16}, [V6_vmpy_rt_qf16] = {AS_QF16, AS_QF16},
    [V6_vadd_hf] = {AS_QF16}, [V6_vsub_hf] = {AS_QF16}, [V6_vmpy_qf16_hf] = {AS_QF16}, [V6_vmpy_rt_hf] = {AS_QF16},
    [V6_vconv_qf16_hf] = {AS_QF16}, [V6_vabs_qf16_hf] = {AS_QF16}, [V6_vneg_qf16_hf] = {AS_QF16}, [V6_vconv_qf16_f8] = {AS_QF16},
    [V6_vsub_hf_mix] = {AS_QF16, 0, AS_QF16},
    [FROM_qf16] = {0, AS_QF16}, [V6_vconv_hf_qf16] = {0, AS_QF16}, [V6_vilog2_qf16] = {0, AS_QF16},
    [V6_vconv_f8_qf16] = {0, AS_QF16},

    [V6_vmpy_qf32_mix_hf] = {AS_QF32, AS_QF16}, [V6_vmpy_qf32_qf16] = {AS_QF32, AS_QF16, AS_QF16},
    [V6_get_qfext] = {0, AS_UNKNOWN}, [V6_get_qfext_oracc] = {0, 0, AS_UNKNOWN},
    [V6_set_qfext] = {AS_UNKNOWN}, [V6_vmerge_qf] = {AS_UNKNOWN, AS_UNKNOWN},
};
// clang-format on

unsigned hexagon_operand_kind(const Insn *insn, const Operand *operand) {
    size_t index = operand - insn->operands;
    if (insn_is_generic(insn)) return AS_UNKNOWN;
    return index < COUNT_OF(kinds[0]) && kinds[insn->op][index] ? kinds[insn->op][index] : AS_PLAIN;
}

bool hexagon_has_extended_bits(const Function *function) {
    if (!function->frame.has_vectors || !(function->machine->features & FEATURE_HVX_V79)) return false;
    EACH_FUNCTION_INSN (insn, function)
        if (kinds[insn->op][0] || kinds[insn->op][1]) return true;
    return false;
}

bool hexagon_moves_lanes(const Insn *insn) {
    if (insn->op == OP_COPY)
        return insn_result(insn) >= V0 && insn_result(insn) < Q0 && insn_input(insn, 0) >= V0 &&
               insn_input(insn, 0) < Q0;
    return insn->op == V6_vassign || insn->op == V6_vmux;
}
