/* For the validator: reads the encoder's output back, as the processor would. So what is run has the 16-bit forms and
 * their flags, takes its conditions from IT and VPT blocks, and falls into whatever lies next. */
#include "ir/builder.h"
#include "targets/thumb/thumb.h"

enum { IF_ZERO = 16, IF_NOT_ZERO, FLOAT_OFFSET_SUBTRACTS = 1 << 8, MOST_LANES = 16 };
/* The program counter, as an add reads it, lies this far past the address that MC_AFTER stands for. */
enum { PAST_AFTER = 2 };

/* What is left of an IT or a VPT block: MC's pattern, moved up as the block goes on. */
typedef struct {
    unsigned pattern;
    bool is_else;
} Rest;

typedef struct {
    Function *function;
    Builder builder;
    Block **blocks;                 /* by number */
    Block *within[MAX_ENCODED + 1]; /* where each part of an encoding starts, if it jumps within itself */
    uint32_t parts;
    const Insn *whole;
    Map opcodes; /* by the address of MC's name */
    Rest it, vpt;
    unsigned it_condition;
} Decoder;

static Reg register_named(const char *name) {
    Reg reg = 0;
    while (thumb_registers[reg].name != name) reg++;
    return reg;
}

static Operand decoded(const Decoder *decoder, McOperand operand) {
    Operand result = {.kind = operand.kind == MC_SYMBOL ? OPERAND_SYMBOL : OPERAND_TABLE,
                      .index = operand.index,
                      .value = operand.value};
    result.part = operand.modifier == MC_LOWER_HALF   ? PART_LOW
                  : operand.modifier == MC_UPPER_HALF ? PART_HIGH
                                                      : PART_WHOLE;
    switch (operand.kind) {
    case MC_REGISTER: return operand_use(register_named(operand.name));
    case MC_IMMEDIATE: return operand_immediate(operand.value);
    case MC_BLOCK: return operand_block(decoder->blocks[operand.index]);
    case MC_AFTER: return operand_block(decoder->within[decoder->parts]);
    case MC_WITHIN: return operand_block(decoder->within[operand.index]);
    case MC_LITERAL: return decoder->blocks[operand.index]->literals.items[operand.value / 4];
    default: return result;
    }
}

static Insn *add_target(Decoder *decoder, Opcode op, const Operand *operands, uint32_t count) {
    Insn *insn = target_insn(decoder->function, op, operands, count);
    if (insn_accesses_memory(decoder->whole)) insn->memory = decoder->whole->memory;
    insn->flags = decoder->whole->flags & (INSN_ANCHORED | INSN_TAIL_MASKED);
    if (decoder->function->is_final)
        insn->flags = (insn->flags & INSN_ANCHORED) | (insn->info->lane_span ? INSN_TAIL_MASKED : 0);
    insn_insert(decoder->builder.block, NULL, insn);
    return insn;
}

/* ---- IT and VPT blocks ---- */

/* Returns whether the next instruction is of the other kind. */
static bool advance(Rest *rest) {
    bool was_else = rest->is_else;
    rest->is_else = rest->pattern & 8 && rest->pattern & 7;
    rest->pattern = rest->pattern << 1 & 15;
    return rest->pattern && rest->is_else != was_else;
}

/* Until the blocks are formed, an instruction's own operands say. */
static void apply_condition(const Decoder *decoder, Insn *insn, unsigned condition) {
    if (decoder->function->is_final)
        condition = decoder->it.pattern ? decoder->it_condition ^ decoder->it.is_else : IF_ALWAYS;
    if (condition != IF_ALWAYS) insn_add_operand(decoder->function, insn, operand_guard(FLAGS, condition));
}

static void apply_blocks(Decoder *decoder, Insn *insn, unsigned condition, bool is_masked) {
    Function *function = decoder->function;
    if (function->is_final) is_masked = decoder->vpt.pattern && insn->info->lane_span;
    if (is_masked || insn->op == MVE_VPSEL) insn_add_operand(function, insn, operand_mask(P0));
    apply_condition(decoder, insn, condition);
    advance(&decoder->it);
    if (advance(&decoder->vpt)) add_target(decoder, MVE_VPNOT, OPERANDS(operand_def(P0), operand_use(P0)))->flags = 0;
}

/* ---- Instructions that have a row ---- */

static bool has_name(const OpcodeInfo *info, const McInsn *encoded) {
    if (info->variants[1] && !strcmp(info->variants[1], encoded->opcode)) return true;
    return !strcmp(info->variants[0], encoded->opcode) &&
           (!strcmp(info->name, encoded->opcode) || !strncmp(info->name, "DEAL", 4));
}

/* The rows that set the flags share their names with those that do not. */
static Opcode opcode_of(Decoder *decoder, const McInsn *encoded) {
    const McOperand *last = &encoded->operands[encoded->count - 1];
    bool may_set = encoded->count > 3 && last->kind == MC_REGISTER && last[-1].kind == MC_REGISTER &&
                   last->name == thumb_registers[FLAGS].name;
    uint64_t *known = map_at(decoder->function->scratch, &decoder->opcodes, 2 * (uintptr_t)encoded->opcode + may_set);
    for (Opcode op = OP_FIRST_TARGET; !*known && op < THUMB_OPCODE_END; op++) {
        const OpcodeInfo *info = opcode_info(decoder->function, op);
        if (may_set ? strchr(info->layout, 'S') && !strcmp(info->variants[0], encoded->opcode)
                    : has_name(info, encoded))
            *known = op;
    }
    REQUIRE(decoder->function, *known, "'%s' has no meaning", encoded->opcode);
    return *known;
}

static Operand decoded_operand(const Decoder *decoder, const OpcodeInfo *info, uint32_t index, McOperand encoded) {
    Operand operand = decoded(decoder, encoded);
    if (info->operands[index].role == EXPECTS_CONDITION) return (Operand){.reg = FLAGS, .condition = operand.value};
    if (operand.kind == OPERAND_REG && operand.reg == PC) return operand_immediate(PAST_AFTER);
    if ((int)index == info->offset && !strncmp(info->name, "V", 1))
        operand.value = (operand.value % FLOAT_OFFSET_SUBTRACTS << info->operands[index].range.shift) *
                        (operand.value & FLOAT_OFFSET_SUBTRACTS ? -1 : 1);
    return operand;
}

static void decode_row(Decoder *decoder, const McInsn *encoded) {
    Opcode op = opcode_of(decoder, encoded);
    const OpcodeInfo *info = opcode_info(decoder->function, op);
    bool opens_block = strcmp(info->variants[0], encoded->opcode) != 0, is_masked = false;
    Operand operands[MAX_LISTED_OPERANDS];
    for (uint32_t at = 0; at < info->operand_count; at++) operands[at] = operand_immediate(0);
    unsigned condition = IF_ALWAYS;
    const McOperand *next = encoded->operands;
    for (const char *letter = opens_block ? "0123" : info->layout; *letter; letter++, next++) {
        if (*letter == 'P') condition = next++->value;
        else if (*letter == 'V') is_masked = next->value, next += 2;
        else if (*letter <= '9') operands[*letter - '0'] = decoded_operand(decoder, info, *letter - '0', *next);
    }
    if (opens_block) operands[0] = operand_def(P0);
    apply_blocks(decoder, add_target(decoder, op, operands, info->operand_count), condition, is_masked);
    if (opens_block) decoder->vpt = (Rest){encoded->operands[0].value, false};
}

/* ---- The others ---- */

#define OPERAND(index) decoded(decoder, encoded->operands[index])

static void decode_it(Decoder *decoder, const McInsn *encoded, int detail) {
    (void)detail;
    decoder->it_condition = encoded->operands[0].value;
    decoder->it = (Rest){encoded->operands[1].value, false};
}

static void decode_vpst(Decoder *decoder, const McInsn *encoded, int detail) {
    (void)detail;
    decoder->vpt = (Rest){encoded->operands[0].value, false};
}

static void decode_literal(Decoder *decoder, const McInsn *encoded, int detail) {
    (void)detail;
    add_target(decoder, MOVE_WORD, OPERANDS(OPERAND(0), OPERAND(1)));
}

/* The detail is the condition of `cbz` or `cbnz`, or 1 if an operand gives one. */
static void decode_branch(Decoder *decoder, const McInsn *encoded, int detail) {
    Operand target = OPERAND(detail >= IF_ZERO);
    Opcode op = target.kind == OPERAND_BLOCK                     ? OP_JUMP
                : target.kind == OPERAND_REG && target.reg == LR ? OP_RETURN
                                                                 : OP_TAIL_CALL;
    Insn *jump = build_insn(&decoder->builder, op, &target, 1);
    if (detail)
        insn_add_operand(decoder->function, jump,
                         detail >= IF_ZERO ? operand_guard(OPERAND(0).reg, detail)
                                           : operand_guard(FLAGS, OPERAND(1).value));
}

/* What the encoding does not say, such as where a call may unwind to, is the whole instruction's. */
static void decode_as_whole(Decoder *decoder, const McInsn *encoded, int operand) {
    Insn *insn = insn_clone(decoder->function, decoder->whole);
    insn->operands[insn->result_count] = OPERAND(operand);
    insn_insert(decoder->builder.block, NULL, insn);
}

static void decode_move(Decoder *decoder, const McInsn *encoded, int detail) {
    if (OPERAND(0).reg == PC) decode_as_whole(decoder, encoded, detail);
    else decode_row(decoder, encoded);
}

/* The detail is the loop's lanes, which also serve as its number. */
static void decode_loop_start(Decoder *decoder, const McInsn *encoded, int lanes) {
    Operand operands[] = {OPERAND(1), operand_immediate(0), operand_immediate(lanes), OPERAND(encoded->count - 1)};
    build_insn(&decoder->builder, encoded->count > 2 ? OP_LOOP_TEST : OP_LOOP_START, operands, encoded->count + 1);
}

static void decode_loop_end(Decoder *decoder, const McInsn *encoded, int lanes) {
    build_insn(&decoder->builder, OP_LOOP_END, OPERANDS(OPERAND(2), operand_immediate(0), operand_immediate(lanes)));
}

enum { LIST_STORES = 1, LIST_DESCENDS = 2, LIST_ON_STACK = 4, LIST_STEPS = 8 };

/* A prologue may push idle registers where the locals will lie. Those are undefined, which the validator shows by leaving
 * them as they were. */
static bool only_makes_room(const Decoder *decoder, Reg reg) { return decoder->whole->op == PUSH && reg < R0 + 4; }

/* A return address that is popped goes by way of LR. */
static void decode_list(Decoder *decoder, const McInsn *encoded, int kind) {
    uint32_t first = kind & LIST_ON_STACK ? 2 : 4;
    const Insn *before = decoder->builder.block->last;
    Operand base = kind & LIST_ON_STACK ? operand_use(SP) : OPERAND(1);
    const RegisterClass *class = &thumb_classes[thumb_registers[OPERAND(first).reg].register_class];
    int64_t bytes = (int64_t)(encoded->count - first) * class->spill_bytes;
    if (kind & LIST_DESCENDS) add_target(decoder, ADD_IMMEDIATE, OPERANDS(base, base, operand_immediate(-bytes)));
    for (uint32_t at = first; at < encoded->count; at++)
        if (!only_makes_room(decoder, OPERAND(at).reg))
            add_target(decoder, kind & LIST_STORES ? class->store : class->load,
                       OPERANDS(OPERAND(at).reg == PC ? operand_use(LR) : OPERAND(at), base,
                                operand_immediate((int64_t)(at - first) * class->spill_bytes)));
    if (!(kind & LIST_DESCENDS)) add_target(decoder, ADD_IMMEDIATE, OPERANDS(base, base, operand_immediate(bytes)));
    if (OPERAND(encoded->count - 1).reg == PC) build_insn(&decoder->builder, OP_RETURN, NULL, 0);
    for (Insn *part = decoder->builder.block->last; part != before; part = part->previous)
        apply_condition(decoder, part, OPERAND(first - 2).value);
    advance(&decoder->it);
}

/* An `ldm` or `stm` upwards from any base. One that loads its base does not step it. */
static void decode_plain_list(Decoder *decoder, const McInsn *encoded, int kind) {
    uint32_t first = kind == (LIST_STORES | LIST_STEPS) ? 4 : 3;
    Operand base = OPERAND(0), step = operand_immediate(4 * (encoded->count - first));
    int64_t own_offset = -1;
    for (uint32_t at = first; at < encoded->count; at++) {
        int64_t offset = 4 * (int64_t)(at - first);
        if (!(kind & LIST_STORES) && OPERAND(at).reg == base.reg) own_offset = offset;
        else
            add_target(decoder, kind & LIST_STORES ? t2STRi12 : t2LDRi12,
                       OPERANDS(OPERAND(at), base, operand_immediate(offset)));
    }
    if (own_offset >= 0) add_target(decoder, t2LDRi12, OPERANDS(base, base, operand_immediate(own_offset)));
    else if (kind & LIST_STEPS) add_target(decoder, ADD_IMMEDIATE, OPERANDS(base, base, step));
}

typedef struct {
    const char *name;
    void (*decode)(Decoder *decoder, const McInsn *encoded, int detail);
    int detail;
} Special;

// clang-format off
#define TAIL_STARTS(bits) {"MVE_DLSTP_" #bits, decode_loop_start, 128 / (bits)}, {"MVE_WLSTP_" #bits, decode_loop_start, 128 / (bits)}
static const Special specials[] = {
    {"t2IT", decode_it, 0}, {"MVE_VPST", decode_vpst, 0}, {"tLDRpci", decode_literal, 0}, {"t2LDRpci", decode_literal, 0},
    {"tB", decode_branch, 0}, {"t2B", decode_branch, 0}, {"tBX", decode_branch, 0}, {"tBXNS", decode_branch, 0},
    {"tBLXNSr", decode_as_whole, 2}, {"t2LE", decode_branch, 0},
    {"tBcc", decode_branch, 1}, {"t2Bcc", decode_branch, 1}, {"tCBZ", decode_branch, IF_ZERO}, {"tCBNZ", decode_branch, IF_NOT_ZERO},
    {"tBL", decode_as_whole, 2}, {"tBLXr", decode_as_whole, 2}, {"t2TBB", decode_as_whole, 1}, {"t2TBH", decode_as_whole, 1},
    {"tMOVr", decode_move, 1},
    {"t2DLS", decode_loop_start, 0}, {"t2WLS", decode_loop_start, 0}, TAIL_STARTS(8), TAIL_STARTS(16), TAIL_STARTS(32), TAIL_STARTS(64),
    {"t2LEUpdate", decode_loop_end, 0}, {"MVE_LETP", decode_loop_end, 1},
    {"tPUSH", decode_list, LIST_STORES | LIST_DESCENDS | LIST_ON_STACK}, {"tPOP", decode_list, LIST_ON_STACK},
    {"t2STMDB_UPD", decode_list, LIST_STORES | LIST_DESCENDS}, {"VSTMDDB_UPD", decode_list, LIST_STORES | LIST_DESCENDS},
    {"VSTMSIA_UPD", decode_list, LIST_STORES}, {"VSTMDIA_UPD", decode_list, LIST_STORES},
    {"t2LDMIA_UPD", decode_list, 0}, {"VLDMSIA_UPD", decode_list, 0}, {"VLDMDIA_UPD", decode_list, 0},
    {"t2LDMIA", decode_plain_list, 0}, {"t2STMIA", decode_plain_list, LIST_STORES},
    {"tLDMIA", decode_plain_list, LIST_STEPS}, {"tSTMIA_UPD", decode_plain_list, LIST_STORES | LIST_STEPS},
};
// clang-format on

static void decode_part(Decoder *decoder, const McInsn *encoded) {
    for (const Special *special = specials; special < specials + COUNT_OF(specials); special++)
        if (special->name[1] == encoded->opcode[1] && !strcmp(special->name, encoded->opcode)) {
            REQUIRE(decoder->function,
                    !decoder->vpt.pattern &&
                        (special->decode == decode_move || special->decode == decode_list || !decoder->it.pattern),
                    "'%s' lies in an IT or VPT block", encoded->opcode);
            special->decode(decoder, encoded, special->detail);
            return;
        }
    decode_row(decoder, encoded);
}

static bool jumps_within(const Encoding *encoding) {
    for (const McInsn *part = encoding->insns; part < encoding->insns + encoding->count; part++)
        for (const McOperand *operand = part->operands; operand < part->operands + part->count; operand++)
            if (operand->kind == MC_AFTER || operand->kind == MC_WITHIN) return true;
    return false;
}

static void go_on_in(Decoder *decoder, Block *block) {
    build_jump(&decoder->builder, block);
    decoder->builder.block = block;
}

/* Safeguards change only SP, as the machine checker proves. The interpreter has no static base, and no data among code. */
static bool decode_by_effect(Decoder *decoder, const Insn *insn) {
    if (insn->op == VERBATIM) {
        advance(&decoder->it);
        add_target(decoder, ADD_IMMEDIATE,
                   OPERANDS(operand_def(SP), operand_use(SP), operand_immediate(-insn->operands[1].value)));
        return true;
    }
    bool has_own_literal = decoder->function->machine->features & FEATURE_NO_MOVT && !(insn->flags & INSN_POOLED);
    if (!builds_word(insn->op) || (insn->op != ADDRESS_FROM_BASE && !has_own_literal)) return false;
    add_target(decoder, MOVE_WORD, insn->operands, 2);
    return true;
}

static void decode_insn(Decoder *decoder, const Insn *insn) {
    Function *function = decoder->function;
    if (insn_is_assembly(insn) || insn->op == OP_ENTRY || insn->op == OP_UNREACHABLE) {
        insn_insert(decoder->builder.block, NULL, insn_clone(function, insn));
        return;
    }
    decoder->whole = insn;
    if (decode_by_effect(decoder, insn)) return;
    Encoding encoding;
    encoding_clear(&encoding);
    thumb_encode_bare(function, insn, &encoding);
    bool is_split = jumps_within(&encoding);
    decoder->parts = encoding.count;
    for (uint32_t at = 0; is_split && at <= encoding.count; at++) decoder->within[at] = block_create(function);
    for (uint32_t at = 0; at <= encoding.count; at++) {
        if (is_split) go_on_in(decoder, decoder->within[at]);
        if (at < encoding.count) decode_part(decoder, &encoding.insns[at]);
    }
}

void thumb_decode(Function *copy) {
    static const uint8_t own_numbers[MOST_LANES + 1] = {[1] = 1, [2] = 2, [4] = 4, [8] = 8, [16] = 16};
    Decoder decoder = {.function = copy,
                       .builder = {.function = copy},
                       .blocks = NEW_ARRAY(copy->scratch, Block *, copy->block_count)};
    uint32_t count = copy->blocks.count;
    EACH (block, copy->blocks) decoder.blocks[block->id] = block;
    for (uint32_t at = 0; at < count; at++) {
        Block *block = decoder.builder.block = copy->blocks.items[at];
        const Insn *insn = block->first;
        block->first = block->last = NULL;
        for (; insn; insn = insn->next) decode_insn(&decoder, insn);
        if (at + 1 < count && !block->literals.count) build_jump(&decoder.builder, copy->blocks.items[at + 1]);
    }
    copy->blocks.count = count;
    copy->masked_lanes = arena_copy(copy->arena, own_numbers, sizeof own_numbers);
}
