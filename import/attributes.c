/* Imports the attributes of functions, and the flags and notes of the module. import/inputs.def says which are refused. */
#include "import/importer.h"
#include "import/inputs.h"
#include "machine/target.h"
#include "support/words.h"

#include <stdlib.h>

/* Values with which an attribute or a flag asks for nothing. */
#define IDLE_VALUES "false|none|skip|0|global"
/* As for the attribute alignstack. */
enum { MOST_STACK_ALIGN = 256 };

static bool has_attribute(const Importer *importer, LLVMValueRef source, AttributeKind kind) {
    return import_attribute(importer, source, LLVMAttributeFunctionIndex, kind);
}

static bool is_switched_on(const Importer *importer, LLVMValueRef source, const char *key) {
    const char *value = import_string_attribute(importer->function->scratch, source, key);
    return value && !strcmp(value, "true");
}

static bool is_refused(AnnotationPlace place, const char *name, const char *value) {
    if (place == AS_METADATA) return input_is_refused(INPUT_METADATA, name);
    return (input_is_refused(INPUT_CALL_ATTRIBUTE, name) ||
            (place == ON_DEFINITION && input_is_refused(INPUT_ATTRIBUTE, name))) &&
           word_index(IDLE_VALUES, value) < 0;
}

static void refuse_annotations(Importer *importer, LLVMValueRef source) {
    AnnotationPlace place;
    const char *refused = llvm_find_annotation(source, is_refused, &place);
    if (refused)
        fail(importer->diagnostics, "unsupported %s '%s'", place == AS_METADATA ? "metadata" : "attribute", refused);
    if (LLVMHasPrefixData(source) || LLVMHasPrologueData(source))
        fail(importer->diagnostics, "unsupported prefix or prologue data");
    if (LLVMGetGC(source)) fail(importer->diagnostics, "unsupported garbage collector");
}

static void warn_of_tracing(Function *function, LLVMValueRef source) {
    static const char *const keys[] = {"function-instrument", "xray-instruction-threshold"};
    for (size_t at = 0; at < COUNT_OF(keys); at++) {
        const char *value = import_string_attribute(function->scratch, source, keys[at]);
        if (value && strcmp(value, "xray-never") != 0)
            module_warn(function->module, WARNING_IGNORED, function->symbol, function->location,
                        arena_format(function->module->arena, "the attribute '%s' is ignored", keys[at]));
    }
}

/* A function that says how its stack is aligned does not trust its caller's, unless the hardware is that caller. */
static void import_stack_alignment(Importer *importer, LLVMValueRef source) {
    Function *function = importer->function;
    const Target *target = target_of(function);
    bool is_handler = import_string_attribute(function->scratch, source, "interrupt");
    if (is_handler && !target->calls.has_plain_interrupts)
        fail(importer->diagnostics, "unsupported attribute 'interrupt'");
    uint32_t own = import_attribute_value(importer, source, LLVMAttributeFunctionIndex, ATTRIBUTE_ALIGNSTACK),
             align = MAX(MAX(own, importer->stack_align), target->stack_align);
    bool distrusts = !(is_handler && function->machine->aligns_handlers) &&
                     (own || import_string_attribute(function->scratch, source, "stackrealign"));
    if (function->frame.is_naked || (!distrusts && align == target->stack_align)) return;
    function->frame.align = align;
    function->frame.has_record = true;
}

static void import_type_hash(Function *function, LLVMValueRef source) {
    LLVMValueRef signature = llvm_object_metadata(source, "func_sanitize", 0),
                 hash = llvm_object_metadata(source, "func_sanitize", 1);
    if (!signature) return;
    if (!hash || !LLVMIsAConstantInt(signature) || !LLVMIsAConstantInt(hash))
        fail(function->diagnostics, "malformed metadata 'func_sanitize'");
    function->has_type_hash = true;
    function->type_signature = llvm_constant_word(signature, 0);
    function->type_hash = llvm_constant_word(hash, 0);
}

static Protection stack_protection(const Importer *importer, LLVMValueRef source) {
    if (has_attribute(importer, source, ATTRIBUTE_SSPREQ)) return PROTECT_ALWAYS;
    if (has_attribute(importer, source, ATTRIBUTE_SSPSTRONG)) return PROTECT_ANY_OBJECT;
    return has_attribute(importer, source, ATTRIBUTE_SSP) ? PROTECT_BUFFERS : PROTECT_NEVER;
}

void import_function_attributes(Importer *importer, LLVMValueRef source) {
    Function *function = importer->function;
    refuse_annotations(importer, source);
    function->location = import_location(importer, llvm_function_location(source));
    function->frame.is_naked = has_attribute(importer, source, ATTRIBUTE_NAKED);
    import_stack_alignment(importer, source);
    import_type_hash(function, source);
    import_safeguards(importer, source);
    warn_of_tracing(function, source);
    function->frame.protection = function->frame.is_naked ? PROTECT_NEVER : stack_protection(importer, source);
    function->exceptions.needs_table =
        !has_attribute(importer, source, ATTRIBUTE_NOUNWIND) || has_attribute(importer, source, ATTRIBUTE_UWTABLE);
    function->forbids_outlining =
        has_attribute(importer, source, ATTRIBUTE_NOOUTLINE) ||
        LLVMGetStringAttributeAtIndex(source, LLVMAttributeFunctionIndex, "nooutline", strlen("nooutline"));
    function->forbids_implicit_vectors = has_attribute(importer, source, ATTRIBUTE_NOIMPLICITFLOAT);
    function->minimise_size = has_attribute(importer, source, ATTRIBUTE_MINSIZE);
    function->optimise_size = function->minimise_size || has_attribute(importer, source, ATTRIBUTE_OPTSIZE);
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

static const char *text_of(Importer *importer, LLVMValueRef value) {
    unsigned length = 0;
    const char *text = value ? LLVMGetMDString(value, &length) : NULL;
    return import_string(importer->module->arena, text, length);
}

static void refuse_module_flags(Importer *importer) {
    EACH_REFUSAL (refusal, INPUT_MODULE_FLAG) {
        LLVMValueRef value = module_flag(importer, refusal->name);
        if (value &&
            (LLVMIsAConstantInt(value) ? !LLVMIsNull(value) : word_index(IDLE_VALUES, text_of(importer, value)) < 0))
            fail(importer->diagnostics, "unsupported module flag '%s'", refusal->name);
    }
}

static void import_notes(Importer *importer, NoteKind kind, const char *name) {
    Module *module = importer->module;
    unsigned count = LLVMGetNamedMetadataNumOperands(importer->source, name);
    LLVMValueRef *nodes = NEW_ARRAY(module->arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(importer->source, name, nodes);
    for (LLVMValueRef *node = nodes; node < nodes + count; node++) {
        LLVMValueRef *texts = NEW_ARRAY(module->arena, LLVMValueRef, LLVMGetMDNodeNumOperands(*node));
        LLVMGetMDNodeOperands(*node, texts);
        for (unsigned at = 0; at < LLVMGetMDNodeNumOperands(*node); at++)
            PUSH(module->arena, module->notes[kind], text_of(importer, texts[at]));
    }
}

static Denormals denormals_of(Importer *importer, LLVMValueRef source) {
    const char *mode = import_string_attribute(importer->module->arena, source, "denormal-fp-math");
    int index =
        mode ? word_index("preserve-sign|positive-zero|preserve-sign,preserve-sign|positive-zero,positive-zero", mode)
             : -1;
    return index < 0 ? DENORMALS_KEPT : DENORMALS_KEEP_SIGN + index % 2;
}

static Denormals shared_denormals(Importer *importer) {
    Denormals shared = DENORMALS_KEPT;
    for (LLVMValueRef source = LLVMGetFirstFunction(importer->source); source; source = LLVMGetNextFunction(source)) {
        if (LLVMIsDeclaration(source)) continue;
        Denormals own = denormals_of(importer, source);
        if (own == DENORMALS_KEPT || (shared && own != shared)) return DENORMALS_KEPT;
        shared = own;
    }
    return shared;
}

void import_module_flags(Importer *importer) {
    static const char *const notes[NOTE_KIND_COUNT] = {"llvm.ident", "llvm.commandline", "llvm.dependent-libraries",
                                                       "llvm.linker.options"};
    refuse_module_flags(importer);
    for (NoteKind kind = 0; kind < NOTE_KIND_COUNT; kind++) import_notes(importer, kind, notes[kind]);
    importer->stack_align = import_module_number(importer, "override-stack-alignment");
    if (importer->stack_align & (importer->stack_align - 1) || importer->stack_align > MOST_STACK_ALIGN)
        fail(importer->diagnostics, "unsupported alignment of the stack: %u", importer->stack_align);
    importer->module->denormals = shared_denormals(importer);
    importer->module->marks_targets = import_module_number(importer, "branch-target-enforcement");
    importer->module->signs_returns = import_module_number(importer, "sign-return-address");
    importer->module->wide_character_size = import_module_number(importer, "wchar_size");
    importer->module->least_enum_size = import_module_number(importer, "min_enum_size");
    importer->module->dwarf_version = import_dwarf_version(importer);
}
