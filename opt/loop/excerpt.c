#include "opt/loop/excerpt.h"

#include "analysis/entry_facts.h"
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/opcode_kinds.h"
#include "machine/target.h"

enum { INPUT_DEPTH = 3, GUARDS_TRIED = 12 };

typedef struct {
    const Function *whole;
    Function *part;
    const Loop *loop;
    uint32_t first_new;
    Block *entry, *exit, **blocks;
    Block *preheader;
    OperandVector parameters, results;
    Map names, records;
} Excerpt;

#define DETACH(vector) ((vector).capacity = (vector).count)

static Module *create_module(Arena *arena, const Module *original) {
    Module *module = arena_copy(arena, original, sizeof *original);
    Map *names = &module->symbol_by_name;
    module->arena = arena;
    names->entries = arena_copy(arena, names->entries, names->capacity * sizeof *names->entries);
    DETACH(module->symbols), DETACH(module->variables), DETACH(module->warnings);
    module->loops = (LoopRecordVector){0};
    return module;
}

static Function *create_function(const Function *whole) {
    Arena *arena = whole->scratch;
    Function *part = function_create(arena, arena + 1, arena, create_module(arena, whole->module));
    part->old_code = arena;
    part->machine = whole->machine, part->target_opcodes = whole->target_opcodes;
    part->target_registers = whole->target_registers, part->target_register_count = whole->target_register_count;
    part->options = whole->options, part->symbol = whole->symbol;
    part->options.explains_loops = part->options.prints_rules = false;
    part->frame.slots = whole->frame.slots, part->frame.has_vectors = whole->frame.has_vectors;
    DETACH(part->frame.slots);
    part->names_vectors = whole->names_vectors, part->heat = whole->heat;
    part->has_placed_calls = part->is_excerpt = true;
    part->has_lowered_vectors = whole->has_lowered_vectors;
    return part;
}

static Reg create_name(Excerpt *excerpt, Reg reg) {
    Reg name = reg_create(excerpt->part, TYPE_NONE);
    *reg_info(excerpt->part, name) = *reg_info(excerpt->whole, reg);
    return *map_at(excerpt->part->arena, &excerpt->names, reg) = name;
}

static Reg name_of(Excerpt *excerpt, Reg reg, unsigned depth);

/* Promises are about a loop, which the excerpt knows by a record of its own. */
static void renew_promises(const Excerpt *excerpt, Insn *access) {
    Arena *arena = excerpt->part->arena;
    MemoryFacts *facts = arena_copy(arena, access->memory, sizeof *facts);
    AccessPromises *promises = arena_copy(arena, facts->promises, sizeof *promises);
    promises->loop = (const LoopRecord *)(uintptr_t)map_get(&excerpt->records, (uintptr_t)promises->loop);
    facts->promises = promises;
    access->memory = facts;
}

static Insn *clone_into(Excerpt *excerpt, Block *block, const Insn *insn, unsigned depth) {
    Insn *clone = insn_clone(excerpt->part, insn);
    EACH_REGISTER (operand, clone)
        if (!operand_is_def(operand)) operand->reg = name_of(excerpt, operand->reg, depth);
    for (uint32_t at = 0; at < clone->result_count; at++)
        insn_set_result(excerpt->part, clone, at, map_get(&excerpt->names, clone->operands[at].reg));
    if (insn_accesses_memory(clone) && clone->memory->promises) renew_promises(excerpt, clone);
    insn_insert(block, NULL, clone);
    return clone;
}

static bool is_narrow(const Function *function, Type type) {
    return !type_lanes(type) && type_bits(type) <= 32 && !target_class_of(target_of(function), type);
}

/* A pair that no one register holds comes in as its halves, a narrow value in a word, and a vector that
 * is not lowered yet as one lane. */
static void add_parameter(Excerpt *excerpt, Reg name) {
    Function *part = excerpt->part;
    Builder builder = {.function = part, .block = excerpt->entry};
    if (is_narrow(part, reg_type(part, name))) {
        Reg word = reg_create(part, TYPE_I32);
        add_parameter(excerpt, word);
        Reg bits = build_convert(&builder, OP_TRUNC, type_as_integer(reg_type(part, name)), word);
        build_copy(&builder, name, build_convert(&builder, OP_BITCAST, reg_type(part, name), bits));
        return;
    }
    if (target_class_of(target_of(part), reg_type(part, name)) &&
        (excerpt->whole->has_lowered_vectors || !type_lanes(reg_type(part, name)))) {
        PUSH(part->arena, excerpt->parameters, operand_def(name));
        return;
    }
    if (type_lanes(reg_type(part, name))) {
        Reg element = reg_create(part, type_element(reg_type(part, name)));
        add_parameter(excerpt, element);
        build_insn(&builder, OP_SPLAT, OPERANDS(operand_def(name), operand_use(element)));
        return;
    }
    if (type_bits(reg_type(part, name)) > 64) {
        Reg address = reg_create(part, TYPE_I32);
        add_parameter(excerpt, address);
        MemoryFacts facts = {.size = type_bytes(reg_type(part, name)), .align = 8};
        build_copy(&builder, name, build_load(&builder, OP_LOAD, reg_type(part, name), address, facts));
        return;
    }
    Reg halves[] = {reg_create(part, TYPE_I32), reg_create(part, TYPE_I32)};
    for (unsigned half = 0; half < 2; half++) add_parameter(excerpt, halves[half]);
    build_insn(&builder, OP_PAIR, OPERANDS(operand_def(name), operand_use(halves[0]), operand_use(halves[1])));
}

static Reg name_of(Excerpt *excerpt, Reg reg, unsigned depth) {
    if (map_get(&excerpt->names, reg)) return map_get(&excerpt->names, reg);
    const Insn *def = reg_def(excerpt->whole, reg);
    if (!def->block) return reg_floating(excerpt->part, def->op, reg_type(excerpt->whole, reg), def->operands[1]);
    bool is_new = def->id >= excerpt->first_new,
         is_plain = insn_is_pure(def) || (is_load_opcode(def->op) && !insn_guard(def));
    Reg name = create_name(excerpt, reg);
    if (is_plain && def->op != OP_PHI && def->result_count == 1 && (depth || is_new))
        clone_into(excerpt, excerpt->entry, def, is_new ? depth : insn_is_pure(def) ? depth - 1 : 0);
    else add_parameter(excerpt, name);
    return name;
}

static void create_blocks(Excerpt *excerpt) {
    Function *part = excerpt->part;
    const Loop *loop = excerpt->loop;
    excerpt->entry = block_create(part), excerpt->preheader = block_create(part), excerpt->exit = block_create(part);
    excerpt->blocks = NEW_ARRAY(part->arena, Block *, loop->end - loop->header->order);
    EACH_LOOP_BLOCK (block, excerpt->whole, loop) {
        Block *own = excerpt->blocks[block->order - loop->header->order] = block_create(part);
        own->odds = block->odds;
        if (block->record) {
            own->record = arena_copy(part->arena, block->record, sizeof *block->record);
            *map_at(part->arena, &excerpt->records, (uintptr_t)block->record) = (uintptr_t)own->record;
        }
        EACH_INSN (insn, block)
            EACH_VIRTUAL_DEF (def, insn) create_name(excerpt, def->reg);
    }
}

/* No convention has a place for every vector that is not lowered yet, so one goes to memory. */
static void add_result(Excerpt *excerpt, Reg name) {
    Builder builder = {.function = excerpt->part, .block = excerpt->exit};
    Type type = built_type(&builder, name);
    if (excerpt->whole->has_lowered_vectors || !type_lanes(type)) {
        PUSH(excerpt->part->arena, excerpt->results, operand_use(name));
        return;
    }
    Reg address = reg_create(excerpt->part, TYPE_I32);
    add_parameter(excerpt, address);
    build_store(&builder, OP_STORE, name, address, (MemoryFacts){.size = type_bytes(type), .align = 8});
}

static void copy_body(Excerpt *excerpt, const uint32_t *uses) {
    const Loop *loop = excerpt->loop;
    Map inner_uses = {0};
    EACH_LOOP_BLOCK (block, excerpt->whole, loop)
        EACH_INSN (insn, block) {
            Insn *clone = clone_into(excerpt, excerpt->blocks[block->order - loop->header->order], insn, INPUT_DEPTH);
            EACH_USE (use, insn) ++*map_at(excerpt->part->arena, &inner_uses, use->reg);
            EACH_TARGET (target, clone)
                target->block = loop_contains(loop, target->block)
                                    ? excerpt->blocks[target->block->order - loop->header->order]
                                : insn->op == OP_PHI ? excerpt->preheader
                                                     : excerpt->exit;
        }
    EACH_LOOP_BLOCK (block, excerpt->whole, loop)
        EACH_INSN (insn, block)
            EACH_VIRTUAL_DEF (def, insn)
                if (insn->id < excerpt->first_new && uses[def->reg] > map_get(&inner_uses, def->reg))
                    add_result(excerpt, name_of(excerpt, def->reg, 0));
}

/* Inner loops may be counted only because of what these branches have tested. Returns the first of the new blocks. */
static Block *copy_guards(Excerpt *excerpt) {
    Function *part = excerpt->part;
    Block *next = excerpt->preheader, *away = block_create(part);
    const Block *below = loop_preheader(excerpt->loop);
    build_insn(&(Builder){.function = part, .block = away}, OP_RETURN, NULL, 0);
    for (unsigned tries = 0; tries < GUARDS_TRIED && below->dominator; tries++, below = below->dominator) {
        Opcode op;
        const Insn *compare =
            below->predecessors.count == 1 ? edge_condition(excerpt->whole, below->dominator, below, &op) : NULL;
        if (!compare ||
            (!map_get(&excerpt->names, insn_input(compare, 0)) && !map_get(&excerpt->names, insn_input(compare, 1))))
            continue;
        Builder builder = {.function = part, .block = block_create(part)};
        Reg left = name_of(excerpt, insn_input(compare, 0), 1), right = name_of(excerpt, insn_input(compare, 1), 1);
        build_branch(&builder, build_binary(&builder, op, left, right), next, away);
        next = builder.block;
    }
    return next;
}

Function *excerpt_loop(Function *function, const Loop *loop, const uint32_t *uses, uint32_t first_new, Reg *count) {
    Function *part = create_function(function);
    Excerpt excerpt = {function, part, loop, .first_new = first_new};
    create_blocks(&excerpt);
    copy_body(&excerpt, uses);
    *count = name_of(&excerpt, *count, INPUT_DEPTH);
    Block *first = loop->is_innermost ? excerpt.preheader : copy_guards(&excerpt);
    build_jump(&(Builder){.function = part, .block = excerpt.entry}, first);
    build_jump(&(Builder){.function = part, .block = excerpt.preheader}, excerpt.blocks[0]);
    build_insn(&(Builder){.function = part, .block = excerpt.exit}, OP_RETURN, excerpt.results.items,
               excerpt.results.count);
    insn_insert(excerpt.entry, excerpt.entry->first,
                insn_create(part, OP_ENTRY, excerpt.parameters.items, excerpt.parameters.count));
    part->signature.arguments = NEW_ARRAY(part->arena, ArgumentFacts, excerpt.parameters.count);
    cfg_analyse(part);
    return part;
}
