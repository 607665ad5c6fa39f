/* Gives each of LLVM's globals a symbol, with its name in assembly, its linkage and its section. */
#include "import/importer.h"

#include <llvm-c/Comdat.h>

static Linkage import_linkage(LLVMValueRef global) {
    switch (LLVMGetLinkage(global)) {
    case LLVMExternalLinkage:
    case LLVMAvailableExternallyLinkage: return LINKAGE_EXTERNAL;
    case LLVMInternalLinkage: return LINKAGE_INTERNAL;
    case LLVMPrivateLinkage: return LINKAGE_PRIVATE;
    case LLVMCommonLinkage: return LINKAGE_COMMON;
    default: return LINKAGE_WEAK;
    }
}

bool import_is_emulated(const Importer *importer, LLVMValueRef global) {
    return importer->module->options.emulates_threads && llvm_thread_mode(global) != LLVMNotThreadLocal;
}

static const char *assembly_name(Importer *importer, LLVMValueRef global) {
    Arena *arena = importer->module->arena;
    size_t length;
    const char *name = LLVMGetValueName2(global, &length);
    if (memchr(name, '\0', length)) fail(importer->diagnostics, "a symbol's name holds a zero byte");
    bool is_verbatim = length && name[0] == '\1';
    const char *prefix = !is_verbatim && LLVMGetLinkage(global) == LLVMPrivateLinkage ? ".L" : "";
    if (import_is_emulated(importer, global)) prefix = arena_format(arena, "%s__emutls_v.", prefix);
    if (!length) return arena_format(arena, "%s__unnamed_%u", prefix, importer->module->symbols.count);
    return arena_format(arena, "%s%.*s", prefix, (int)length - is_verbatim, name + is_verbatim);
}

static const char *section_prefix(Importer *importer, LLVMValueRef global) {
    LLVMValueRef given = llvm_object_metadata(global, "section_prefix", 1);
    unsigned length = 0;
    const char *text = given ? LLVMGetMDString(given, &length) : NULL;
    if (length) return import_string(importer->module->arena, text, length);
    if (!LLVMIsAFunction(global)) return NULL;
    if (import_attribute(importer, global, LLVMAttributeFunctionIndex, ATTRIBUTE_HOT)) return "hot";
    return import_attribute(importer, global, LLVMAttributeFunctionIndex, ATTRIBUTE_COLD) ? "unlikely" : NULL;
}

static void describe_object(Importer *importer, LLVMValueRef global, Symbol *symbol) {
    const char *section = LLVMGetSection(global);
    size_t length;
    const char *group = llvm_comdat_name(global, &length);
    if (section && *section) symbol->section = arena_format(importer->module->arena, "%s", section);
    if (group)
        symbol->group =
            (SectionGroup){import_string(importer->module->arena, group, length),
                           LLVMGetComdatSelectionKind(LLVMGetComdat(global)) == LLVMNoDeduplicateComdatSelectionKind};
    symbol->section_prefix = section_prefix(importer, global);
    LLVMValueRef associate = llvm_object_metadata(global, "associated", 0);
    if (associate && LLVMIsAGlobalValue(associate)) symbol->associate = assembly_name(importer, associate);
    symbol->is_excluded = llvm_is_excluded(global);
    symbol->align = LLVMGetAlignment(global);
    if (symbol->is_function) {
        symbol->call_error = import_string_attribute(importer->module->arena, global, "dontcall-error");
        symbol->call_warning = import_string_attribute(importer->module->arena, global, "dontcall-warn");
        return;
    }
    symbol->is_constant = LLVMIsGlobalConstant(global);
    if (symbol->is_defined) symbol->align = llvm_variable_alignment(global);
}

SymbolId import_known_symbol(const Importer *importer, LLVMValueRef global) {
    return map_get(&importer->symbols, key_of(global));
}

SymbolId import_symbol(Importer *importer, LLVMValueRef global) {
    static const Visibility visibilities[] = {[LLVMDefaultVisibility] = VISIBILITY_DEFAULT,
                                              [LLVMHiddenVisibility] = VISIBILITY_HIDDEN,
                                              [LLVMProtectedVisibility] = VISIBILITY_PROTECTED};
    static const ThreadModel models[] = {[LLVMNotThreadLocal] = THREAD_SHARED,
                                         [LLVMGeneralDynamicTLSModel] = THREAD_DYNAMIC,
                                         [LLVMLocalDynamicTLSModel] = THREAD_DYNAMIC,
                                         [LLVMInitialExecTLSModel] = THREAD_INITIAL_EXEC,
                                         [LLVMLocalExecTLSModel] = THREAD_LOCAL_EXEC};
    uint64_t *id = map_at(importer->module->arena, &importer->symbols, key_of(global));
    if (*id) return *id;
    if (importer->function) fail(importer->diagnostics, "unsupported use of '%s'", assembly_name(importer, global));
    *id = module_symbol_named(importer->module, assembly_name(importer, global));
    Symbol *symbol = module_symbol(importer->module, *id);
    bool defines = !LLVMIsDeclaration(global) && LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage;
    if (symbol->is_defined && defines) fail(importer->diagnostics, "symbol '%s' is defined twice", symbol->name);
    if (symbol->is_defined) return *id;
    symbol->linkage = import_linkage(global);
    symbol->visibility = visibilities[LLVMGetVisibility(global)];
    symbol->is_function = LLVMGetTypeKind(LLVMGlobalGetValueType(global)) == LLVMFunctionTypeKind;
    symbol->is_defined = defines;
    symbol->is_resolver = LLVMIsAGlobalIFunc(global);
    symbol->is_local = llvm_is_local(global);
    symbol->is_emulated = import_is_emulated(importer, global);
    symbol->thread_model = symbol->is_emulated ? THREAD_SHARED : models[llvm_thread_mode(global)];
    symbol->has_significant_address =
        LLVMGetFirstUse(global) && !symbol->thread_model && LLVMGetUnnamedAddress(global) == LLVMNoUnnamedAddr;
    if (!LLVMIsAGlobalAlias(global) && !symbol->is_resolver) describe_object(importer, global, symbol);
    return *id;
}
