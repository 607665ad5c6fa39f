#include "driver/held.h"

#include "analysis/clobbers.h"
#include "check/values.h"
#include "emit/passes.h"
#include "layout/outline/outline.h"
#include "lower/transfer.h"

/* In instructions of the input. A long function changes every register anyway, and helpers are compiled on one thread. */
enum { LONGEST_HELPER = 200, ALL_HELPERS = 20000, DEEPEST_HELPER = 8 };

typedef struct {
    Compilation *compilation;
    Map is_visited;
    uint32_t length; /* of all the helpers so far */
} Search;

Workbench *helper_of(const Compilation *compilation, LLVMValueRef source) {
    return (Workbench *)(uintptr_t)map_get(&compilation->helpers, import_known_symbol(compilation->importer, source));
}

static void free_scratch(Workbench *workbench) {
    for (unsigned at = 0; at < SCRATCH_ARENAS; at++) arena_free(&workbench->scratch[at]);
}

static void compile_helper(Compilation *compilation, LLVMValueRef source) {
    Workbench *workbench = compilation_workbench(compilation, &compilation->diagnostics);
    Function *function = compilation_import(compilation, workbench, source);
    pipeline_run(function, &compilation->options, &compilation->stopwatch, NULL);
    workbench->spared = find_spared_units(function);
    free_scratch(workbench);
    *map_at(&compilation->module_arena, &compilation->helpers, function->symbol) = (uintptr_t)workbench;
}

static bool is_own_function(LLVMValueRef source) {
    return LLVMIsAFunction(source) && !LLVMIsDeclaration(source) &&
           (LLVMGetLinkage(source) == LLVMInternalLinkage || LLVMGetLinkage(source) == LLVMPrivateLinkage);
}

static bool find_helper(Search *search, LLVMValueRef source, unsigned depth);

static bool suits_helper(Search *search, LLVMValueRef insn, unsigned depth) {
    if (!LLVMIsACallInst(insn)) return !LLVMIsAInvokeInst(insn) && !LLVMIsACallBrInst(insn);
    LLVMValueRef callee = LLVMGetCalledValue(insn);
    return (LLVMIsAFunction(callee) && LLVMGetIntrinsicID(callee)) || find_helper(search, callee, depth + 1);
}

/* A helper is a short local function that calls only helpers. It is compiled after those. */
static bool find_helper(Search *search, LLVMValueRef source, unsigned depth) {
    Compilation *compilation = search->compilation;
    if (!is_own_function(source) || depth > DEEPEST_HELPER) return false;
    if ((*map_at(&compilation->module_arena, &search->is_visited, (uintptr_t)source))++)
        return helper_of(compilation, source);
    uint32_t length = 0;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(source); block; block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef insn = LLVMGetFirstInstruction(block); insn; insn = LLVMGetNextInstruction(insn))
            if (++length > LONGEST_HELPER || !suits_helper(search, insn, depth)) return false;
    if (search->length > ALL_HELPERS) return false;
    search->length += length;
    compile_helper(compilation, source);
    return true;
}

void compile_helpers(Compilation *compilation) {
    Search search = {.compilation = compilation};
    if (!compilation->options.code.level || !compilation->options.code.learns_clobbers) return;
    for (LLVMValueRef source = NULL; (source = compilation_next(compilation, source));) find_helper(&search, source, 0);
}

/* A landing pad gets no such promise from the unwinder, and a call that leaves the secure state clears the registers. */
void note_helper_calls(const Compilation *compilation, Function *function) {
    if (!compilation->helpers.count) return;
    EACH_FUNCTION_INSN (call, function) {
        if (call->op != OP_CALL || call->signature->landing || call->signature->is_non_secure) continue;
        const Workbench *helper = (const Workbench *)(uintptr_t)map_get(&compilation->helpers, call->signature->callee);
        if (helper) own_signature(function, call)->spared = helper->spared;
    }
}

static void report_to(Workbench *workbench, Diagnostics *diagnostics) {
    Function *function = workbench->current;
    Arena *arenas[] = {&workbench->lasting, &workbench->function, &workbench->code[0], &workbench->code[1],
                       workbench->scratch};
    for (size_t at = 0; at < COUNT_OF(arenas); at++) arenas[at]->diagnostics = diagnostics;
    function->diagnostics = diagnostics;
    diagnostics->function = module_symbol(function->module, function->symbol)->name;
}

bool deliver_function(Compilation *compilation, Workbench *workbench) {
    if (compilation->waiting.count || may_outline_from(workbench->current)) {
        free_scratch(workbench);
        PUSH(&compilation->module_arena, compilation->waiting, workbench);
        return true;
    }
    report_to(workbench, compilation->module_arena.diagnostics);
    compilation_emit(compilation, workbench->current);
    if (map_get(&compilation->helpers, workbench->current->symbol)) free_scratch(workbench);
    return false;
}

static void check_outlined(Function *function) {
    function->diagnostics->function = module_symbol(function->module, function->symbol)->name;
    check_values(function);
}

void deliver_waiting(Compilation *compilation) {
    if (!compilation->waiting.count) return;
    Workbench *common = compilation_workbench(compilation, &compilation->diagnostics);
    FunctionVector candidates = {0};
    EACH (workbench, compilation->waiting) {
        report_to(workbench, &compilation->diagnostics);
        workbench->current->scratch = common->scratch;
        if (may_outline_from(workbench->current)) PUSH(&common->function, candidates, workbench->current);
    }
    compilation->diagnostics.pass = "outline";
    FunctionVector bodies = outline_repeats(&common->function, candidates, check_outlined);
    stopwatch_lap(&compilation->stopwatch, "outline");
    EACH (workbench, compilation->waiting) {
        report_to(workbench, &compilation->diagnostics);
        compilation_emit(compilation, workbench->current);
        arena_reset(common->scratch);
    }
    EACH (body, bodies) emit_function(compilation->emitter, compilation->debug, body);
}
