/* `ldm` and `stm`, where they are shorter. Like `ldrd`, each stays a run of our instructions, of which only the first has code. */
#include "analysis/unit_liveness.h"
#include "targets/thumb/thumb.h"

enum { MOST_WORDS = 12, LOW_REGISTERS = 0xff };

static unsigned words_of(const Insn *insn) {
    bool is_single = insn->op == t2LDRi12 || insn->op == t2STRi12,
         is_double = insn->op == t2LDRDi8 || insn->op == t2STRDi8;
    return (is_single || is_double) && !insn_guard(insn) && !insn->memory->is_volatile && insn->memory->align >= 4
               ? 1 + is_double
               : 0;
}

static Reg base_of(const Insn *access) { return access->operands[access->info->base].reg; }

uint32_t thumb_listed_registers(const Insn *first, const Insn *end) {
    Reg by_word[MOST_WORDS] = {0};
    uint32_t list = 0, count = 0;
    for (const Insn *insn = first; insn != end; insn = insn->next) {
        unsigned words = words_of(insn);
        if (!words || base_of(insn) != base_of(first) || insn_is(insn, READS_MEMORY) != insn_is(first, READS_MEMORY) ||
            access_offset(insn) % 4 || access_offset(insn) < 0 || access_offset(insn) / 4 + words > MOST_WORDS ||
            (insn->next != end && insn_writes_part_of(&thumb_target, insn, base_of(first))))
            return 0;
        for (unsigned at = 0; at < words; at++, count++) by_word[access_offset(insn) / 4 + at] = insn->operands[at].reg;
    }
    if (count < 2 || count > MOST_WORDS) return 0;
    for (uint32_t at = 0; at < count; at++) {
        if (!by_word[at] || (at && by_word[at] <= by_word[at - 1])) return 0;
        list |= 1u << (by_word[at] - R0);
    }
    return list;
}

bool thumb_list_is_narrow(const Insn *first, uint32_t list, bool steps) {
    uint32_t base = 1u << (base_of(first) - R0);
    return (list | base) <= LOW_REGISTERS && (list & base ? insn_is(first, READS_MEMORY) && !steps : steps);
}

static uint32_t bytes_of_run(const Function *function, const Insn *first, const Insn *end) {
    uint32_t bytes = 0;
    for (const Insn *insn = first; insn != end; insn = insn->next) {
        Encoding encoding;
        encoding_clear(&encoding);
        thumb_encode(function, insn, &encoding);
        bytes += encoding.bytes;
    }
    return bytes;
}

/* Most 16-bit lists step their base, which does no harm if that is not read again. */
static bool form_list(Function *function, Insn *first, Insn *end, const UnitSet *live) {
    uint32_t list = thumb_listed_registers(first, end);
    if (!list || first->flags & INSN_ABSORBED) return false;
    Reg base = base_of(first);
    bool steps = thumb_list_is_narrow(first, list, true) && thumb_free_registers(function) >> base & 1 &&
                 !units_touch(live, &thumb_target, base);
    if ((thumb_list_is_narrow(first, list, steps) ? 2u : 4u) >= bytes_of_run(function, first, end)) return false;
    if (steps) {
        Insn *step = target_insn(
            function, ADD_IMMEDIATE,
            OPERANDS(operand_def(base), operand_use(base), operand_immediate(4 * __builtin_popcount(list))));
        step->location = first->location;
        insn_insert(first->block, end, step);
    }
    for (Insn *insn = first; insn != end; insn = insn->next)
        insn->flags = (insn->flags & ~INSN_LEADS) | (insn == first ? INSN_LISTS : INSN_ABSORBED);
    return true;
}

/* Forms the longest list that ends here, if any. `live` is what is read later. */
static void list_up_to(Function *function, Insn *last, const UnitSet *live) {
    if (last->flags & (INSN_LEADS | INSN_LISTS) || (last->next->flags & INSN_ABSORBED) || !words_of(last)) return;
    Insn *first = last, *end = last->next;
    for (unsigned count = 1; count < MOST_WORDS && first->previous && words_of(first->previous); count++)
        first = first->previous;
    while (first != end && !form_list(function, first, end, live)) first = first->next;
}

void thumb_list_accesses(Function *function) {
    if (!function->optimise_size) return;
    const UnitSet *live_in = find_live_units(function);
    EACH (block, function->blocks) {
        UnitSet live = units_live_out(live_in, block);
        for (Insn *insn = block->last; insn; insn = insn->previous) {
            if (insn->next) list_up_to(function, insn, &live);
            units_step_back(&live, &thumb_target, insn);
        }
    }
}
