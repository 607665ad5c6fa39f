#include "ir/ir.h"

const OpcodeInfo generic_opcodes[OP_FIRST_TARGET] = {
#define OPCODE(name_, flags_)                                                                                          \
    {.name = #name_, .flags = (flags_), .base = NO_OPERAND, .offset = NO_OPERAND, .stored = NO_OPERAND},
#include "ir/opcodes.def"
#undef OPCODE
};

Reg reg_create(Function *function, Type type) {
    PUSH(function->arena, function->registers, (VirtualRegister){.type = type});
    return function->registers.count - 1;
}

/* It lies in no block, so it must not be among the instructions that compact_code() leaves behind. */
static void create_floating(Function *function, Opcode op, Reg reg, Operand value) {
    Arena *code = function->code;
    function->code = function->arena;
    insn_rewrite(function, NEW(function->code, Insn), op, OPERANDS(operand_def(reg), value));
    function->code = code;
}

Reg reg_floating(Function *function, Opcode op, Type type, Operand operand) {
    for (uint64_t key = hash_mix(hash_mix(key_of_pair(type, operand.kind), operand.index), operand.value);; key++) {
        uint64_t *reg = map_at(function->arena, &function->constants, key);
        if (!*reg) {
            *reg = reg_create(function, type);
            create_floating(function, op, *reg, operand);
        }
        if (reg_type(function, *reg) == type && operands_equal(&reg_def(function, *reg)->operands[1], &operand))
            return *reg;
    }
}

Reg reg_constant(Function *function, Type type, int64_t value) {
    return reg_floating(function, OP_CONSTANT, type, operand_immediate(sign_extend(value, type_bits(type))));
}

Reg reg_address(Function *function, OperandKind kind, uint32_t index) {
    return reg_floating(function, OP_ADDRESS, TYPE_I32, operand_indexed(kind, index));
}

bool reg_is_constant(const Function *function, Reg reg, int64_t *value) {
    const Insn *def = reg_def_if(function, reg, OP_CONSTANT);
    *value = def ? def->operands[1].value : 0;
    return def;
}

bool reg_equals(const Function *function, Reg reg, int64_t value) {
    int64_t actual;
    return reg_is_constant(function, reg, &actual) && actual == value;
}

uint32_t count_insns(const Function *function) {
    uint32_t count = 0;
    EACH_FUNCTION_INSN (insn, function) count++;
    return count;
}

uint32_t *count_uses(const Function *function) {
    uint32_t *uses = NEW_ARRAY(function->scratch, uint32_t, function->registers.count);
    EACH_FUNCTION_INSN (insn, function)
        EACH_USE (use, insn) uses[use->reg]++;
    return uses;
}

bool operands_equal(const Operand *first, const Operand *second) {
    if (first->kind != second->kind) return false;
    if (first->kind == OPERAND_BLOCK) return first->block == second->block;
    if (first->kind != OPERAND_REG) return first->index == second->index && first->value == second->value;
    return first->reg == second->reg && first->part == second->part && first->condition == second->condition;
}

void insn_set_opcode(const Function *function, Insn *insn, Opcode op) {
    insn->op = op;
    insn->info = opcode_info(function, op);
}

void insn_set_result(Function *function, Insn *insn, uint32_t index, Reg reg) {
    insn->operands[index].reg = reg;
    if (reg_is_virtual(reg)) reg_info(function, reg)->def = insn;
}

/* Gives an instruction a copy of its operands, with room for more. A phi gets room for a power of two of inputs, which
 * keeps adding them linear. */
static void move_operands(Function *function, Insn *insn, const Operand *operands, uint32_t room) {
    if (insn->op == OP_PHI && room > 1) room = 1 + (2u << bit_length(room / 2 - 1));
    Operand *moved = arena_take(function->code, room * sizeof *moved);
    for (uint32_t at = 0; at < insn->count; at++) moved[at] = operands[at];
    insn->operands = moved;
}

void insn_rewrite(Function *function, Insn *insn, Opcode op, const Operand *operands, uint32_t count) {
    insn_set_opcode(function, insn, op);
    insn->count = count;
    move_operands(function, insn, operands, count);
    insn->flags = 0;
    uint32_t results = insn_is_generic(insn) ? count : insn->info->result_count;
    for (insn->result_count = 0; insn->result_count < MIN(results, count); insn->result_count++) {
        const Operand *result = &operands[insn->result_count];
        if (!operand_is_def(result)) break;
        insn_set_result(function, insn, insn->result_count, result->reg);
    }
}

Insn *insn_create(Function *function, Opcode op, const Operand *operands, uint32_t count) {
    Insn *insn = NEW(function->code, Insn);
    insn->id = function->insn_count++;
    insn_rewrite(function, insn, op, operands, count);
    return insn;
}

void insn_replace(Function *function, Insn *insn, Reg value) {
    bool was_phi = insn->op == OP_PHI;
    insn_rewrite(function, insn, OP_COPY, OPERANDS(operand_def(insn_result(insn)), operand_use(value)));
    if (!was_phi) return;
    Block *block = insn->block;
    insn_remove(insn);
    insn_insert(block, block_body(block), insn);
}

void insn_add_operand(Function *function, Insn *insn, Operand operand) {
    move_operands(function, insn, insn->operands, insn->count + 1);
    Operand *added = &insn->operands[insn->count];
    *added = operand;
    if (insn_guard(insn)) SWAP(added[0], added[-1]);
    insn->count++;
}

Insn *insn_clone(Function *function, const Insn *insn) {
    Insn *clone = arena_take(function->code, sizeof *clone);
    *clone = *insn;
    clone->id = function->insn_count++;
    move_operands(function, clone, insn->operands, insn->count);
    clone->previous = clone->next = NULL;
    clone->block = NULL;
    return clone;
}

void insn_insert(Block *block, Insn *position, Insn *insn) {
    insn->block = block;
    insn->next = position;
    insn->previous = position ? position->previous : block->last;
    *(insn->previous ? &insn->previous->next : &block->first) = insn;
    *(position ? &position->previous : &block->last) = insn;
}

void insn_remove(Insn *insn) {
    *(insn->previous ? &insn->previous->next : &insn->block->first) = insn->next;
    *(insn->next ? &insn->next->previous : &insn->block->last) = insn->previous;
    insn->block = NULL;
}

void insn_move(Block *block, Insn *position, Insn *insn) {
    if (position == insn) return;
    insn_remove(insn);
    insn_insert(block, position, insn);
}

Operand *insn_mask(const Insn *insn) {
    EACH_WHERE (operand, insn, operand->flags & OPERAND_MASK) return operand;
    return NULL;
}

void insn_remove_operand(Insn *insn, Operand *operand) {
    memmove(operand, operand + 1, (insn->operands + --insn->count - operand) * sizeof *operand);
}

bool insn_names_vector(const Function *function, const Insn *insn) {
    EACH_REGISTER (operand, insn)
        if (type_lanes(reg_type(function, operand->reg))) return true;
    return false;
}

bool insn_names_physical(const Insn *insn) {
    EACH_REGISTER (operand, insn)
        if (!reg_is_virtual(operand->reg)) return true;
    return false;
}

bool insn_is_pure(const Insn *insn) {
    if (insn_is(insn, READS_MEMORY | WRITES_MEMORY | HAS_EFFECTS | IS_TERMINATOR)) return false;
    return insn->op != OP_PHI && insn->op != OP_CALM_ASSEMBLY && !insn_names_physical(insn);
}

bool insn_must_stay(const Insn *insn) {
    if (insn_is(insn, WRITES_MEMORY | HAS_EFFECTS | IS_TERMINATOR)) return true;
    if (insn->flags & INSN_ANCHORED && (insn_is(insn, IS_STICKY) || insn->op == OP_INTRINSIC)) return true;
    if (insn_is(insn, READS_MEMORY) && insn->memory->is_volatile) return true;
    EACH_DEF (def, insn)
        if (!reg_is_virtual(def->reg)) return true;
    return false;
}

bool insn_is_constant(const Insn *insn) {
    EACH_USE (use, insn) return false;
    return insn->result_count == 1 && insn_is_pure(insn);
}

Insn *phi_create(Function *function, Block *block, Reg result) {
    Insn *phi = insn_create(function, OP_PHI, OPERANDS(operand_def(result)));
    insn_insert(block, block->first, phi);
    return phi;
}

void phi_add(Function *function, Insn *phi, Reg value, Block *from) {
    uint32_t inputs = phi->count / 2;
    if (!inputs || is_power_of_two(inputs)) move_operands(function, phi, phi->operands, phi->count + 2);
    phi->operands[phi->count++] = operand_use(value);
    phi->operands[phi->count++] = operand_block(from);
}

void phi_add_operand(Function *function, Insn *phi, Operand value, Block *from) {
    phi_add(function, phi, value.reg, from);
    phi->operands[phi->count - 2].part = value.part;
}

Operand *phi_input(const Insn *phi, const Block *from) {
    uint32_t guess = from ? from->phi_place : 0;
    if (guess && guess < phi->count && phi->operands[guess + 1].block == from) return &phi->operands[guess];
    EACH_PHI_INPUT (input, phi)
        if (input[1].block == from) return input;
    return NULL;
}

Function *function_create(Arena *arena, Arena *scratch, Arena code[2], Module *module) {
    Function *function = NEW(arena, Function);
    *function = (Function){.arena = arena,
                           .scratch = scratch,
                           .code = &code[0],
                           .old_code = &code[1],
                           .module = module,
                           .insn_count = 1,
                           .diagnostics = arena->diagnostics};
    RESERVE(arena, function->registers, FIRST_VIRTUAL);
    function->registers.count = FIRST_VIRTUAL;
    return function;
}

Block *block_create(Function *function) {
    Block *block = NEW(function->arena, Block);
    block->id = function->block_count++;
    block->order = function->blocks.count;
    PUSH(function->arena, function->blocks, block);
    return block;
}

uint32_t slot_create(Function *function, SlotKind kind, uint32_t size, uint32_t align) {
    PUSH(function->arena, function->frame.slots, (Slot){.kind = kind, .size = size, .align = align});
    return function->frame.slots.count - 1;
}
