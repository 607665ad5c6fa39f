#include "inspect/instruction.h"

#include "support/words.h"

uint32_t add_listed_effect(Arena *arena, const EffectRow *rows, const Operation *operation, Instruction *out) {
    while (rows->opcodes && word_index(rows->opcodes, operation->opcode) < 0) rows++;
    if (!rows->opcodes) return 0;
    Effect effect = {.kind = rows->kind,
                     .to = operation->operands[0].value,
                     .from = NO_REGISTER,
                     .other = NO_REGISTER,
                     .is_conditional = operation->is_guarded};
    for (uint32_t at = 1; at < operation->operand_count; at++) {
        uint32_t value = operation->operands[at].value;
        if (!operation->operands[at].is_register)
            effect.value = (int32_t)((rows->inverts ? ~value : value) * (uint32_t)rows->scale);
        else *(effect.from == NO_REGISTER ? &effect.from : &effect.other) = value;
    }
    PUSH(arena, out->effects, effect);
    return effect.kind == EFFECT_STORE ? 0 : 1u << effect.to;
}

void add_sum(Arena *arena, const Operation *operation, unsigned to, unsigned from, int32_t value, Instruction *out) {
    PUSH(arena, out->effects,
         (Effect){.kind = from == NO_REGISTER ? EFFECT_SET : EFFECT_ADD,
                  .to = to,
                  .from = from,
                  .other = NO_REGISTER,
                  .is_conditional = operation->is_guarded,
                  .value = value});
}

void add_other_effects(Arena *arena, const Operation *operation, uint32_t described, Instruction *out) {
    for (unsigned reg = 0; reg < TARGET_REGISTER; reg++)
        if ((operation->written & ~described) >> reg & 1)
            PUSH(arena, out->effects,
                 (Effect){.to = reg,
                          .from = NO_REGISTER,
                          .other = NO_REGISTER,
                          .is_conditional = operation->is_guarded,
                          .inputs = operation->read});
}
