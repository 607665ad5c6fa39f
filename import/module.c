/* Imports all that a module holds outside its functions: variables, aliases, and the lists of constructors. */
#include "import/importer.h"
#include "machine/references.h"

enum { USUAL_PRIORITY = 65535 };

static const char *initialiser_section(const Module *module, bool constructs, unsigned priority) {
    static const char *const names[2][2] = {{".fini_array", ".init_array"}, {".dtors", ".ctors"}};
    const char *name = names[module->options.uses_ctors][constructs];
    if (priority >= USUAL_PRIORITY) return name;
    return module->options.uses_ctors ? arena_format(module->arena, "%s.%05u", name, USUAL_PRIORITY - priority)
                                      : arena_format(module->arena, "%s.%u", name, priority);
}

/* An entry is a priority, a function, and perhaps a global with whose comdat it is kept or dropped. */
static void import_initialiser(Importer *importer, LLVMValueRef entry, bool constructs) {
    Module *module = importer->module;
    LLVMValueRef function = LLVMGetAggregateElement(entry, 1), key = LLVMGetAggregateElement(entry, 2);
    if (LLVMIsNull(function)) return;
    unsigned priority = import_constant_bits(importer, LLVMGetAggregateElement(entry, 0));
    SymbolId owner = LLVMIsAGlobalValue(key) ? import_symbol(importer, key) : 0;
    if (owner && !module_symbol(module, owner)->is_defined) return;
    const char *name = arena_format(module->arena, ".Linitialiser.%u", module->symbols.count);
    Variable variable = {.symbol = module_symbol_named(module, name), .size = 4};
    *module_symbol(module, variable.symbol) = (Symbol){.name = name,
                                                       .linkage = LINKAGE_PRIVATE,
                                                       .is_defined = true,
                                                       .align = 4,
                                                       .group = module_symbol(module, owner)->group,
                                                       .section = initialiser_section(module, constructs, priority)};
    import_data(importer, &variable, function);
    PUSH(module->arena, module->variables, variable);
}

static uint32_t entry_count(LLVMValueRef list) {
    LLVMTypeRef type = LLVMGlobalGetValueType(list);
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetArrayLength2(type) : 0;
}

static void retain_entries(Importer *importer, LLVMValueRef list) {
    for (uint32_t at = 0; at < entry_count(list); at++) {
        SymbolId used = import_relocatable(importer, LLVMGetAggregateElement(LLVMGetInitializer(list), at)).symbol;
        if (used) module_symbol(importer->module, used)->is_retained = true;
    }
}

/* LLVM's own variables are lists: of constructors and destructors, of what must be kept, or only for the optimiser. */
static bool import_special_variable(Importer *importer, LLVMValueRef global) {
    size_t length;
    const char *name = LLVMGetValueName2(global, &length), *section = LLVMGetSection(global);
    if (!strcmp(name, "llvm.used")) retain_entries(importer, global);
    if (section && !strcmp(section, "llvm.metadata")) return true;
    if (LLVMGetLinkage(global) != LLVMAppendingLinkage) return false;
    if (!strcmp(name, "llvm.used") || !strcmp(name, "llvm.compiler.used")) return true;
    bool constructs = !strcmp(name, "llvm.global_ctors");
    if (!constructs && strcmp(name, "llvm.global_dtors") != 0)
        fail(importer->diagnostics, "unsupported appending variable '%s'", name);
    /* The older sections are run from their ends. */
    for (uint32_t at = 0, count = entry_count(global); at < count; at++)
        import_initialiser(importer,
                           LLVMGetAggregateElement(LLVMGetInitializer(global),
                                                   importer->module->options.uses_ctors ? count - 1 - at : at),
                           constructs);
    return true;
}

static bool is_mergeable_string(LLVMValueRef global, const Variable *variable) {
    if (!LLVMIsGlobalConstant(global) || LLVMGetUnnamedAddress(global) != LLVMGlobalUnnamedAddr ||
        !LLVMIsAConstantDataArray(LLVMGetInitializer(global)) || !LLVMIsConstantString(LLVMGetInitializer(global)))
        return false;
    const uint8_t *bytes = variable->pieces.items[0].bytes;
    return memchr(bytes, 0, variable->size) == bytes + variable->size - 1;
}

static void describe_placement(Importer *importer, LLVMValueRef global, Variable *variable) {
    static const char *const keys[PRAGMA_COUNT] = {"rodata-section", "data-section", "bss-section", "relro-section"};
    for (unsigned kind = 0; kind < PRAGMA_COUNT; kind++)
        variable->pragma_sections[kind] = llvm_variable_attribute(global, keys[kind]);
    module_symbol(importer->module, variable->symbol)->is_string = is_mergeable_string(global, variable);
}

static void import_variable(Importer *importer, LLVMValueRef global) {
    if (LLVMIsDeclaration(global) || LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage) return;
    if (import_special_variable(importer, global)) return;
    Variable variable = {.symbol = import_symbol(importer, global),
                         .size = llvm_allocation_size(importer->source, LLVMGlobalGetValueType(global))};
    import_data(importer, &variable, LLVMGetInitializer(global));
    if (import_is_emulated(importer, global)) variable = emulate_thread_variable(importer->module, variable);
    else describe_placement(importer, global, &variable);
    PUSH(importer->module->arena, importer->module->variables, variable);
}

static void import_alias(Importer *importer, LLVMValueRef alias) {
    Relocatable value = import_relocatable(importer, LLVMGetOperand(alias, 0));
    SymbolId id = import_symbol(importer, alias);
    Symbol *symbol = module_symbol(importer->module, id);
    if (!value.symbol || value.minus) fail(importer->diagnostics, "unsupported target of alias '%s'", symbol->name);
    symbol->aliasee = value.symbol;
    symbol->alias_offset = value.addend;
}

static void import_remaining_symbols(Importer *importer) {
    for (LLVMValueRef global = LLVMGetFirstGlobal(importer->source); global; global = LLVMGetNextGlobal(global))
        if (LLVMGetFirstUse(global)) import_symbol(importer, global);
    for (LLVMValueRef source = LLVMGetFirstFunction(importer->source); source; source = LLVMGetNextFunction(source)) {
        size_t length;
        bool is_intrinsic = !strncmp(LLVMGetValueName2(source, &length), "llvm.", 5);
        if (!LLVMIsDeclaration(source) || (LLVMGetFirstUse(source) && !is_intrinsic)) import_symbol(importer, source);
        declare_labels(importer, source);
    }
}

Importer *import_module(Module *module, LLVMModuleRef source) {
    Importer *importer = NEW(module->arena, Importer);
    *importer = (Importer){.module = module,
                           .diagnostics = module->arena->diagnostics,
                           .context = LLVMGetModuleContext(source),
                           .source = source,
                           .kinds = import_kind_numbers(LLVMGetModuleContext(source))};
    size_t length;
    const char *name = LLVMGetSourceFileName(source, &length);
    module->source_name = import_string(module->arena, name, length);
    const char *assembly = LLVMGetModuleInlineAsm(source, &length);
    module->assembly = import_string(module->arena, assembly, length);
    module->has_assembly_macros = import_may_define_macros(module->assembly);
    module->is_executable = llvm_is_executable(source);
    import_module_flags(importer);
    for (LLVMValueRef resolved = LLVMGetFirstGlobalIFunc(source); resolved; resolved = LLVMGetNextGlobalIFunc(resolved))
        import_alias(importer, resolved);
    for (LLVMValueRef global = LLVMGetFirstGlobal(source); global; global = LLVMGetNextGlobal(global))
        import_variable(importer, global);
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(source); alias; alias = LLVMGetNextGlobalAlias(alias))
        import_alias(importer, alias);
    import_remaining_symbols(importer);
    return importer;
}
