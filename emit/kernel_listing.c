/* Lists the final instructions of an explained loop in its record. */
#include "emit/passes.h"
#include "machine/target.h"

/* Slots are given from the top, to the most choosy instruction first, as the assembler does. */
static uint32_t slot_of(const Function *function, const Insn *insn) {
    const Insn *first = insn;
    while (first->previous && first->previous->kernel_cycle == insn->kernel_cycle) first = first->previous;
    unsigned taken = 0;
    for (int choices = 1; choices <= core_of(function)->issue_slots; choices++)
        for (const Insn *member = first; member && member->kernel_cycle == insn->kernel_cycle; member = member->next) {
            unsigned slots = target_of(function)
                                 ->issue
                                 .usage(function, member,
                                        member->info->stored != NO_OPERAND &&
                                            member->operands[member->info->stored].flags & OPERAND_NEW)
                                 .slots;
            if (__builtin_popcount(slots) != choices) continue;
            unsigned slot = bit_length(slots & ~taken ? slots & ~taken : slots) - 1;
            if (member == insn) return slot;
            taken |= 1u << slot;
        }
    return 0;
}

/* A core's first pipe is its floating one. */
static uint32_t kind_of(const Function *function, const Insn *insn) {
    unsigned pipe = target_of(function)->issue.usage(function, insn, false).pipe;
    return insn_accesses_memory(insn) ? 1 : !pipe ? 0 : pipe == 1 ? 2 : 3;
}

/* One slot is shown as several kinds of work. */
void list_in_kernel(McEmitter *emitter, const Function *function, const Insn *insn, const McInsn *first,
                    const McInsn *end) {
    static const char *const slots[] = {"slot 0", "slot 1", "slot 2", "slot 3"};
    static const char *const kinds[] = {"integer", "load and store", "floating point", "vector integer"};
    Arena *arena = function->module->arena;
    LoopRecord *record = insn->block->record;
    uint32_t slot_count = bit_length(all_slots(core_of(function)));
    while (record->unit_names.count < (slot_count > 1 ? slot_count : COUNT_OF(kinds) - !function->machine->vectors))
        PUSH(arena, record->unit_names, (slot_count > 1 ? slots : kinds)[record->unit_names.count]);
    KernelEntry entry = {insn_is_assembly(insn) ? "(inline assembly)" : "",
                         insn->location ? *insn->location : (SourceLocation){0}, insn->kernel_cycle - 1u, 0,
                         insn->stage};
    entry.unit = slot_count > 1 ? slot_of(function, insn) : kind_of(function, insn);
    for (const McInsn *encoded = first; encoded < end; encoded++)
        entry.text = arena_format(arena, "%s%s%s", entry.text, *entry.text ? "; " : "",
                                  mc_instruction_text(emitter, function->machine->subtarget, encoded));
    if (!*entry.text) return;
    PUSH(arena, record->kernel, entry);
    if (!insn->chain_link || insn->chain_link > record->chain.count) return;
    ChainLink *link = &record->chain.items[insn->chain_link - 1];
    link->text = arena_format(arena, "%s%s", entry.text, link->access);
}
