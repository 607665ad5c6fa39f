#include "layout/outline/steps.h"

#include "analysis/clobbers.h"
#include "analysis/unit_liveness.h"
#include "layout/frame_states.h"

static void put_number(Arena *arena, Text *text, uint64_t number) {
    RESERVE(arena, *text, text->count + sizeof number);
    memcpy(text->items + text->count, &number, sizeof number);
    text->count += sizeof number;
}

static void put_name(Arena *arena, Text *text, const char *name) {
    text_append(arena, text, name ? name : "");
    PUSH(arena, *text, '\0');
}

/* Equal texts have one number, from 1. */
static uint32_t number_of(Steps *steps, Text text) {
    uint64_t hash = text.count;
    EACH (byte, text) hash = hash_mix(hash, (uint8_t)byte);
    for (;; hash++) {
        uint64_t *number = map_at(steps->arena, &steps->numbers, hash);
        if (!*number) {
            PUSH(steps->arena, steps->texts,
                 (Text){arena_copy(steps->arena, text.items, text.count), text.count, text.count});
            *number = steps->texts.count;
        }
        const Text *known = &steps->texts.items[*number - 1];
        if (known->count == text.count && !memcmp(known->items, text.items, text.count)) return *number;
    }
}

typedef struct {
    Steps *steps;
    Function *function;
    uint32_t *orders; /* by block */
    Text step, whole;
} Reader;

/* Symbols go by name, since each function has its own numbers for some. */
static void put_symbol(const Function *function, Text *text, SymbolId id) {
    const Symbol *symbol = module_symbol(function->module, id);
    put_name(function->scratch, text, symbol->specifier);
    put_name(function->scratch, text, module_symbol(function->module, symbol->specifier ? symbol->subject : id)->name);
}

/* A label goes with its function's section, and a local symbol with its group. The linker may drop either. */
static bool may_be_dropped(const Function *function, SymbolId id) {
    if (module_symbol(function->module, id)->specifier) id = module_symbol(function->module, id)->subject;
    const Symbol *symbol = module_symbol(function->module, id);
    if (symbol->linkage == LINKAGE_PRIVATE && function->labels.all.count) return true;
    return symbol->group.name && (symbol->linkage == LINKAGE_PRIVATE || symbol->linkage == LINKAGE_INTERNAL);
}

/* Returns whether it names a place that only the function may. */
static bool put_operand(Reader *reader, const McOperand *operand) {
    Arena *scratch = reader->function->scratch;
    bool is_in_block = operand->kind == MC_BLOCK || operand->kind == MC_LITERAL;
    uint32_t index = is_in_block ? reader->orders[operand->index] : operand->kind == MC_SYMBOL ? 0 : operand->index;
    put_number(scratch, &reader->step,
               key_of_pair(index, operand->kind << 8 | operand->modifier << 1 | operand->is_from_after));
    put_number(scratch, &reader->step, operand->value);
    put_name(scratch, &reader->step, operand->name), put_name(scratch, &reader->step, operand->specifier);
    if (operand->kind == MC_SYMBOL) put_symbol(reader->function, &reader->step, operand->index);
    return is_in_block || operand->kind == MC_TABLE ||
           (operand->kind == MC_SYMBOL && may_be_dropped(reader->function, operand->index));
}

static void encode(const Function *function, const Insn *insn, Encoding *encoding) {
    encoding_clear(encoding);
    target_of(function)->output.encode(function, insn, encoding);
}

static bool put_code(Reader *reader, const Insn *insn) {
    Encoding encoding;
    bool names_place = false;
    encode(reader->function, insn, &encoding);
    put_number(reader->function->scratch, &reader->step, encoding.packet_flags);
    for (const McInsn *code = encoding.insns; code < encoding.insns + encoding.count; code++) {
        put_name(reader->function->scratch, &reader->step, code->opcode);
        for (uint32_t at = 0; at < code->count; at++) names_place |= put_operand(reader, &code->operands[at]);
    }
    EACH_TARGET (target, insn)
        put_number(reader->function->scratch, &reader->step, target->block->order), names_place = true;
    return names_place;
}

/* All that the unwind tables say. */
static void put_frame(const Function *function, Text *text) {
    const Frame *frame = &function->frame;
    put_number(function->scratch, text,
               key_of_pair(frame->anchor, function->exceptions.needs_table || function->exceptions.personality));
    put_number(function->scratch, text, frame->argument_save_size);
    EACH (saved, frame->saved) put_number(function->scratch, text, key_of_pair(saved.reg, saved.depth));
}

uint32_t bytes_of_step(const Function *function, const Insn *first, const Insn *last) {
    const Insn *members[MAX_ENCODED];
    uint32_t count = 0, bytes = 0;
    for (const Insn *insn = first; insn != last->next; insn = insn->next) {
        Encoding encoding;
        encode(function, insn, &encoding);
        bytes += encoding.bytes;
        if (count < COUNT_OF(members)) members[count++] = insn;
    }
    return bytes && target_of(function)->issue.packet_bytes
               ? (uint32_t)target_of(function)->issue.packet_bytes(members, count)
               : bytes;
}

/* Without packets, a guard or a mask comes from an instruction before, and one with no code is done by its neighbour. */
static bool continues_step(const Function *function, const Insn *insn) {
    if (target_of(function)->issue.has_packets || insn_is(insn, IS_TERMINATOR)) return insn->flags & INSN_JOINS;
    return insn_guard(insn) || insn_mask(insn) || (!insn_is_generic(insn) && !bytes_of_step(function, insn, insn));
}

/* A linker may turn a call of an absent weak function into nothing, but not a jump. */
static bool may_become_jump(const Function *function, const Insn *call) {
    const Operand *callee = &call->operands[call->result_count];
    const Symbol *symbol = callee->kind == OPERAND_SYMBOL ? module_symbol(function->module, callee->index) : NULL;
    return call->op == OP_CALL &&
           !(symbol && (symbol->specifier || (symbol->linkage == LINKAGE_WEAK && !symbol->is_defined)));
}

static bool uses_frame(const Target *target, const Insn *insn) {
    Reg link = target->calls.convention->link_register;
    return insn_reads_part_of(target, insn, link) || insn_writes_part_of(target, insn, link) ||
           insn_writes_part_of(target, insn, target->stack_pointer);
}

static unsigned traits_of(const Function *function, const Insn *insn) {
    bool calls = insn_is(insn, IS_CALL), is_framing = uses_frame(target_of(function), insn);
    unsigned traits = calls || is_framing ? STEP_USES_FRAME : 0;
    if (calls && !is_framing && may_become_jump(function, insn)) traits |= STEP_MAY_JUMP;
    if (insn->op == OP_CALL && insn->signature->is_unmergeable) traits |= STEP_IS_NOTICED;
    if (insn_is(insn, LEAVES_FUNCTION))
        return traits | (function->frame.is_dynamic || function->frame.align ? STEP_STAYS : STEP_LEAVES);
    return traits |
           (insn_is(insn, IS_TERMINATOR) || (insn_is(insn, HAS_EFFECTS) && !calls && !is_framing) ? STEP_STAYS : 0);
}

static CodeStep read_step(Reader *reader, Insn *first, FrameState *frame) {
    Function *function = reader->function;
    CodeStep step = {function, first, first, .frame = *frame};
    while (step.last->next && continues_step(function, step.last->next)) step.last = step.last->next;
    reader->step.count = 0;
    put_number(function->scratch, &reader->step, (uintptr_t)function->machine);
    unsigned framing = 0;
    for (const Insn *insn = first; insn != step.last->next; insn = insn->next) {
        unsigned traits = traits_of(function, insn) | (put_code(reader, insn) ? STEP_STAYS : 0);
        framing += !!(traits & STEP_USES_FRAME), step.traits |= traits;
        frame_step(function, insn, frame);
    }
    if (framing > 1) step.traits &= ~STEP_MAY_JUMP;
    if (step.traits & STEP_LEAVES) put_frame(function, &reader->step);
    put_number(function->scratch, &reader->step, step.traits);
    step.code = number_of(reader->steps, reader->step);
    step.bytes = bytes_of_step(function, first, step.last);
    return step;
}

/* No call is added to a hardware loop, whose counter is live in it. */
static void mark_starts(const Function *function, CodeStep *first, CodeStep *end, UnitSet live) {
    const Target *target = target_of(function);
    Reg link = target->calls.convention->link_register;
    UnitSet endangered = veneer_units(function);
    for (unsigned level = 0; level < function->machine->loop_levels; level++)
        if (target->loops.counters[level] != link) units_add(&endangered, target, target->loops.counters[level]);
    for (CodeStep *step = end; step-- > first;) {
        for (const Insn *insn = step->last; insn != step->first->previous; insn = insn->previous)
            units_step_back(&live, target, insn);
        if (!units_meet(&live, &endangered)) step->traits |= STEP_MAY_START;
        if (step->frame.saved & saved_among(function, link) && !units_touch(&live, target, link))
            step->traits |= STEP_MAY_LINK;
    }
}

static void read_block(Reader *reader, const Block *block, FrameState frame, const UnitSet *live_in) {
    Steps *steps = reader->steps;
    const Function *function = reader->function;
    uint32_t start = steps->all.count;
    for (Insn *insn = block->first; insn; insn = LAST(steps->all).last->next) {
        PUSH(steps->arena, steps->all, read_step(reader, insn, &frame));
        put_number(function->scratch, &reader->whole, LAST(steps->all).code);
    }
    put_number(function->scratch, &reader->whole, key_of_pair(block->literals.count, 0));
    EACH (literal, block->literals) {
        put_number(function->scratch, &reader->whole, literal.value);
        put_symbol(function, &reader->whole, literal.kind == OPERAND_IMMEDIATE ? 0 : literal.index);
    }
    UnitSet live = units_live_out(live_in, block);
    mark_starts(function, steps->all.items + start, steps->all.items + steps->all.count, live);
}

uint32_t add_steps(Steps *steps, Function *function) {
    Reader reader = {steps, function, .orders = NEW_ARRAY(function->scratch, uint32_t, function->block_count)};
    EACH (block, function->blocks) reader.orders[block->id] = block_at;
    const FrameState *frames = find_frame_states(function);
    const UnitSet *live_in = find_live_units(function);
    EACH (block, function->blocks) read_block(&reader, block, frames[block->id], live_in);
    put_frame(function, &reader.whole);
    return number_of(steps, reader.whole);
}
