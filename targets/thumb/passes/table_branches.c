/* `tbb` and `tbh`, whose tables count halfwords forwards. A case that they cannot reach gets a branch after the table. */
#include "ir/cfg.h"
#include "layout/relax.h"
#include "targets/thumb/thumb.h"

enum { BYTE_REACH = 2 * UINT8_MAX, HALFWORD_REACH = 2 * UINT16_MAX, BRANCH_BYTES = 4 };

static Block *hop_to(Function *function, const Block *from, const Operand *target) {
    Builder builder = builder_at_end(function, block_create(function));
    builder.location = from->last->location;
    build_insn(&builder, OP_JUMP, target, 1);
    builder.block->loop = from->loop;
    return builder.block;
}

static void add_hops(Function *function, Insn *jump, bool for_all, BlockVector *blocks) {
    Map hops = {0};
    EACH_TARGET (target, jump) {
        if (!for_all && target->block->order > jump->block->order) continue;
        uint64_t *hop = map_at(function->scratch, &hops, key_of_pair(target->block->id + 1, target->index));
        if (!*hop) {
            PUSH(function->arena, *blocks, hop_to(function, jump->block, target));
            *hop = blocks->count;
        }
        *target = operand_block(blocks->items[*hop - 1]);
    }
}

/* From the start of the table to the farthest case after it. */
static uint32_t distance_to_cases(const Insn *jump, const Extents *extents, bool *goes_back) {
    uint32_t farthest = 0, table = insn_table_get(&extents->offsets, jump) + BRANCH_BYTES;
    EACH_TARGET (target, jump) {
        if (target->block->order <= jump->block->order) *goes_back = true;
        else farthest = MAX(farthest, extents->blocks[target->block->id].start - table);
    }
    return farthest;
}

bool thumb_settle_tables(Function *function) {
    Extents extents = {0};
    BlockVector originals = function->blocks, blocks = {0};
    bool changed = false;
    EACH (block, originals)
        if (!extents.blocks && has_inline_table(block->last)) extents = measure_code(function);
    if (!extents.blocks) return false;
    EACH (block, originals) {
        PUSH(function->arena, blocks, block);
        if (!has_inline_table(block->last)) continue;
        bool goes_back = false;
        uint32_t distance = distance_to_cases(block->last, &extents, &goes_back);
        if (goes_back || distance > HALFWORD_REACH) add_hops(function, block->last, distance > HALFWORD_REACH, &blocks);
        int64_t *entry_bytes = &block->last->operands[1].value;
        if (distance > BYTE_REACH && *entry_bytes == 1) *entry_bytes = 2, changed = true;
    }
    if (blocks.count == originals.count) return changed;
    function->blocks = blocks;
    cfg_link(function);
    return true;
}
