/* The generic opcodes that only move bytes about. */
#include "check/validate/run.h"

enum { LONGEST_BLOCK = 1 << 14 };

static Place typed_input(Run *run, const Operand *operand) {
    return place_of_type(run->function, reg_type(run->function, operand->reg), run_input(run, operand).bytes);
}
static Place typed_result(Run *run, const Insn *insn) {
    return place_of_type(run->function, reg_type(run->function, insn_result(insn)),
                         run_result(run, insn->operands).bytes);
}
static Place part_of(Place whole, uint32_t start, uint32_t size) {
    return (Place){.bytes = whole.bytes + start, .size = size};
}

static bool is_mask_register(const Run *run, const Operand *operand) {
    const VectorUnit *unit = run->function->machine->vectors;
    return unit && run->function->is_allocated && reg_class(run->function, operand->reg) == unit->mask_class;
}

/* A mask goes to a word as its bits, and to a vector as bytes of a third operand, or of ones. */
static void convert_mask(Run *run, const Insn *copy, Place to, Place from) {
    uint32_t pattern = copy->count > 2 ? run_word(run, &copy->operands[2]) : UINT32_MAX,
             lanes = MAX(to.size, from.size);
    bool to_mask = is_mask_register(run, copy->operands);
    memset(to.bytes, 0, to.size);
    for (uint32_t at = 0; at < lanes; at++) {
        uint8_t chosen = to.size == from.size ? (uint8_t)(pattern >> at % 4 * 8) : 1 << at % 8;
        if (to_mask) to.bytes[at] = (from.bytes[from.size == lanes ? at : at / 8] & chosen) != 0;
        else to.bytes[to.size == lanes ? at : at / 8] |= from.bytes[at] ? chosen : 0;
    }
}

static void copy(Run *run, const Insn *insn) {
    Place from = run_input(run, &insn->operands[1]), to = run_result(run, insn->operands);
    if (is_mask_register(run, &insn->operands[0]) != is_mask_register(run, &insn->operands[1]))
        convert_mask(run, insn, to, from);
    else run_copy(run, to, from);
    run->origins[insn_result(insn)] = run->origins[insn_input(insn, 0)];
}

static void undefined(Run *run, const Insn *insn) {
    run_spoil(run, run->function->is_selected ? run_result(run, insn->operands) : typed_result(run, insn));
}

static void join(Run *run, const Insn *insn) {
    Place whole = run_result(run, insn->operands);
    uint32_t count = insn->op == OP_PAIR ? 2 : insn->count - 1, size = whole.size / count;
    for (uint32_t at = 0; at < count; at++)
        run_copy(run, part_of(whole, at * size, size), run_input(run, &insn->operands[at + 1]));
}

static void split(Run *run, const Insn *insn) {
    Place whole = run_input(run, &insn->operands[insn->result_count]);
    uint32_t size = whole.size / insn->result_count;
    for (uint32_t at = 0; at < insn->result_count; at++)
        run_copy(run, run_result(run, &insn->operands[at]), part_of(whole, at * size, size));
}

static void gather_lanes(Run *run, const Insn *insn) {
    Place vector = typed_result(run, insn);
    for (uint32_t at = 0; at < vector.lanes; at++) {
        const Operand *source = &insn->operands[at + 1];
        Place lane = {vector.bytes + at * vector.stride, vector.stride, type_element(vector.type), 1, vector.stride};
        Place from = source->kind == OPERAND_REG ? typed_input(run, source) : (Place){0};
        from.bytes += from.lanes > 1 ? source->value * from.stride : 0;
        if (!from.lanes) run_spoil(run, lane);
        else if (!type_is_mask(vector.type)) run_copy(run, lane, part_of(from, 0, from.stride));
        else
            for (uint32_t byte = 0; byte < lane.size; byte++)
                run_copy(run, part_of(lane, byte, 1), part_of(from, byte * from.stride / lane.size, 1));
    }
    run->steps += vector.lanes / 2;
}

/* ---- Values as a string of bits ---- */

typedef struct {
    uint8_t *bytes, *doubts;
    uint32_t count;
} Bits;

static Bits bits_for(Run *run, Type type) {
    uint32_t count = type_bytes(type);
    uint8_t *bytes = NEW_ARRAY(run->memory->arena, uint8_t, 2 * count);
    run->steps += type_total_bits(type) / 8;
    return (Bits){bytes, bytes + count, count};
}

static Bits packed(Run *run, Place place) {
    Bits bits = bits_for(run, place.type);
    unsigned width = type_bits(place.type);
    for (uint32_t at = 0; at < type_total_bits(place.type); at++) {
        const uint8_t *byte = place.bytes + at / width * place.stride + at % width / 8;
        bits.bytes[at / 8] |= (*byte >> at % width % 8 & 1) << at % 8;
        bits.doubts[at / 8] |=
            byte[run->size] || (width == 1 && run->side == SOURCE && memcmp(byte, byte + 1, place.stride - 1) != 0);
    }
    return bits;
}

static void unpack(Run *run, Place place, Bits bits) {
    unsigned width = type_bits(place.type);
    memset(place.bytes, 0, place.size), memset(place.bytes + run->size, false, place.size);
    for (uint32_t at = 0; at < MIN(type_total_bits(place.type), 8 * bits.count); at++) {
        uint8_t *byte = place.bytes + at / width * place.stride + at % width / 8;
        for (uint32_t more = 0; more < (width == 1 ? place.stride : 1); more++) {
            byte[more] |= (bits.bytes[at / 8] >> at % 8 & 1) << at % width % 8;
            byte[run->size + more] |= bits.doubts[at / 8];
        }
    }
}

static bool is_dense(Type type) { return !type_lanes(type) || type_bits(type) % 8 == 0; }

static void cast(Run *run, const Insn *insn) {
    Place from = typed_input(run, &insn->operands[1]), to = typed_result(run, insn);
    if ((is_dense(from.type) && is_dense(to.type)) || (type_is_mask(from.type) && type_is_mask(to.type)))
        run_copy(run, to, from);
    else unpack(run, to, packed(run, from));
    run->origins[insn_result(insn)] = run->origins[insn_input(insn, 0)];
}

void run_packed_access(Run *run, const Insn *insn) {
    Access access = {.side = run->side, .facts = insn->memory};
    uint32_t address = run_word(run, &insn->operands[1]);
    if (run->side == SOURCE && address % insn->memory->align) run_fail(run, "it makes a misaligned access");
    Type type = reg_type(run->function, insn->operands[0].reg);
    Bits bits = insn->op == OP_LOAD ? bits_for(run, type) : packed(run, typed_input(run, insn->operands));
    if (insn->op == OP_STORE) {
        bits.doubts[bits.count - 1] |= run->side == SOURCE && type_total_bits(type) % 8;
        memory_write(run->memory, &access, address, bits.count, bits.bytes, bits.doubts);
        return;
    }
    memory_read(run->memory, &access, address, bits.count, bits.bytes, bits.doubts);
    unpack(run, typed_result(run, insn), bits);
}

/* ---- Blocks of memory ---- */

static void require_sound_block(Run *run, Opcode op, const uint32_t arguments[3], const MemoryFacts *facts) {
    uint32_t to = arguments[0], from = arguments[1], count = arguments[2];
    if (op == OP_MEMCPY && to != from && (to - from < count || from - to < count))
        run_fail(run, "it copies a block over itself");
    if (facts && (to % MAX(facts[0].align, 1) || (op != OP_MEMSET && from % MAX(facts[1].align, 1))))
        run_fail(run, "it makes a misaligned access");
}

void run_block_operation(Run *run, Opcode op, const uint32_t arguments[3], const MemoryFacts *facts) {
    uint32_t count = arguments[2];
    if (!count) return;
    if (count > LONGEST_BLOCK) run_fail(run, "it moves too long a block");
    if (run->side == SOURCE) require_sound_block(run, op, arguments, facts);
    uint8_t *bytes = NEW_ARRAY(run->memory->arena, uint8_t, 2 * count), *doubts = bytes + count;
    if (op == OP_MEMSET) memset(bytes, (uint8_t)arguments[1], count);
    else
        memory_read(run->memory, &(Access){.side = run->side, .facts = facts ? facts + 1 : NULL}, arguments[1], count,
                    bytes, doubts);
    memory_write(run->memory, &(Access){.side = run->side, .facts = facts}, arguments[0], count, bytes, doubts);
    run->steps += count / 16;
}

static void block_operation(Run *run, const Insn *insn) {
    uint32_t arguments[3];
    for (unsigned at = 0; at < COUNT_OF(arguments); at++) arguments[at] = run_word(run, &insn->operands[at]);
    run_block_operation(run, insn->op, arguments, insn->memory);
}

const Performer movers[OP_FIRST_TARGET] = {
    [OP_COPY] = copy,
    [OP_FREEZE] = copy,
    [OP_UNDEFINED] = undefined,
    [OP_PAIR] = join,
    [OP_JOIN] = join,
    [OP_SPLIT] = split,
    [OP_VECTOR] = gather_lanes,
    [OP_BITCAST] = cast,
    [OP_MEMCPY] = block_operation,
    [OP_MEMMOVE] = block_operation,
    [OP_MEMSET] = block_operation,
};
