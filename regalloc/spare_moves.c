/* Allocation places each move by itself. This follows what the registers and spill slots hold from block to block, so that a
 * move of what is there already can go, a reload can be a copy, and what reads a copy can read the original, which often
 * leaves the copy dead. */
#include "analysis/clobbers.h"
#include "analysis/unit_liveness.h"
#include "regalloc/passes.h"
#include "regalloc/value_record.h"

enum { WORDS = 32, SLOTS = 8, SMALL_CONSTANT = 63 };

/* Two hold the same if their numbers are equal. Of those, the one that was written first has the least `since`. */
typedef struct {
    uint32_t number, since;
} Content;

typedef struct {
    uint32_t slot, number;
    int64_t offset;
} Spill;

/* Only core registers are followed, which are a target's first units. */
typedef struct {
    Content words[WORDS];
    Spill spills[SLOTS];
} Contents;

typedef struct {
    Function *function;
    const Target *target;
    UnitSet clobbers;
    Contents now, **leaving; /* the second by block */
    Reg word_at[WORDS];      /* by unit: the register, if it is one that is allocated */
    uint32_t clock, next_spill;
    Map constants; /* the instruction that made one, by its number */
    bool changed;
} Follower;

static bool is_word(const Follower *follower, const Operand *operand) {
    const RegisterInfo *info = &follower->target->registers[operand->kind == OPERAND_REG ? operand->reg : 0];
    return operand->kind == OPERAND_REG && info->first_unit < WORDS &&
           follower->word_at[info->first_unit] == operand->reg;
}

static Content *content_of(Follower *follower, Reg word) {
    return &follower->now.words[follower->target->registers[word].first_unit];
}

/* A constant goes by the value checker's number for it, and all else by numbers above those. */
static void put(Follower *follower, unsigned unit, uint32_t number) {
    follower->clock++;
    if (unit < WORDS) follower->now.words[unit] = (Content){number ? number : follower->clock, follower->clock};
}

static bool is_favoured(const Follower *follower, Reg reg) {
    const FavouredRegisters *favours = &follower->target->favours;
    bool is_short = favours->short_units >> follower->target->registers[reg].first_unit & 1;
    return favours->registers >> reg & 1 || (is_short && follower->function->optimise_size);
}

/* The favoured register, or else any, that has held this for longest; or 0. */
static Reg best_holder(Follower *follower, uint32_t number) {
    Reg best = 0;
    for (unsigned unit = 0; unit < WORDS; unit++) {
        Reg reg = follower->word_at[unit];
        if (follower->now.words[unit].number != number || !reg) continue;
        int lead = best ? is_favoured(follower, reg) - is_favoured(follower, best) : 1;
        if (lead > 0 || (!lead && content_of(follower, reg)->since < content_of(follower, best)->since)) best = reg;
    }
    return best;
}

/* Others have rules about their registers, or have been timed with them. */
static bool takes_any_word(const Follower *follower, const Insn *insn) {
    if (insn_is_generic(insn)) return insn->op == OP_COPY || insn->op == OP_PAIR;
    EACH_REGISTER (operand, insn)
        if (follower->target->classes[follower->target->registers[operand->reg].register_class].spill_bytes >
            sizeof(uint64_t))
            return false;
    return !insn_is(insn, HAS_EFFECTS | WRITES_EARLY | POST_INCREMENTS) && !insn->info->lane_span;
}

/* An input that the result overwrites may make the instruction shorter. */
static void read_originals(Follower *follower, Insn *insn) {
    if (insn->block->kernel.stages || !takes_any_word(follower, insn)) return;
    EACH_USE (use, insn) {
        if (!is_word(follower, use) || !use->stamp || use->tied || use->flags || operand_barred(insn, use) ||
            (insn->op != OP_COPY && follower->target->favours.registers &&
             insn_writes_part_of(follower->target, insn, use->reg)))
            continue;
        Reg best = best_holder(follower, content_of(follower, use->reg)->number);
        follower->changed |= best != use->reg;
        use->reg = best;
    }
}

static bool makes_constant(const Follower *follower, const Insn *insn) {
    return is_plain_constant(insn) && is_word(follower, insn->operands) && insn->operands[0].stamp;
}

static bool is_small_constant(const Insn *insn) {
    return insn->count == 2 && insn->operands[1].kind == OPERAND_IMMEDIATE &&
           (uint64_t)insn->operands[1].value <= SMALL_CONSTANT;
}

static Spill *find_spill(Follower *follower, const Insn *access) {
    for (Spill *spill = follower->now.spills; spill < follower->now.spills + SLOTS; spill++)
        if (spill->number && spill->slot == access->operands[access->info->base].index &&
            spill->offset == access->operands[access->info->offset].value)
            return spill;
    return NULL;
}

static void note_spill(Follower *follower, const Insn *access, uint32_t number) {
    Spill noted = {access->operands[access->info->base].index, number, access->operands[access->info->offset].value};
    if (insn_is(access, WRITES_MEMORY))
        for (Spill *spill = follower->now.spills; spill < follower->now.spills + SLOTS; spill++)
            if (spill->slot == noted.slot) spill->number = 0;
    follower->now.spills[follower->next_spill++ % SLOTS] = noted;
}

/* The number of what an instruction moves into a word, or 0. */
static uint32_t moved_number(Follower *follower, const Insn *insn) {
    if (insn->result_count != 1 || !is_word(follower, insn->operands)) return 0;
    if (insn->op == OP_COPY)
        return insn->count == 2 && is_word(follower, &insn->operands[1])
                   ? content_of(follower, insn_input(insn, 0))->number
                   : 0;
    if (makes_constant(follower, insn)) return value_in(follower->function, insn->operands, 0);
    const Spill *spill = insn->flags & INSN_SPILLS ? find_spill(follower, insn) : NULL;
    return spill ? spill->number : 0;
}

static void replace(Follower *follower, Insn *insn, Insn *replacement) {
    replacement->location = insn->location;
    insn_insert(insn->block, insn, replacement);
    insn_remove(insn);
    follower->changed = true;
}

/* A small constant is made again as cheaply as it is copied, and the block that made it may then need it no more. */
static void cheapen_move(Follower *follower, Insn *insn, uint32_t number) {
    const Insn *constant = (const Insn *)(uintptr_t)map_get(&follower->constants, number);
    Reg holder = insn->flags & INSN_SPILLS ? best_holder(follower, number) : 0;
    if (content_of(follower, insn_result(insn))->number == number) {
        insn_remove(insn);
        follower->changed = true;
    } else if (makes_constant(follower, insn)) {
        *map_at(follower->function->scratch, &follower->constants, number) = (uintptr_t)insn;
    } else if (constant && is_small_constant(constant) &&
               is_favoured(follower, insn_result(insn)) >= is_favoured(follower, insn_result(constant))) {
        Insn *again = insn_clone(follower->function, constant);
        again->operands[0].reg = insn_result(insn);
        replace(follower, insn, again);
    } else if (holder) {
        replace(
            follower, insn,
            insn_create(follower->function, OP_COPY, OPERANDS(operand_def(insn_result(insn)), operand_use(holder))));
    }
}

static void follow(Follower *follower, Insn *insn) {
    read_originals(follower, insn);
    uint32_t number = moved_number(follower, insn);
    bool is_news = !number || content_of(follower, insn_result(insn))->number != number;
    if (number && !insn->block->kernel.stages) cheapen_move(follower, insn, number);
    UnitSet clobbers = call_clobbers(insn, follower->clobbers);
    for (unsigned unit = 0; insn_is(insn, IS_CALL) && unit < WORDS; unit++)
        if (units_have(&clobbers, unit)) put(follower, unit, 0);
    EACH_DEF (def, insn)
        EACH_UNIT (unit, follower->target, def->reg)
            if (is_news) put(follower, unit, number);
    if (!(insn->flags & INSN_SPILLS)) return;
    const Operand *moved = &insn->operands[insn->result_count ? 0 : insn->info->stored];
    if (!number) note_spill(follower, insn, is_word(follower, moved) ? content_of(follower, moved->reg)->number : 0);
}

/* What all the ways in agree on. A way back is not known yet. */
static void enter(Follower *follower, const Block *block) {
    bool is_known = block->predecessors.count;
    EACH (from, block->predecessors) is_known &= follower->leaving[from->id] != NULL;
    follower->now = is_known ? *follower->leaving[block->predecessors.items[0]->id] : (Contents){0};
    for (unsigned unit = 0; !is_known && unit < WORDS; unit++) put(follower, unit, 0);
    for (uint32_t at = 1; is_known && at < block->predecessors.count; at++) {
        const Contents *other = follower->leaving[block->predecessors.items[at]->id];
        for (unsigned unit = 0; unit < WORDS; unit++)
            if (other->words[unit].number != follower->now.words[unit].number) put(follower, unit, 0);
        for (unsigned slot = 0; slot < SLOTS; slot++)
            if (memcmp(&other->spills[slot], &follower->now.spills[slot], sizeof(Spill)) != 0)
                follower->now.spills[slot].number = 0;
    }
}

/* Past a phi, the value checker knows a constant by the phi's name, which making it again would not give it. */
static void forget_renamed_constants(Follower *follower, uint32_t edge) {
    const EdgeNote *note = &follower->function->values->edges.items[edge];
    if (note->first) forget_renamed_constants(follower, note->first), forget_renamed_constants(follower, note->second);
    EACH (name, note->renamed) {
        uint32_t number = map_get(&note->renames, name);
        if (!map_get(&follower->constants, number)) continue;
        follower->clock++;
        for (Content *word = follower->now.words; word < follower->now.words + WORDS; word++)
            if (word->number == number) word->number = follower->clock;
        for (Spill *spill = follower->now.spills; spill < follower->now.spills + SLOTS; spill++)
            if (spill->number == number) spill->number = follower->clock;
    }
}

static void remove_dead_moves(const Follower *follower) {
    const UnitSet *live_in = find_live_units(follower->function);
    EACH (block, follower->function->blocks) {
        UnitSet live = units_live_out(live_in, block);
        EACH_INSN_REVERSED (insn, block) {
            bool is_move =
                insn->op == OP_COPY || is_plain_constant(insn) || (insn->flags & INSN_SPILLS && insn->result_count);
            if (is_move && is_word(follower, insn->operands) &&
                !units_touch(&live, follower->target, insn_result(insn)))
                insn_remove(insn);
            else units_step_back(&live, follower->target, insn);
        }
    }
}

/* Assembly may know registers by name, and a second return from a call finds them changed. */
void spare_moves(Function *function) {
    const Target *target = target_of(function);
    if (function->frame.is_reentered) return;
    EACH_FUNCTION_INSN (insn, function)
        if (insn_is_assembly(insn)) return;
    Follower follower = {function, target, target_call_clobbers(target),
                         .leaving = NEW_ARRAY(function->scratch, Contents *, function->block_count),
                         .clock = function->values->words.count};
    for (const uint8_t *reg = target->classes[target->word_class].registers; *reg; reg++)
        if (!register_is_withheld(function, *reg)) follower.word_at[target->registers[*reg].first_unit] = *reg;
    EACH (block, function->blocks) {
        enter(&follower, block);
        EACH_INSN (insn, block) follow(&follower, insn);
        EACH_TERMINATOR (terminator, block)
            EACH_TARGET (target, terminator) forget_renamed_constants(&follower, target->index);
        if (block->successors.count)
            follower.leaving[block->id] = arena_copy(function->scratch, &follower.now, sizeof follower.now);
    }
    if (follower.changed) remove_dead_moves(&follower);
}
