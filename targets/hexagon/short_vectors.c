/* HVX in 64-byte mode. The rules, the meanings and the passes serve both lengths; the tables that give sizes are halved. */
#include "targets/hexagon/hexagon.h"

#include <pthread.h>

enum { OPCODE_COUNT = HEXAGON_OPCODE_END - OP_FIRST_TARGET };

static struct {
    Target target;
    VectorUnit unit;
    Convention convention;
    RegisterClass classes[HEXAGON_CLASS_COUNT];
    OpcodeInfo opcodes[OPCODE_COUNT];
    OperandInfo operands[OPCODE_COUNT][MAX_LISTED_OPERANDS];
} shorter;

static void halve_offsets(OpcodeInfo *access, OperandInfo *operands) {
    access->operands = memcpy(operands, access->operands, access->operand_count * sizeof *operands);
    for (uint32_t at = 0; at < access->operand_count; at++) {
        ImmediateRange *range = &operands[at].range;
        if (range->shift) range->minimum /= 2, range->maximum /= 2, range->shift--;
    }
}

static void derive(void) {
    shorter.unit = hexagon_vector_unit;
    shorter.unit.bits /= 2, shorter.unit.slot_align /= 2;
    shorter.convention = hexagon_convention;
    shorter.convention.single_bytes /= 2;
    memcpy(shorter.classes, hexagon_classes, sizeof shorter.classes);
    for (unsigned at = CLASS_VECTOR; at <= CLASS_MASK; at++) shorter.classes[at].spill_bytes /= 2;
    memcpy(shorter.opcodes, hexagon_opcodes, sizeof shorter.opcodes);
    for (unsigned at = 0; at < OPCODE_COUNT; at++)
        if (shorter.opcodes[at].traits & TRAIT_VECTOR_ACCESS) halve_offsets(&shorter.opcodes[at], shorter.operands[at]);
    shorter.target = hexagon_target;
    shorter.target.vector_unit = &shorter.unit;
    shorter.target.calls.convention = &shorter.convention;
    shorter.target.classes = shorter.classes;
    shorter.target.opcodes = shorter.opcodes;
}

const Target *hexagon_short_target(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, derive);
    return &shorter.target;
}
