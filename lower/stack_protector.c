/* Keeps a copy of __stack_chk_guard above a function's objects, and checks it before each return. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "lower/passes.h"
#include "machine/references.h"

#define FAILURE_PROBABILITY 0.001f
static const MemoryFacts guard_facts = {.size = 4, .align = 4, .is_volatile = true, .is_guard = true};

static bool needs_protection(const Function *function) {
    const Frame *frame = &function->frame;
    if (frame->protection == PROTECT_NEVER) return false;
    EACH (slot, frame->slots)
        if (frame->protection == PROTECT_ANY_OBJECT || slot.exposure != HOLDS_NO_ARRAY) return true;
    return frame->protection == PROTECT_ALWAYS || frame->is_dynamic;
}

static SymbolId guard_symbol(const Function *function) {
    return module_symbol_named(function->module, "__stack_chk_guard");
}

static Reg build_guard_load(Builder *builder) {
    return build_load(builder, OP_LOAD, TYPE_I32, build_address_of(builder, guard_symbol(builder->function)),
                      guard_facts);
}

/* It takes a call to find a thread's own guard, and calls are lowered before anchor_stack_guards() runs. */
static Reg load_guard(Builder *builder) {
    const Symbol *guard = module_symbol(builder->function->module, guard_symbol(builder->function));
    if (guard->thread_model || guard->is_emulated) return build_guard_load(builder);
    return build_typed(builder, OP_STACK_GUARD, TYPE_I32, 0, 0, 0);
}

/* A call that must be a tail call is where the function really leaves. */
static void check_before(Function *function, Insn *exit, Reg copy, Block *failure) {
    const Insn *previous = exit->previous;
    if (previous && previous->op == OP_CALL && previous->signature->must_tail_call) exit = exit->previous;
    Builder builder = {.function = function, .block = cfg_insert_block(function, exit), .location = exit->location};
    Reg kept = build_load(&builder, OP_LOAD, TYPE_I32, copy, guard_facts);
    build_branch(&builder, build_binary(&builder, OP_NE, kept, load_guard(&builder)), failure, exit->block);
    builder.block->odds = (Odds){.chance = FAILURE_PROBABILITY};
}

void protect_stack(Function *function) {
    if (!needs_protection(function)) return;
    Reg copy = reg_address(function, OPERAND_SLOT, slot_create(function, SLOT_GUARD, 4, 4));
    Builder builder = builder_before(function, function->blocks.items[0]->first->next);
    build_store(&builder, OP_STORE, load_guard(&builder), copy, guard_facts);
    InsnVector exits = {0};
    EACH (block, function->blocks)
        if (block->last->op == OP_RETURN) PUSH(function->scratch, exits, block->last);
    builder = builder_at_end(function, block_create(function));
    build_library_call(&builder, "__stack_chk_fail", TYPE_NONE, NULL, 0, CONVENTION_DEFAULT);
    build_insn(&builder, OP_UNREACHABLE, NULL, 0);
    EACH (exit, exits) check_before(function, exit, copy, builder.block);
    cfg_analyse(function);
}

/* An address that waited in a register while a callee ran could be changed where the callee saved it. */
void anchor_stack_guards(Function *function) {
    if (function->frame.protection == PROTECT_NEVER) return;
    EACH_FUNCTION_INSN (insn, function) {
        if (insn->op != OP_STACK_GUARD) continue;
        Insn *previous = insn->previous;
        Builder builder = builder_before(function, insn);
        insn_replace(function, insn, build_guard_load(&builder));
        for (Insn *built = insn->previous; built != previous; built = built->previous) built->flags |= INSN_ANCHORED;
    }
}
