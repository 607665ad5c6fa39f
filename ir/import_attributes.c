/* Imports the attributes of functions and the flags of the module. What is refused here would, if it were dropped,
 * change what the program does or take away a protection. What is warned of matters only to some callers and tools. */
#include "ir/importer.h"
#include "support/words.h"
#include "targets/target.h"

#include <stdlib.h>
static bool has_attribute(const Importer *importer, LLVMValueRef source, AttributeKind kind) {
    return import_attribute(importer, source, LLVMAttributeFunctionIndex, kind);
}

static bool is_switched_on(const Importer *importer, LLVMValueRef source, const char *key) {
    const char *value = import_string_attribute(importer->function->scratch, source, key);
    return value && !strcmp(value, "true");
}

static void refuse_attributes(Importer *importer, LLVMValueRef source) {
    static const AttributeKind kinds[] = {ATTRIBUTE_SAFESTACK, ATTRIBUTE_SHADOWCALLSTACK,
                                          ATTRIBUTE_SPECULATIVE_LOAD_HARDENING};
    static const char *const keys[] = {"cmse_nonsecure_entry",
                                       "branch-target-enforcement",
                                       "sign-return-address",
                                       "save-fp",
                                       "probe-stack",
                                       "split-stack",
                                       "zero-call-used-regs",
                                       "patchable-function-entry",
                                       "instrument-function-entry-inlined"};
    for (size_t at = 0; at < COUNT_OF(kinds); at++)
        import_refuse_attribute(importer, source, LLVMAttributeFunctionIndex, kinds[at]);
    for (size_t at = 0; at < COUNT_OF(keys); at++) {
        const char *value = import_string_attribute(importer->function->scratch, source, keys[at]);
        if (value && word_index("false|none|skip", value) < 0)
            fail(importer->diagnostics, "unsupported attribute '%s'", keys[at]);
    }
    if (LLVMHasPrefixData(source) || LLVMHasPrologueData(source))
        fail(importer->diagnostics, "unsupported prefix or prologue data");
    if (LLVMGetGC(source)) fail(importer->diagnostics, "unsupported garbage collector");
}

static void warn_of_ignored_attributes(Function *function, LLVMValueRef source) {
    static const char *const keys[] = {"stackrealign", "function-instrument", "xray-instruction-threshold"};
    for (size_t at = 0; at < COUNT_OF(keys); at++) {
        const char *value = import_string_attribute(function->scratch, source, keys[at]);
        if (value && word_index("false|xray-never", value) < 0)
            module_warn(function->module, function->symbol, (SourceLocation){0},
                        arena_format(function->module->arena, "the attribute '%s' is ignored", keys[at]));
    }
}

static void check_interrupt(Importer *importer, LLVMValueRef source) {
    const Target *target = target_of(importer->function);
    bool is_handler = import_string_attribute(importer->function->scratch, source, "interrupt");
    uint64_t align = import_attribute_value(importer, source, LLVMAttributeFunctionIndex, ATTRIBUTE_ALIGNSTACK);
    if (is_handler && !target->has_plain_interrupts) fail(importer->diagnostics, "unsupported attribute 'interrupt'");
    if (align && (!is_handler || align > target->stack_align))
        fail(importer->diagnostics, "unsupported attribute 'alignstack'");
}

static Protection stack_protection(const Importer *importer, LLVMValueRef source) {
    if (has_attribute(importer, source, ATTRIBUTE_SSPREQ)) return PROTECT_ALWAYS;
    if (has_attribute(importer, source, ATTRIBUTE_SSPSTRONG)) return PROTECT_ANY_OBJECT;
    return has_attribute(importer, source, ATTRIBUTE_SSP) ? PROTECT_BUFFERS : PROTECT_NEVER;
}

void import_function_attributes(Importer *importer, LLVMValueRef source) {
    Function *function = importer->function;
    refuse_attributes(importer, source);
    warn_of_ignored_attributes(function, source);
    check_interrupt(importer, source);
    function->frame.is_naked = has_attribute(importer, source, ATTRIBUTE_NAKED);
    function->frame.protection = function->frame.is_naked ? PROTECT_NEVER : stack_protection(importer, source);
    function->exceptions.needs_table =
        !has_attribute(importer, source, ATTRIBUTE_NOUNWIND) || has_attribute(importer, source, ATTRIBUTE_UWTABLE);
    function->optimise_size =
        has_attribute(importer, source, ATTRIBUTE_OPTSIZE) || has_attribute(importer, source, ATTRIBUTE_MINSIZE);
    importer->forbids_tail_calls = is_switched_on(importer, source, "disable-tail-calls");
    function->forbids_jump_tables = is_switched_on(importer, source, "no-jump-tables");
    const char *size_limit = import_string_attribute(function->scratch, source, "warn-stack-size");
    function->frame.warning_size = size_limit ? strtoul(size_limit, NULL, 10) : UINT32_MAX;
    const char *large_array = import_string_attribute(function->scratch, source, "stack-protector-buffer-size");
    importer->least_large_array = large_array ? strtoul(large_array, NULL, 10) : 8;
    const char *records = import_string_attribute(function->scratch, source, "frame-pointer");
    if (records) function->options.records = MAX(word_index(RECORD_POLICIES, records), 0);
}

static LLVMValueRef module_flag(Importer *importer, const char *name) {
    LLVMMetadataRef flag = LLVMGetModuleFlag(importer->source, name, strlen(name));
    if (!flag) return NULL;
    /* A constant is unwrapped when it is read as a node's operand. */
    LLVMValueRef node = LLVMMetadataAsValue(importer->context, LLVMMDNodeInContext2(importer->context, &flag, 1)),
                 value;
    LLVMGetMDNodeOperands(node, &value);
    return value;
}

uint32_t import_module_number(Importer *importer, const char *flag) {
    LLVMValueRef value = module_flag(importer, flag);
    return value && LLVMIsAConstantInt(value) ? (uint32_t)llvm_constant_word(value, 0) : 0;
}

void import_module_flags(Importer *importer) {
    static const char *const switches[] = {"branch-target-enforcement", "sign-return-address", "kcfi"};
    for (size_t at = 0; at < COUNT_OF(switches); at++)
        if (import_module_number(importer, switches[at]))
            fail(importer->diagnostics, "unsupported module flag '%s'", switches[at]);
    if (module_flag(importer, "stack-protector-guard-symbol") || module_flag(importer, "stack-protector-guard-offset"))
        fail(importer->diagnostics, "unsupported place for the stack protector's guard");
    importer->module->wide_character_size = import_module_number(importer, "wchar_size");
    importer->module->least_enum_size = import_module_number(importer, "min_enum_size");
    importer->module->dwarf_version = import_dwarf_version(importer);
}
