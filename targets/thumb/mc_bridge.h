/* targets/thumb/mc_bridge.h: Thumb's part of the MC bridge, with the directives that only Arm has. */
#ifndef LINDY_TARGETS_THUMB_MC_BRIDGE_H
#define LINDY_TARGETS_THUMB_MC_BRIDGE_H

#include "emit/mc/mc.h"

#ifdef __cplusplus
extern "C" {
#endif

extern const McBackend mc_thumb_backend;

/* Opcodes of Lindy's own, each with one operand: padding to that many bytes, a word of data, and an instruction's bits. */
#define MC_ARM_ALIGN ".align"
#define MC_ARM_WORD ".word"
#define MC_ARM_BITS ".inst"

/* Arm's unwind directives: .fnstart, .save or .vsave, .pad, .setfp, .cantunwind, .personality with .handlerdata, and .fnend. */
void mc_arm_unwind_begin(McEmitter *emitter);
void mc_arm_unwind_saved(McEmitter *emitter, const char *const *registers, uint32_t count, bool are_floating);
void mc_arm_unwind_gap(McEmitter *emitter, uint32_t bytes);
void mc_arm_unwind_anchor(McEmitter *emitter, const char *reg, uint32_t above_stack_pointer);
void mc_arm_unwind_refuse(McEmitter *emitter);
void mc_arm_unwind_handler(McEmitter *emitter, McSymbol *personality);
void mc_arm_unwind_end(McEmitter *emitter);

/* Arm's build attributes: those that follow from the CPU, and one more by its tag. */
void mc_arm_cpu_attributes(McEmitter *emitter);
void mc_arm_attribute(McEmitter *emitter, unsigned tag, unsigned value);

#ifdef __cplusplus
}
#endif
#endif
