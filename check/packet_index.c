#include "check/packet_index.h"

#include "machine/target.h"
#include "regalloc/value_record.h"

static void note_writes(Arena *arena, PacketIndex *index, uint32_t first, unsigned count) {
    for (uint32_t location = first; location < first + count; location++) {
        uint64_t *entry = map_at(arena, &index->writers, location + 1);
        if (!*entry) *entry = (uintptr_t)NEW(arena, IndexVector);
        IndexVector *numbers = (IndexVector *)(uintptr_t)*entry;
        PUSH(arena, *numbers, index->starts.count);
    }
}

PacketIndex *index_packets(const Function *function, const Block *block) {
    Arena *arena = function->scratch;
    const RegisterInfo *registers = target_of(function)->registers;
    PacketIndex *index = NEW(arena, PacketIndex);
    EACH_INSN (insn, block) {
        if (!(insn->flags & INSN_JOINS)) PUSH(arena, index->starts, insn);
        if (insn_is(insn, IS_CALL) || insn->op == OP_INVOKE || insn->op == OP_ASSEMBLY_GOTO)
            PUSH(arena, index->exits, index->starts.count);
        if (is_spill_store(insn))
            note_writes(arena, index, spill_location(insn),
                        registers[insn->operands[insn->info->stored].reg].unit_count);
        EACH_DEF (def, insn) note_writes(arena, index, registers[def->reg].first_unit, registers[def->reg].unit_count);
    }
    return index;
}

static uint32_t last_below(const IndexVector *numbers, uint32_t end) {
    uint32_t low = 0, high = numbers ? numbers->count : 0;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (numbers->items[middle] < end) low = middle + 1;
        else high = middle;
    }
    return low ? numbers->items[low - 1] : 0;
}

uint32_t last_writer(const PacketIndex *index, uint32_t location, uint32_t end) {
    uint32_t own = last_below((const IndexVector *)(uintptr_t)map_get(&index->writers, location + 1), end),
             any = last_below(&index->exits, end);
    return MAX(own, any);
}
