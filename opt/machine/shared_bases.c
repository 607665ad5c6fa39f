/* Reaches addresses that lie a known distance apart from one register, as GCC's section anchors do. */
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/passes.h"

/* A base lies at such a multiple, so that scaled offsets reach aligned neighbours. */
enum { BASE_GRANULE = 8, LEAST_SHARERS_FOR_SIZE = 2 };

/* An instruction that makes an address, or accesses one with no register. */
typedef struct {
    Insn *insn;
    const Operand *symbol;
    uint64_t region;
    int64_t position;
    uint32_t number;
} Mention;
typedef VECTOR(Mention) MentionVector;

typedef struct {
    Function *function;
    const Target *target;
    InsnVector *readers; /* by register, for those that hold an address */
} Sharer;

static int by_position(const void *first, const void *second) {
    const Mention *one = first, *other = second;
    if (one->region != other->region) return COMPARE(one->region, other->region);
    return one->position != other->position ? COMPARE(one->position, other->position)
                                            : COMPARE(one->number, other->number);
}

static Opcode based_form(const Target *target, const Insn *insn) {
    if (insn->op == target->addressing.load_address) return target->addressing.add_immediate;
    return target->addressing.based_form ? target->addressing.based_form(insn->op) : 0;
}

static MentionVector find_mentions(Sharer *sharer) {
    Function *function = sharer->function;
    MentionVector mentions = {0};
    EACH_FUNCTION_INSN (insn, function) {
        EACH_VIRTUAL_USE (use, insn)
            if (reg_def(function, use->reg)->op == sharer->target->addressing.load_address)
                PUSH(function->scratch, sharer->readers[use->reg], insn);
        if (!based_form(sharer->target, insn) || insn_guard(insn) || insn_names_physical(insn) ||
            insn->flags & INSN_ANCHORED)
            continue;
        EACH_WHERE (operand, insn, operand->kind == OPERAND_SYMBOL) {
            const Symbol *symbol = module_symbol(function->module, operand->index);
            if (symbol->specifier) continue;
            uint64_t region = key_of_pair(symbol->cluster, symbol->cluster ? 0 : operand->index);
            PUSH(function->scratch, mentions,
                 (Mention){insn, operand, region, (int64_t)symbol->position + operand->value, mentions.count});
        }
    }
    SORT(mentions, by_position);
    return mentions;
}

/* Whether the reader of an address could add `distance` to its own offset. */
static bool absorbs(const Insn *reader, Reg address, int64_t distance) {
    const OpcodeInfo *info = reader->info;
    if (!insn_is(reader, READS_MEMORY | WRITES_MEMORY | ADDS_IMMEDIATE) || insn_is(reader, POST_INCREMENTS) ||
        insn_is_generic(reader) || info->base == NO_OPERAND || info->offset == NO_OPERAND)
        return false;
    const Operand *base = &reader->operands[info->base], *offset = &reader->operands[info->offset];
    return base->kind == OPERAND_REG && base->reg == address && !base->tied && offset->kind == OPERAND_IMMEDIATE &&
           range_holds(&info->operands[info->offset].range, offset->value + distance);
}

/* In a loop a sum is worse than a constant, which the allocator can make again instead of spilling it. */
static bool takes_based_form(const Sharer *sharer, const Insn *insn, int64_t distance) {
    const OpcodeInfo *info = opcode_info(sharer->function, based_form(sharer->target, insn));
    return range_holds(&info->operands[info->offset].range, distance) &&
           (insn_accesses_memory(insn) || !insn->block->loop || sharer->function->optimise_size);
}

static bool gains(const Sharer *sharer, const Insn *insn, int64_t distance) {
    if (takes_based_form(sharer, insn, distance)) return true;
    if (insn_accesses_memory(insn)) return false;
    EACH (reader, sharer->readers[insn_result(insn)])
        if (!absorbs(reader, insn_result(insn), distance)) return false;
    return true;
}

static void rebase_readers(const Sharer *sharer, Reg address, Reg base, int64_t distance) {
    EACH (reader, sharer->readers[address]) {
        if (!absorbs(reader, address, distance)) continue;
        reader->operands[reader->info->base].reg = base;
        reader->operands[reader->info->offset].value += distance;
    }
}

static void rebase(const Sharer *sharer, const Mention *mention, Reg base, int64_t distance) {
    Insn *insn = mention->insn;
    if (!insn_accesses_memory(insn)) rebase_readers(sharer, insn_result(insn), base, distance);
    if (!takes_based_form(sharer, insn, distance)) return;
    if (!insn_accesses_memory(insn) && !distance) {
        insn_replace(sharer->function, insn, base);
        return;
    }
    Operand operands[MAX_LISTED_OPERANDS], *next = operands;
    EACH_OPERAND (operand, insn) {
        if (operand == mention->symbol) *next++ = operand_use(base);
        *next++ = operand == mention->symbol ? operand_immediate(distance) : *operand;
    }
    insn_rewrite(sharer->function, insn, based_form(sharer->target, insn), operands, next - operands);
}

static Block *common_dominator(Block *one, const Block *other) {
    while (!block_dominates(one, other)) one = one->dominator;
    return one;
}

/* The mentions lie within reach of `start`. */
static void share_one_base(const Sharer *sharer, Mention *first, const Mention *end, int64_t start) {
    Function *function = sharer->function;
    MentionVector sharers = {0};
    const Mention *earliest = NULL;
    Block *home = NULL;
    float frequency = 0;
    for (const Mention *mention = first; mention < end; mention++) {
        if (!gains(sharer, mention->insn, mention->position - start)) continue;
        PUSH(function->scratch, sharers, *mention);
        if (!earliest || mention->number < earliest->number) earliest = mention;
        home = common_dominator(home ? home : mention->insn->block, mention->insn->block);
        frequency += mention->insn->block->frequency;
    }
    if (sharers.count < (function->optimise_size ? LEAST_SHARERS_FOR_SIZE : core_of(function)->least_base_sharers) ||
        (!function->optimise_size && frequency < home->frequency))
        return;
    Operand symbol = *first->symbol;
    symbol.value += start - first->position;
    Reg base = reg_create_in_class(function, sharer->target->word_class);
    Insn *def = target_insn(function, sharer->target->addressing.load_address, OPERANDS(operand_def(base), symbol));
    insn_insert(home, earliest->insn->block == home ? earliest->insn : block_terminator(home), def);
    EACH_POINTER (mention, sharers) rebase(sharer, mention, base, mention->position - start);
}

void share_bases(Function *function) {
    Sharer sharer = {function, target_of(function),
                     NEW_ARRAY(function->scratch, InsnVector, function->registers.count)};
    MentionVector mentions = find_mentions(&sharer);
    if (!mentions.count) return;
    for (Mention *first = mentions.items, *end = first, *last = first + mentions.count; first < last; first = end) {
        int64_t start = first->position & -BASE_GRANULE;
        while (end < last && end->region == first->region &&
               end->position - start <= sharer.target->addressing.base_reach)
            end++;
        share_one_base(&sharer, first, end, start);
    }
    merge_values(function);
}
