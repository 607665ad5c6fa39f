#include "layout/outline/outline.h"

#include "analysis/clobbers.h"
#include "analysis/unit_liveness.h"
#include "ir/cfg.h"
#include "layout/outline/steps.h"

static const Symbol *symbol_of(const Function *function) { return module_symbol(function->module, function->symbol); }

/* A function in a section of its own choosing may run where the rest of the code cannot be reached. The steps of assembly,
 * and those round a non-secure call, do not say all that they touch. */
bool may_outline_from(const Function *function) {
    bool is_wanted =
        function->options.outlining == OUTLINE_ALWAYS ||
        (function->options.outlining == OUTLINE_FOR_MINSIZE && function->minimise_size && function->options.level);
    if (!is_wanted || function->forbids_outlining || has_safeguards(function) || function->machine->stops_speculation ||
        symbol_of(function)->section || function->machine->has_long_calls || function->frame.is_naked ||
        function->frame.is_reentered)
        return false;
    EACH_FUNCTION_INSN (insn, function)
        if (insn_is_assembly(insn) || (insn->op == OP_CALL && insn->signature->is_non_secure)) return false;
    return true;
}

static Operand reference_to(const Function *from, const Function *to) {
    return operand_indexed(OPERAND_SYMBOL, module_symbol_named(from->module, symbol_of(to)->name));
}

/* ---- Twins ---- */

static bool may_have_twin(const Function *function) {
    return !function->exceptions.personality && !function->labels.all.count;
}

/* The jump must reach these very bytes, and a linker may replace or wrap what a global name stands for. */
static Operand reference_to_code(const Function *from, Function *twin) {
    if (!twin->local_name) twin->local_name = arena_format(twin->arena, ".L%s$local", symbol_of(twin)->name);
    SymbolId id = module_symbol_named(from->module, twin->local_name);
    Symbol *symbol = module_symbol(from->module, id);
    symbol->linkage = LINKAGE_PRIVATE;
    symbol->is_function = symbol->is_local = true;
    return operand_indexed(OPERAND_SYMBOL, id);
}

static void become_jump(Function *function, Function *twin) {
    Block *block = block_create(function);
    insn_insert(block, NULL, insn_create(function, OP_TAIL_CALL, OPERANDS(reference_to_code(function, twin))));
    function->blocks.items[0] = block, function->blocks.count = 1;
    function->frame = (Frame){.anchor = target_of(function)->stack_pointer,
                              .twin = arena_copy(function->arena, &function->frame, sizeof(Frame))};
    function->table_count = 0;
    function->source = NULL;
}

/* Adds the function's steps, unless it can go to a twin that came before it. The linker may drop one in a group. */
static void read_function(Steps *steps, Map *firsts, Function *function) {
    uint32_t start = steps->all.count, number = add_steps(steps, function), bytes = 0;
    for (uint32_t at = start; at < steps->all.count; at++) bytes += steps->all.items[at].bytes;
    Function *twin = (Function *)(uintptr_t)map_get(firsts, number);
    if (!may_have_twin(function) || bytes <= target_of(function)->output.call_bytes) return;
    if (twin) become_jump(function, twin), steps->all.count = start;
    else if (!symbol_of(function)->group.name) *map_at(steps->arena, firsts, number) = (uintptr_t)function;
}

/* ---- Runs ---- */

static SymbolId new_symbol(Module *layer, uint32_t *number) {
    SymbolId id = 0;
    while (id < layer->first_own)
        id = module_symbol_named(layer, arena_format(layer->arena, "OUTLINED_FUNCTION_%u", (*number)++));
    Symbol *symbol = module_symbol(layer, id);
    symbol->linkage = LINKAGE_INTERNAL;
    symbol->is_function = symbol->is_defined = symbol->is_local = true;
    return id;
}

/* A run that leaves starts in its function's frame, and is unwound as that is. Any other looks like a leaf. */
static Function *empty_body(const CodeStep *first, Linkup linkup, uint32_t *number) {
    const Function *home = first->function;
    Function *body = arena_copy(home->arena, home, sizeof *home);
    body->symbol = new_symbol(home->module, number);
    body->blocks = (BlockVector){0};
    block_create(body);
    body->table_count = 0, body->labels = (Labels){0}, body->has_type_hash = false, body->local_name = NULL,
    body->source = NULL;
    body->exceptions = (Exceptions){.needs_table = home->exceptions.needs_table || home->exceptions.personality};
    body->optimise_size = true;
    if (linkup == BY_JUMP) body->frame.given = first->frame, body->frame.size = 0;
    else body->frame = (Frame){.anchor = target_of(home)->stack_pointer};
    return body;
}

static Function *build_body(const CodeStep *first, const Repeat *repeat, uint32_t *number) {
    Function *body = empty_body(first, repeat->linkup, number);
    Block *block = body->blocks.items[0];
    for (const Insn *insn = first->first; insn != first[repeat->length - 1].last->next; insn = insn->next) {
        Insn *copy = insn->op == OP_CALL && repeat->linkup == BY_THUNK
                         ? insn_create(body, OP_TAIL_CALL, insn->operands + insn->result_count, 1)
                         : insn_clone(body, insn);
        copy->flags = insn->flags;
        insn_insert(block, NULL, copy);
    }
    if (repeat->linkup == BY_CALL) insn_insert(block, NULL, insn_create(body, OP_RETURN, NULL, 0));
    return body;
}

static bool may_share_entry(const Function *before, const Function *body) {
    return !body->module->options.function_sections && before->machine == body->machine &&
           !before->exceptions.needs_table && !body->exceptions.needs_table;
}

/* It says what the way there may change, and the run itself says the rest. */
static void build_linkup(const CodeStep *first, const Repeat *repeat, const Function *body) {
    Function *function = first->function;
    const Convention *convention = target_of(function)->calls.convention;
    Insn *call = insn_create(function, repeat->linkup == BY_JUMP ? OP_TAIL_CALL : OP_CALL,
                             OPERANDS(reference_to(function, body)));
    for (const uint8_t *reg = convention->veneer_registers; *reg; reg++)
        insn_add_operand(function, call, operand_def(*reg));
    if (repeat->linkup != BY_JUMP) insn_add_operand(function, call, operand_def(convention->link_register));
    Signature signature = {.spared = target_call_clobbers(target_of(function))};
    call->signature = arena_copy(function->arena, &signature, sizeof signature);
    call->location = first[repeat->linkup == BY_THUNK ? repeat->length - 1 : 0].last->location;
    insn_insert(first->first->block, first->first, call);
    for (Insn *insn = first->first; insn != first[repeat->length - 1].last->next; insn = insn->next)
        insn->flags |= INSN_OUTLINED;
}

FunctionVector outline_repeats(Arena *arena, FunctionVector functions, void (*check)(Function *function)) {
    Steps steps = {.arena = arena};
    Map firsts = {0}, changed = {0};
    EACH (function, functions) read_function(&steps, &firsts, function), arena_reset(function->scratch);
    RepeatVector repeats = choose_repeats(&steps);
    FunctionVector bodies = {0};
    uint32_t number = 0;
    EACH (repeat, repeats) {
        Function *body = build_body(&steps.all.items[repeat.starts.items[0]], &repeat, &number);
        body->exceptions.shares_entry = bodies.count && may_share_entry(LAST(bodies), body);
        PUSH(arena, bodies, body);
        EACH (start, repeat.starts) {
            build_linkup(&steps.all.items[start], &repeat, LAST(bodies));
            *map_at(arena, &changed, steps.all.items[start].function->symbol) = true;
        }
    }
    EACH (function, functions)
        if (map_get(&changed, function->symbol)) check(function), arena_reset(function->scratch);
    /* A backtrace through a thunk should find the function as it is at the run's own call. */
    EACH (repeat, repeats)
        EACH (start, repeat.starts) {
            const CodeStep *first = &steps.all.items[start];
            if (repeat.linkup == BY_THUNK)
                insn_move(first->first->block, first[repeat.length - 1].first, first->first->previous);
        }
    return bodies;
}
