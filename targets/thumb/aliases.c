/* The MVE intrinsics that are a generic opcode, or another intrinsic under a predicate; and the scalar
 * intrinsics that MVE can do in lanes. */
#include "targets/thumb/thumb.h"

// clang-format off
#define MVE(name) "llvm.arm.mve." name
#define OPCODES(name, arguments, signed_, unsigned_, floating) {MVE(name), arguments, NULL, OP_##signed_, OP_##unsigned_, OP_##floating}
#define OPCODE(name, arguments, op) OPCODES(name, arguments, op, op, op)
#define SIGNED(name, arguments, op) OPCODES(name, arguments, S##op, U##op, S##op)
#define RENAMED(name, arguments, plain) {MVE(name ".predicated"), arguments, MVE(plain), 0, 0, 0}
#define PREDICATED(name, arguments) RENAMED(name, arguments, name)
#define ROUNDING(letter, op) OPCODE("vrint" letter, "a", op), OPCODE("vrint" letter ".predicated", "api", op)
#define EXTREMES(name, arguments) PREDICATED("min" name, arguments), PREDICATED("max" name, arguments)

const IntrinsicAlias thumb_aliases[] = {
    OPCODE("vctp8", "0a", LANE_MASK), OPCODE("vctp16", "0a", LANE_MASK), OPCODE("vctp32", "0a", LANE_MASK),
    OPCODE("vctp64", "0a", LANE_MASK), OPCODE("pred.i2v", "a", BITS_MASK), OPCODE("pred.v2i", "a", MASK_BITS),
    OPCODE("vreinterpretq", "a", BITCAST),

    OPCODE("vadd", "aa", FADD), OPCODE("vsub", "aa", FSUB), OPCODE("vmul", "aa", FMUL), OPCODE("fma", "aaa", FMA),
    OPCODE("vminnm", "aa", FMIN), OPCODE("vmaxnm", "aa", FMAX), OPCODE("fma.predicated", "aakp", FMA),
    ROUNDING("z", FTRUNC), ROUNDING("m", FFLOOR), ROUNDING("p", FCEIL), ROUNDING("a", FROUND), ROUNDING("x", FRINT),
    ROUNDING("n", FROUNDEVEN),
    OPCODES("add.predicated", "aapi", ADD, ADD, FADD), OPCODES("sub.predicated", "aapi", SUB, SUB, FSUB),
    OPCODES("mul.predicated", "aapi", MUL, MUL, FMUL), OPCODES("abs.predicated", "api", ABS, ABS, FABS),
    OPCODES("min.predicated", "aaupi", SMIN, UMIN, FMIN), OPCODES("max.predicated", "aaupi", SMAX, UMAX, FMAX),
    OPCODE("and.predicated", "aapi", AND), OPCODE("orr.predicated", "aapi", OR), OPCODE("eor.predicated", "aapi", XOR),
    OPCODE("clz.predicated", "api", CLZ), OPCODE("vqdmulh", "aa", DOUBLED_HIGH),
    SIGNED("vhadd", "aau", AVERAGE), SIGNED("hadd.predicated", "aaupi", AVERAGE),
    SIGNED("vrhadd", "aau", AVERAGE_UP), SIGNED("rhadd.predicated", "aaupi", AVERAGE_UP),
    SIGNED("vmulh", "aau", MUL_HIGH), SIGNED("mulh.predicated", "aaupi", MUL_HIGH),
    SIGNED("addv", "0au", SUM), SIGNED("addv.predicated", "0aum", SUM),
    SIGNED("addlv", "0au", SUM), SIGNED("addlv.predicated", "0aum", SUM),
    OPCODE("vldr.gather.offset", "aaccc", GATHER), OPCODE("vldr.gather.offset.predicated", "aacccm", GATHER),
    OPCODE("vstr.scatter.offset", "aafcc", SCATTER), OPCODE("vstr.scatter.offset.predicated", "aafccm", SCATTER),

    RENAMED("abd", "aaapi", "vabd"), RENAMED("hsub", "aaapi", "vhsub"), RENAMED("rmulh", "aaapi", "vrmulh"),
    RENAMED("qadd", "aaapi", "vqadd"), RENAMED("qsub", "aaapi", "vqsub"), RENAMED("qdmulh", "aapi", "vqdmulh"),
    RENAMED("qrdmulh", "aapi", "vqrdmulh"), RENAMED("mull.int", "aaaapi", "vmull"),
    RENAMED("mull.poly", "aaapi", "vmull.poly"), RENAMED("cls", "api", "vcls"), PREDICATED("vqdmull", "aaapi"),
    PREDICATED("bic", "aapi"), PREDICATED("orn", "aapi"), PREDICATED("mvn", "api"), PREDICATED("neg", "api"),
    PREDICATED("qabs", "api"), PREDICATED("qneg", "api"), PREDICATED("vrev", "aapi"), PREDICATED("vbrsr", "iaap"),
    PREDICATED("vmina", "kap"), PREDICATED("vmaxa", "kap"), PREDICATED("vminnma", "kap"), PREDICATED("vmaxnma", "kap"),
    PREDICATED("vmla.n", "kaap"), PREDICATED("vmlas.n", "kaap"), PREDICATED("vqdmlah", "kaap"),
    PREDICATED("vqrdmlah", "kaap"), PREDICATED("vqdmlash", "kaap"), PREDICATED("vqrdmlash", "kaap"),
    PREDICATED("vqdmlad", "kaaaaap"), PREDICATED("vadc", "iaaam"), PREDICATED("vsbc", "iaaam"),
    PREDICATED("vcaddq", "aaiaap"), PREDICATED("vcmulq", "aiaap"), PREDICATED("vcmlaq", "akaap"),

    PREDICATED("shl.imm", "aapi"), PREDICATED("shr.imm", "aaapi"), PREDICATED("vqshl.imm", "aaapi"),
    PREDICATED("vrshr.imm", "aaapi"), PREDICATED("vqshlu.imm", "aapi"), PREDICATED("vshll.imm", "aaaapi"),
    PREDICATED("vsli", "kaap"), PREDICATED("vsri", "kaap"), PREDICATED("vshrn", "kaaaaaaap"),
    PREDICATED("vshl.scalar", "kaaaap"), PREDICATED("vshl.vector", "aaaaapi"), PREDICATED("vshlc", "aaam"),
    PREDICATED("vmovl", "aaapi"), PREDICATED("vmovn", "kaap"), PREDICATED("vqmovn", "kaaaap"),

    PREDICATED("vcvt.narrow", "kaap"), PREDICATED("vcvt.widen", "iaap"), PREDICATED("vcvt.fix", "aiaap"),
    PREDICATED("vcvt.fp.int", "aapi"), PREDICATED("vcvta", "aiap"), PREDICATED("vcvtn", "aiap"),
    PREDICATED("vcvtp", "aiap"), PREDICATED("vcvtm", "aiap"),
    PREDICATED("vidup", "iaap"), PREDICATED("vddup", "iaap"), PREDICATED("viwdup", "iaaap"), PREDICATED("vdwdup", "iaaap"),

    EXTREMES("v", "aaam"), EXTREMES("av", "aam"), EXTREMES("nmv", "aam"), EXTREMES("nmav", "aam"),
    PREDICATED("vabav", "aaaam"), PREDICATED("vmldava", "aaaaaam"), PREDICATED("vmlldava", "aaaaaaam"),
    PREDICATED("vrmlldavha", "aaaaaaam"),
    PREDICATED("vldr.gather.base", "aam"), PREDICATED("vldr.gather.base.wb", "aam"),
    PREDICATED("vstr.scatter.base", "aaam"), PREDICATED("vstr.scatter.base.wb", "aaam"),
    {.name = NULL},
};

#define PARTS(name, op) {"llvm.arm." name "8", OP_##op, 8}, {"llvm.arm." name "16", OP_##op, 16}
const LaneIntrinsic thumb_lane_intrinsics[] = {
    {"llvm.arm.ssat", OP_SATURATE_SIGNED, 32}, {"llvm.arm.usat", OP_SATURATE_NATURAL, 32},
    {"llvm.arm.qadd", OP_SADD_SAT, 32}, {"llvm.arm.qsub", OP_SSUB_SAT, 32},
    PARTS("qadd", SADD_SAT), PARTS("qsub", SSUB_SAT), PARTS("uqadd", UADD_SAT), PARTS("uqsub", USUB_SAT),
    {.name = NULL},
};
// clang-format on
