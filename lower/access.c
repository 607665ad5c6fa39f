/* Breaks memory accesses into the sizes and alignments that the machine has. */
#include "lower/lowering.h"
#include "machine/target.h"

enum { LOADS_AHEAD = 4 };

/* A pair of vector registers goes by halves. */
static bool is_vector_pair(const Function *function, Type type) {
    return type_lanes(type) && type_total_bits(type) > function->machine->vectors->bits;
}

static bool is_single_access(const Function *function, Type type, const MemoryFacts *facts) {
    if (type_lanes(type)) return true;
    if (type_is_float(type))
        return facts->size == type_bytes(type) && facts->align >= MIN(facts->size, 4) &&
               target_supports(function, OP_LOAD, type, TYPE_I32);
    if (facts->size > 4 && target_of(function)->double_word_class) return facts->size == 8 && facts->align >= 8;
    /* Halves are free to go to any two registers, so only a volatile access has to be one. */
    if (facts->size > 4)
        return facts->size == 8 && facts->align >= 4 && facts->is_volatile &&
               target_supports(function, OP_LOAD, TYPE_I64, TYPE_I32);
    return facts->size != 3 && (facts->align >= facts->size || function->machine->allows_unaligned);
}

static Type register_bits(Type type) { return type_integer(MAX(type_bits(type), 32)); }
static uint32_t first_piece(uint32_t size) { return size > 4 ? 4 : size > 2 ? 2 : 1; }

Reg build_any_load(Builder *builder, Type type, Reg address, MemoryFacts facts, Extension extension) {
    static const Opcode narrow[2][2] = {{OP_LOAD_U8, OP_LOAD_S8}, {OP_LOAD_U16, OP_LOAD_S16}};
    if (is_vector_pair(builder->function, type)) {
        Reg halves[2];
        for (uint32_t at = 0, size = facts.size / 2; at < 2; at++)
            halves[at] =
                build_load(builder, OP_LOAD, native_type(builder->function->machine->vectors, type),
                           build_with(builder, OP_ADD, address, at * size), memory_piece(&facts, at * size, size));
        return build_join(builder, type, halves, 2);
    }
    if (is_single_access(builder->function, type, &facts))
        return build_load(builder,
                          facts.size < 4 && !type_is_float(type) ? narrow[facts.size - 1][extension == EXTEND_SIGN]
                                                                 : OP_LOAD,
                          type, address, facts);
    if (type_is_float(type))
        return build_convert(builder, OP_BITCAST, type,
                             build_any_load(builder, register_bits(type), address, facts, extension));
    uint32_t first = first_piece(facts.size);
    Reg low = build_any_load(builder, TYPE_I32, address, memory_piece(&facts, 0, first), EXTEND_ZERO);
    Reg high = build_any_load(builder, TYPE_I32, build_with(builder, OP_ADD, address, first),
                              memory_piece(&facts, first, facts.size - first), extension);
    return first == 4 ? build_pair(builder, low, high)
                      : build_binary(builder, OP_OR, low, build_with(builder, OP_SHL, high, 8 * first));
}

void build_any_store(Builder *builder, Reg value, Reg address, MemoryFacts facts) {
    Type type = built_type(builder, value);
    if (is_vector_pair(builder->function, type)) {
        Reg halves[2];
        build_split(builder, value, native_type(builder->function->machine->vectors, type), halves, 2);
        for (uint32_t at = 0, size = facts.size / 2; at < 2; at++)
            build_store(builder, OP_STORE, halves[at], build_with(builder, OP_ADD, address, at * size),
                        memory_piece(&facts, at * size, size));
        return;
    }
    if (is_single_access(builder->function, type, &facts)) {
        Opcode op = facts.size > 2 || type_is_float(type) ? OP_STORE : facts.size == 1 ? OP_STORE_8 : OP_STORE_16;
        build_store(builder, op, value, address, facts);
        return;
    }
    if (type_is_float(type)) {
        build_any_store(builder, build_convert(builder, OP_BITCAST, register_bits(type), value), address, facts);
        return;
    }
    uint32_t first = first_piece(facts.size);
    build_any_store(builder, first == 4 ? build_half(builder, OP_LOW, value) : value, address,
                    memory_piece(&facts, 0, first));
    Reg rest = first == 4 ? build_half(builder, OP_HIGH, value) : build_with(builder, OP_LSHR, value, 8 * first);
    build_any_store(builder, rest, build_with(builder, OP_ADD, address, first),
                    memory_piece(&facts, first, facts.size - first));
}

typedef struct {
    uint32_t offset, size;
    Reg value;
} Chunk;
typedef VECTOR(Chunk) ChunkVector;

static bool plan_chunks(const Function *function, uint64_t size, uint32_t align, ChunkVector *chunks) {
    const Target *target = target_of(function);
    uint32_t widest =
        MIN(function->machine->allows_unaligned ? MAX(align, 4) : align, target->double_word_class ? 8 : 4);
    for (uint32_t offset = 0; offset < size; offset += widest) {
        while (widest > size - offset) widest /= 2;
        if (chunks->count == core_of(function)->inline_copy_limit / (function->minimise_size   ? 4u
                                                                     : function->optimise_size ? 3u
                                                                                               : 1u))
            return false;
        PUSH(function->scratch, *chunks, (Chunk){.offset = offset, .size = widest});
    }
    return true;
}

static Reg chunk_value(Builder *builder, const Insn *insn, Chunk chunk) {
    if (insn->op != OP_MEMSET) {
        Reg address = build_with(builder, OP_ADD, insn_input(insn, 1), chunk.offset);
        return build_any_load(builder, chunk.size == 8 ? TYPE_I64 : TYPE_I32, address,
                              memory_piece(&insn->memory[1], chunk.offset, chunk.size), EXTEND_ZERO);
    }
    Reg word = build_with(builder, OP_MUL, insn_input(insn, 1), 0x01010101 & low_mask(8 * chunk.size));
    return chunk.size == 8 ? build_pair(builder, word, word) : word;
}

bool expand_block_operation(Builder *builder, const Insn *insn) {
    int64_t size;
    ChunkVector chunks = {0};
    uint32_t align = insn->op == OP_MEMSET ? insn->memory[0].align : MIN(insn->memory[0].align, insn->memory[1].align);
    if (!reg_is_constant(builder->function, insn_input(insn, 2), &size) ||
        !plan_chunks(builder->function, (uint32_t)size, align, &chunks))
        return false;
    /* Overlapping blocks need every load before the first store. */
    uint32_t batch = insn->op == OP_MEMMOVE ? chunks.count : LOADS_AHEAD;
    for (uint32_t first = 0; first < chunks.count; first += batch) {
        Chunk *begin = chunks.items + first, *end = chunks.items + MIN(first + batch, chunks.count);
        for (Chunk *chunk = begin; chunk < end; chunk++) chunk->value = chunk_value(builder, insn, *chunk);
        for (Chunk *chunk = begin; chunk < end; chunk++)
            build_any_store(builder, chunk->value, build_with(builder, OP_ADD, insn_input(insn, 0), chunk->offset),
                            memory_piece(&insn->memory[0], chunk->offset, chunk->size));
    }
    return true;
}
