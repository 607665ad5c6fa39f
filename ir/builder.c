#include "ir/builder.h"

Builder builder_before(Function *function, Insn *insn) {
    return (Builder){.function = function, .block = insn->block, .position = insn, .location = insn->location};
}

Builder builder_at_end(Function *function, Block *block) {
    Insn *terminator = block_terminator(block);
    return terminator ? builder_before(function, terminator) : (Builder){.function = function, .block = block};
}

Insn *build_insn(Builder *builder, Opcode op, const Operand *operands, uint32_t count) {
    Insn *insn = insn_create(builder->function, op, operands, count);
    insn->location = builder->location;
    insn_insert(builder->block, builder->position, insn);
    return insn;
}

static Type with_lanes_of(const Builder *builder, Type type, Reg value) {
    return type_lanes(type) ? type : type_vector(type, type_lanes(built_type(builder, value)));
}

Reg build_typed(Builder *builder, Opcode op, Type type, Reg first, Reg second, Reg third) {
    if (op != OP_BITCAST) type = with_lanes_of(builder, with_lanes_of(builder, type, first), second);
    Reg result = reg_create(builder->function, type);
    Operand operands[] = {operand_def(result), operand_use(first), operand_use(second), operand_use(third)};
    build_insn(builder, op, operands, 1 + !!first + !!second + !!third);
    return result;
}

Reg build_unary(Builder *builder, Opcode op, Reg value) {
    return build_typed(builder, op, built_type(builder, value), value, 0, 0);
}

Reg build_binary(Builder *builder, Opcode op, Reg left, Reg right) {
    Type type = generic_opcodes[op].flags & IS_COMPARISON ? TYPE_I1 : built_type(builder, left);
    return build_typed(builder, op, type, left, right, 0);
}

Reg build_constant_like(Builder *builder, Reg like, int64_t value) {
    return reg_constant(builder->function, built_type(builder, like), value);
}

Reg build_with(Builder *builder, Opcode op, Reg left, int64_t right) {
    bool shifts = opcode_shifts(op);
    if (!right && (shifts || op == OP_ADD)) return left;
    return build_binary(builder, op, left,
                        reg_constant(builder->function, shifts ? TYPE_I32 : built_type(builder, left), right));
}

Reg build_sign_bit(Builder *builder, Type type) {
    if (type_bits(type) <= 64) return reg_constant(builder->function, type, (int64_t)sign_bit(type_bits(type)));
    return build_with(builder, OP_SHL, reg_constant(builder->function, type, 1), type_bits(type) - 1);
}

Reg build_not(Builder *builder, Reg value) { return build_with(builder, OP_XOR, value, -1); }

Reg build_select(Builder *builder, Reg condition, Reg if_true, Reg if_false) {
    return build_typed(builder, OP_SELECT, built_type(builder, if_true), condition, if_true, if_false);
}

Reg build_convert(Builder *builder, Opcode op, Type type, Reg value) {
    if (op != OP_BITCAST) type = with_lanes_of(builder, type, value);
    return built_type(builder, value) == type ? value : build_typed(builder, op, type, value, 0, 0);
}

Reg build_bits(Builder *builder, Reg value) {
    return build_convert(builder, OP_BITCAST, type_as_integer(built_type(builder, value)), value);
}

Reg build_resize(Builder *builder, Extension extension, Type type, Reg value) {
    Opcode widen = extension == EXTEND_SIGN ? OP_SEXT : OP_ZEXT;
    return build_convert(builder, type_bits(type) < type_bits(built_type(builder, value)) ? OP_TRUNC : widen, type,
                         value);
}

Reg build_extend_within(Builder *builder, Extension extension, Reg value, unsigned bits) {
    unsigned spare = type_bits(built_type(builder, value)) - bits;
    if (!spare || extension == EXTEND_NONE) return value;
    if (extension == EXTEND_ZERO && bits < 64) return build_with(builder, OP_AND, value, (int64_t)low_mask(bits));
    return build_with(builder, extension == EXTEND_ZERO ? OP_LSHR : OP_ASHR, build_with(builder, OP_SHL, value, spare),
                      spare);
}

Reg build_unsigned_saturated(Builder *builder, Opcode op, Reg left, Reg right) {
    if (op == OP_UADD_SAT)
        return build_binary(builder, OP_ADD, build_binary(builder, OP_UMIN, left, build_not(builder, right)), right);
    return build_binary(builder, OP_SUB, build_binary(builder, OP_UMAX, left, right), right);
}

Reg build_half(Builder *builder, Opcode low_or_high, Reg value) {
    return build_typed(builder, low_or_high, type_integer(type_bits(built_type(builder, value)) / 2), value, 0, 0);
}

Reg build_pair(Builder *builder, Reg low, Reg high) {
    return build_typed(builder, OP_PAIR, type_integer(type_bits(built_type(builder, low)) * 2), low, high, 0);
}

Reg build_join(Builder *builder, Type type, const Reg *parts, unsigned count) {
    const Insn *split = reg_def_if(builder->function, parts[0], OP_SPLIT);
    bool is_undone = split && split->result_count == count;
    Operand operands[5] = {operand_def(reg_create(builder->function, type))};
    for (unsigned at = 0; at < count; at++) {
        operands[at + 1] = operand_use(parts[at]);
        is_undone = is_undone && split->operands[at].reg == parts[at];
    }
    if (count == 1 || is_undone)
        return build_convert(builder, OP_BITCAST, type, is_undone ? insn_input(split, 0) : parts[0]);
    return insn_result(build_insn(builder, OP_JOIN, operands, count + 1));
}

void build_split(Builder *builder, Reg group, Type part, Reg *parts, unsigned count) {
    Operand operands[5];
    for (unsigned at = 0; at < count; at++)
        operands[at] = operand_def(parts[at] = count == 1 ? group : reg_create(builder->function, part));
    operands[count] = operand_use(group);
    if (count > 1) build_insn(builder, OP_SPLIT, operands, count + 1);
}

Reg build_load(Builder *builder, Opcode op, Type type, Reg address, MemoryFacts facts) {
    Reg result = build_typed(builder, op, type, address, 0, 0);
    reg_def(builder->function, result)->memory = arena_copy(builder->function->arena, &facts, sizeof facts);
    return result;
}

void build_store(Builder *builder, Opcode op, Reg value, Reg address, MemoryFacts facts) {
    Insn *store = build_insn(builder, op, OPERANDS(operand_use(value), operand_use(address)));
    store->memory = arena_copy(builder->function->arena, &facts, sizeof facts);
}

Insn *build_library_call(Builder *builder, const char *name, Type result, const Reg *arguments, uint32_t count,
                         ConventionKind convention) {
    Function *function = builder->function;
    Operand *operands = NEW_ARRAY(function->scratch, Operand, count + 2), *next = operands;
    if (result) *next++ = operand_def(reg_create(function, result));
    *next++ = operand_use(reg_address(function, OPERAND_SYMBOL, module_symbol_named(function->module, name)));
    for (uint32_t at = 0; at < count; at++) *next++ = operand_use(arguments[at]);
    Signature signature = {
        .arguments = NEW_ARRAY(function->arena, ArgumentFacts, count), .named_count = count, .convention = convention};
    if (type_bits(result) > 64)
        signature.result_layout = (ResultLayout){
            {arena_copy(function->arena, &(Field){result, 0}, sizeof(Field)), 1, 1}, type_bytes(result), 8};
    Insn *call = build_insn(builder, OP_CALL, operands, next - operands);
    call->signature = arena_copy(function->arena, &signature, sizeof signature);
    return call;
}

void build_copy(Builder *builder, Reg to, Reg from) {
    build_insn(builder, OP_COPY, OPERANDS(operand_def(to), operand_use(from)));
}

void build_jump(Builder *builder, Block *target) { build_insn(builder, OP_JUMP, OPERANDS(operand_block(target))); }

void build_branch(Builder *builder, Reg condition, Block *if_true, Block *if_false) {
    build_insn(builder, OP_JUMP, OPERANDS(operand_block(if_true), operand_guard(condition, IF_TRUE)));
    build_jump(builder, if_false);
}

Reg build_slot(Builder *builder, uint32_t size, uint32_t align) {
    return reg_address(builder->function, OPERAND_SLOT, slot_create(builder->function, SLOT_LOCAL, size, align));
}

Reg build_brief_slot(Builder *builder, uint32_t size, uint32_t align) {
    Function *function = builder->function;
    uint64_t *slot = map_at(function->arena, &function->frame.brief_slots, key_of_pair(size, align));
    if (!*slot) *slot = 1 + slot_create(function, SLOT_LOCAL, size, align);
    return reg_address(function, OPERAND_SLOT, *slot - 1);
}

Block *build_next_block(Builder *builder) {
    Block *block = block_create(builder->function);
    build_jump(builder, block);
    return builder->block = block;
}

MemoryFacts memory_piece(const MemoryFacts *whole, uint32_t offset, uint32_t size) {
    MemoryFacts piece = *whole;
    piece.offset += offset;
    piece.size = size;
    piece.align = align_at(whole->align, offset);
    return piece;
}
