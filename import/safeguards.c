/* Imports what a function asks for round its own code, and the values that cross the edge of the secure state. */
#include "import/importer.h"
#include "machine/target.h"
#include "support/words.h"

#include <stdlib.h>

enum { MOST_NOPS = 4096 };

#define GNU_COUNTER "llvm.arm.gnu.eabi.mcount"

/* The value of an attribute that only some targets honour; or NULL. */
static const char *asked(Importer *importer, LLVMValueRef source, const char *key) {
    const char *value = import_string_attribute(importer->function->scratch, source, key);
    if (!value || word_index("false|none|skip|0", value) >= 0) return NULL;
    if (!target_of(importer->function)->calls.has_safeguards)
        fail(importer->diagnostics, "unsupported attribute '%s'", key);
    return value;
}

/* The place of its value among the choices, from 1; or 0. */
static unsigned chosen(Importer *importer, LLVMValueRef source, const char *key, const char *choices) {
    const char *value = asked(importer, source, key);
    if (value && word_index(choices, value) < 0)
        fail(importer->diagnostics, "attribute '%s' takes %s, not '%s'", key, choices, value);
    return value ? word_index(choices, value) + 1 : 0;
}

static uint32_t nop_count(Importer *importer, LLVMValueRef source, const char *key) {
    const char *value = asked(importer, source, key);
    unsigned long count = value ? strtoul(value, NULL, 10) : 0;
    if (count > MOST_NOPS) fail(importer->diagnostics, "attribute '%s' takes at most %d", key, MOST_NOPS);
    return count;
}

static const char *entry_callee(Importer *importer, LLVMValueRef source) {
    return import_string_attribute(importer->function->scratch, source, "instrument-function-entry-inlined");
}

/* Older IR says only in the module's flags, with a 1, what all its functions do. */
static void apply_module_flags(Importer *importer, LLVMValueRef source, Safeguards *safeguards) {
    Arena *scratch = importer->function->scratch;
    if (!target_of(importer->function)->calls.has_safeguards) return;
    if (!import_string_attribute(scratch, source, "branch-target-enforcement"))
        safeguards->marks_targets = import_module_number(importer, "branch-target-enforcement") == 1;
    if (!import_string_attribute(scratch, source, "sign-return-address") &&
        import_module_number(importer, "sign-return-address") == 1)
        safeguards->signing = import_module_number(importer, "sign-return-address-all") ? SIGN_ALWAYS : SIGN_IF_SAVED;
}

void import_safeguards(Importer *importer, LLVMValueRef source) {
    Function *function = importer->function;
    const char *counter = entry_callee(importer, source);
    /* The order of the choices spells the bits of `zeroing`. */
    unsigned zeroing = chosen(importer, source, "zero-call-used-regs",
                              "all|used|all-gpr|used-gpr|all-arg|used-arg|all-gpr-arg|used-gpr-arg");
    Safeguards safeguards = {.is_secure_entry = !!asked(importer, source, "cmse_nonsecure_entry"),
                             .marks_targets = !!asked(importer, source, "branch-target-enforcement"),
                             .signing = chosen(importer, source, "sign-return-address", "non-leaf|all"),
                             .zeroing = zeroing ? ZERO_ON_RETURN | (zeroing - 1) << 1 : 0,
                             .saves_floats = asked(importer, source, "save-fp") && !function->machine->lacks_float_bank,
                             .counts_calls = counter && !strcmp(counter, GNU_COUNTER) &&
                                             asked(importer, source, "instrument-function-entry-inlined"),
                             .nops_before = nop_count(importer, source, "patchable-function-prefix"),
                             .nops_after = nop_count(importer, source, "patchable-function-entry")};
    apply_module_flags(importer, source, &safeguards);
    if (function->frame.is_naked)
        safeguards.signing = safeguards.zeroing = safeguards.saves_floats = safeguards.counts_calls = 0;
    if (safeguards.saves_floats &&
        (LLVMCountParams(source) || safeguards.is_secure_entry ||
         LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(source))) != LLVMVoidTypeKind))
        fail(importer->diagnostics, "a handler that saves the floating registers takes no arguments and has no result");
    function->safeguards = safeguards;
}

/* A leading byte of 1 only forbids mangling. */
void import_entry_call(Importer *importer, LLVMValueRef source) {
    const char *name = entry_callee(importer, source);
    if (!name || importer->function->frame.is_naked || !strcmp(name, GNU_COUNTER)) return;
    name += *name == 1;
    if (word_index("mcount|_mcount|__mcount|__cyg_profile_func_enter_bare", name) < 0)
        fail(importer->diagnostics, "unsupported attribute 'instrument-function-entry-inlined'");
    build_library_call(&importer->builder, name, TYPE_NONE, NULL, 0, CONVENTION_DEFAULT);
}

/* ---- The edge of the secure state ---- */

bool import_is_non_secure(LLVMValueRef call) {
    static const char key[] = "cmse_nonsecure_call";
    return LLVMGetCallSiteStringAttribute(call, LLVMAttributeFunctionIndex, key, sizeof key - 1);
}

static bool is_half(Type type) { return type == TYPE_F16 || type == TYPE_BF16; }

Reg import_for_non_secure(Importer *importer, Reg value) {
    Builder *builder = &importer->builder;
    Type type = built_type(builder, value);
    if (type_lanes(type) && (type_total_bits(type) != 128 || type_bits(type) < 32) &&
        (type_total_bits(type) != 128 || type_bits(type) < 8 || !importer->function->machine->vectors))
        fail(importer->diagnostics, "a vector that does not fill its registers cannot leave the secure state");
    if (!is_half(type)) return value;
    Reg bits = build_convert(builder, OP_BITCAST, type_integer(16), value);
    return build_convert(builder, OP_BITCAST, TYPE_F32, build_convert(builder, OP_ZEXT, TYPE_I32, bits));
}

void secure_signature(Importer *importer, LLVMValueRef holder, Signature *signature, bool is_entry) {
    const char *what = is_entry ? "a secure entry function" : "a non-secure call";
    if (!target_of(importer->function)->calls.has_safeguards)
        fail(importer->diagnostics, "unsupported attribute 'cmse_nonsecure_call'");
    if (is_entry && signature->is_variadic) fail(importer->diagnostics, "%s cannot be variadic", what);
    for (unsigned index = 1; index <= MIN(signature->named_count, 2); index++)
        if (import_attribute(importer, holder, index, ATTRIBUTE_SRET))
            fail(importer->diagnostics, "%s cannot return its result in memory", what);
    for (ArgumentFacts *facts = signature->arguments; facts < signature->arguments + signature->named_count; facts++) {
        if (facts->is_byval) fail(importer->diagnostics, "%s cannot take arguments on the stack", what);
        facts->extension = is_entry ? EXTEND_NONE : facts->extension ? facts->extension : EXTEND_ZERO;
    }
    Extension *result = &signature->result_extension;
    *result = !is_entry ? EXTEND_NONE : *result ? *result : EXTEND_ZERO;
    EACH_POINTER (field, signature->result_layout.fields)
        if (is_entry && is_half(field->type)) field->type = TYPE_F32;
}
