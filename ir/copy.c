#include "ir/copy.h"

#define COPY_VECTOR(arena, vector)                                                                                     \
    ((vector).items = arena_copy(arena, (vector).items, (vector).count * sizeof *(vector).items),                      \
     (vector).capacity = (vector).count)

static void copy_map(Arena *arena, Map *map) {
    map->entries = arena_copy(arena, map->entries, map->capacity * sizeof *map->entries);
}

static Block *copy_block(Function *copy, const Block *block) {
    Block *own = NEW(copy->arena, Block);
    *own = (Block){.id = block->id,
                   .odds = block->odds,
                   .record = block->record,
                   .literals = block->literals,
                   .order = copy->blocks.count};
    PUSH(copy->arena, copy->blocks, own);
    return own;
}

/* Constants and addresses lie in no block and never change, so both functions can have them. */
static void copy_registers(Function *copy) {
    COPY_VECTOR(copy->arena, copy->registers);
    EACH_POINTER (info, copy->registers)
        if (copy->is_allocated || (info->def && info->def->op != OP_CONSTANT && info->def->op != OP_ADDRESS))
            info->def = NULL;
    copy_map(copy->arena, &copy->constants);
}

Function *function_copy(const Function *function) {
    Function *copy = arena_copy(function->arena, function, sizeof *function);
    copy->code = copy->old_code = copy->arena;
    copy->blocks = (BlockVector){0};
    memset(&copy->loops, 0, sizeof copy->loops);
    copy->insn_count = 1;
    copy->source = NULL;
    copy->options.prints_rules = false;
    COPY_VECTOR(copy->arena, copy->frame.slots);
    copy_map(copy->arena, &copy->frame.brief_slots);
    copy_registers(copy);
    Block **by_id = NEW_ARRAY(function->scratch, Block *, function->block_count);
    EACH (block, function->blocks) by_id[block->id] = copy_block(copy, block);
    EACH_FUNCTION_INSN (insn, function) {
        Insn *own = insn_clone(copy, insn);
        insn_insert(by_id[insn->block->id], NULL, own);
        EACH_TARGET (target, own) target->block = by_id[target->block->id];
        EACH_VIRTUAL_DEF (def, own) reg_info(copy, def->reg)->def = own;
    }
    return copy;
}
