/* Programs assert at compile time by a call that must be optimised away, so only the calls that are left count. */
#include "lower/passes.h"

static const char *complaint(Arena *arena, const Symbol *callee, const char *attribute, const char *reason) {
    return arena_format(arena, "call to '%s' declared with '%s' attribute%s%s", callee->name, attribute,
                        *reason ? ": " : "", reason);
}

void diagnose_calls(Function *function) {
    Module *module = function->module;
    EACH_FUNCTION_INSN (insn, function) {
        if (insn->op != OP_CALL && insn->op != OP_TAIL_CALL) continue;
        const Symbol *callee = module_symbol(module, insn->signature->callee);
        if (callee->call_error)
            fail_at(function->diagnostics, insn->location, "%s",
                    complaint(function->scratch, callee, "error", callee->call_error));
        if (callee->call_warning)
            module_warn(module, WARNING_CALL, function->symbol, insn->location ? *insn->location : (SourceLocation){0},
                        complaint(module->arena, callee, "warning", callee->call_warning));
    }
}
