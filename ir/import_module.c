/* Imports symbols and the initialisers of variables. */
#include "ir/importer.h"
#include "ir/references.h"

enum { USUAL_PRIORITY = 65535 };

typedef struct {
    SymbolId symbol, minus;
    int64_t addend;
} Relocatable;

void import_refuse_type(Importer *importer, LLVMTypeRef type) {
    char *text = LLVMPrintTypeToString(type);
    const char *copy = arena_format(importer->module->arena, "%s", text);
    LLVMDisposeMessage(text);
    fail(importer->diagnostics, "unsupported type '%s'", copy);
}

uint64_t import_constant_bits(Importer *importer, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    unsigned bits = llvm_size_in_bits(importer->source, type);
    if (bits > 64 || LLVMGetTypeKind(type) == LLVMVectorTypeKind) import_refuse_type(importer, type);
    /* Going through an integer keeps a signalling NaN as it is. */
    return LLVMConstIntGetZExtValue(LLVMConstBitCast(constant, LLVMIntTypeInContext(importer->context, bits)));
}

int64_t import_element_offset(Importer *importer, LLVMValueRef pointer, IndexVisitor visit, void *context) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
    uint64_t offset = 0;
    for (int at = 1; at < LLVMGetNumOperands(pointer); at++) {
        LLVMValueRef index = LLVMGetOperand(pointer, at);
        if (at > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field =
                import_constant_bits(importer, LLVMIsAConstantInt(index) ? index : LLVMGetAggregateElement(index, 0));
            offset += llvm_field_offset(importer->source, type, field);
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        if (at > 1) type = LLVMGetElementType(type);
        if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind) import_refuse_type(importer, type);
        uint64_t scale = llvm_allocation_size(importer->source, type);
        if (!LLVMIsAConstantInt(index)) visit(context, index, scale);
        else
            offset +=
                scale * sign_extend(import_constant_bits(importer, index), LLVMGetIntTypeWidth(LLVMTypeOf(index)));
    }
    return sign_extend(offset, 32);
}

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

static bool is_emulated(const Importer *importer, LLVMValueRef global) {
    return importer->module->options.emulates_threads && llvm_thread_mode(global) != LLVMNotThreadLocal;
}

static const char *assembly_name(Importer *importer, LLVMValueRef global) {
    Arena *arena = importer->module->arena;
    size_t length;
    const char *name = LLVMGetValueName2(global, &length);
    if (memchr(name, '\0', length)) fail(importer->diagnostics, "a symbol's name holds a zero byte");
    bool is_verbatim = length && name[0] == '\1';
    const char *prefix = !is_verbatim && LLVMGetLinkage(global) == LLVMPrivateLinkage ? ".L" : "";
    if (is_emulated(importer, global)) prefix = arena_format(arena, "%s__emutls_v.", prefix);
    if (!length) return arena_format(arena, "%s__unnamed_%u", prefix, importer->module->symbols.count);
    return arena_format(arena, "%s%.*s", prefix, (int)length - is_verbatim, name + is_verbatim);
}

static void describe_object(Importer *importer, LLVMValueRef global, Symbol *symbol) {
    const char *section = LLVMGetSection(global);
    size_t length;
    const char *group = llvm_comdat_name(global, &length);
    if (section && *section) symbol->section = arena_format(importer->module->arena, "%s", section);
    if (group) symbol->group = arena_format(importer->module->arena, "%.*s", (int)length, group);
    symbol->align = LLVMGetAlignment(global);
    if (symbol->is_function) return;
    symbol->is_constant = LLVMIsGlobalConstant(global);
    if (symbol->is_defined) symbol->align = llvm_variable_alignment(global);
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
    symbol->is_emulated = is_emulated(importer, global);
    symbol->thread_model = symbol->is_emulated ? THREAD_SHARED : models[llvm_thread_mode(global)];
    if (!LLVMIsAGlobalAlias(global) && !symbol->is_resolver) describe_object(importer, global, symbol);
    return *id;
}

static void refuse_index(void *context, LLVMValueRef index, uint64_t scale) {
    (void)scale;
    if (!LLVMIsUndef(index)) fail(((Importer *)context)->diagnostics, "unsupported index in an initialiser");
}

static Relocatable combine(Importer *importer, Relocatable left, Relocatable right, bool subtract) {
    if (subtract) right = (Relocatable){right.minus, right.symbol, (int64_t)-(uint64_t)right.addend};
    if ((left.symbol && right.symbol) || (left.minus && right.minus))
        fail(importer->diagnostics, "an initialiser adds two addresses");
    return (Relocatable){left.symbol | right.symbol, left.minus | right.minus,
                         (int64_t)((uint64_t)left.addend + right.addend)};
}

static Relocatable evaluate(Importer *importer, LLVMValueRef constant) {
    constant = llvm_strip_wrapper(constant);
    if (LLVMIsAGlobalValue(constant)) return (Relocatable){.symbol = import_symbol(importer, constant)};
    if (LLVMIsUndef(constant) || LLVMIsNull(constant)) return (Relocatable){0};
    if (LLVMIsABlockAddress(constant))
        return (Relocatable){.addend = llvm_label_number(LLVMGetBlockAddressBasicBlock(constant))};
    if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant))
        return (Relocatable){.addend = (int64_t)import_constant_bits(importer, constant)};
    if (!LLVMIsAConstantExpr(constant)) fail(importer->diagnostics, "unsupported kind of constant in an initialiser");
    Relocatable first = evaluate(importer, LLVMGetOperand(constant, 0));
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    switch (opcode) {
    case LLVMBitCast:
    case LLVMPtrToInt:
    case LLVMPtrToAddr:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast:
    case LLVMTrunc: return first;
    case LLVMGetElementPtr:
        return combine(importer, first,
                       (Relocatable){.addend = import_element_offset(importer, constant, refuse_index, importer)},
                       false);
    case LLVMAdd:
    case LLVMSub: return combine(importer, first, evaluate(importer, LLVMGetOperand(constant, 1)), opcode == LLVMSub);
    default: fail(importer->diagnostics, "unsupported '%s' in an initialiser", llvm_opcode_name(constant));
    }
}

static void add_scalar(Importer *importer, Variable *variable, LLVMValueRef constant, uint64_t offset) {
    Arena *arena = importer->module->arena;
    Relocatable value = evaluate(importer, constant);
    DataPiece piece = {.offset = offset,
                       .size = (llvm_size_in_bits(importer->source, LLVMTypeOf(constant)) + 7) / 8,
                       .symbol = value.symbol,
                       .minus = value.minus,
                       .addend = value.addend};
    if (value.symbol || value.minus) {
        if (!value.symbol || piece.size < 4 || (value.minus && piece.size > 4))
            fail(importer->diagnostics, "no relocation fits an address in an initialiser");
        piece.size = 4;
    } else {
        uint8_t *bytes = NEW_ARRAY(arena, uint8_t, piece.size);
        for (uint64_t at = 0; at < MIN(piece.size, 8); at++) bytes[at] = (uint64_t)value.addend >> 8 * at;
        piece.bytes = bytes;
    }
    PUSH(arena, variable->pieces, piece);
}

static void add_number(Importer *importer, Variable *variable, LLVMValueRef constant, uint64_t offset) {
    unsigned bits = llvm_size_in_bits(importer->source, LLVMTypeOf(constant));
    LLVMValueRef integer = LLVMConstBitCast(constant, LLVMIntTypeInContext(importer->context, bits));
    if (!LLVMIsAConstantInt(integer)) import_refuse_type(importer, LLVMTypeOf(constant));
    uint8_t *bytes = NEW_ARRAY(importer->module->arena, uint8_t, (bits + 7) / 8);
    for (unsigned bit = 0; bit < bits; bit += 8)
        bytes[bit / 8] = llvm_constant_word(integer, bit / 64) >> bit % 64 & low_mask(bits - bit);
    PUSH(importer->module->arena, variable->pieces,
         (DataPiece){.offset = offset, .size = (bits + 7) / 8, .bytes = bytes});
}

static void add_packed_lanes(Importer *importer, Variable *variable, LLVMValueRef vector, uint64_t offset) {
    LLVMTypeRef type = LLVMTypeOf(vector);
    uint64_t total = llvm_size_in_bits(importer->source, type), width = total / LLVMGetVectorSize(type);
    uint8_t *bytes = NEW_ARRAY(importer->module->arena, uint8_t, (total + 7) / 8);
    for (uint64_t bit = 0; bit < total; bit++) {
        LLVMValueRef lane = LLVMGetAggregateElement(vector, bit / width);
        if (LLVMIsUndef(lane)) continue;
        if (!LLVMIsAConstantInt(lane)) import_refuse_type(importer, type);
        bytes[bit / 8] |= (llvm_constant_word(lane, bit % width / 64) >> bit % width % 64 & 1) << bit % 8;
    }
    PUSH(importer->module->arena, variable->pieces,
         (DataPiece){.offset = offset, .size = (total + 7) / 8, .bytes = bytes});
}

static void add_constant(Importer *importer, Variable *variable, LLVMValueRef constant, uint64_t offset) {
    if (LLVMIsUndef(constant) || LLVMIsNull(constant)) return;
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsAConstantDataSequential(constant)) {
        size_t size;
        const char *bytes = LLVMGetRawDataValues(constant, &size);
        PUSH(importer->module->arena, variable->pieces,
             (DataPiece){.offset = offset, .size = size, .bytes = (const uint8_t *)bytes});
    } else if (LLVMIsAConstantStruct(constant) || LLVMIsAConstantArray(constant)) {
        for (int at = 0; at < LLVMGetNumOperands(constant); at++) {
            uint64_t within = LLVMIsAConstantStruct(constant)
                                  ? llvm_field_offset(importer->source, type, at)
                                  : at * llvm_allocation_size(importer->source, LLVMGetElementType(type));
            add_constant(importer, variable, LLVMGetOperand(constant, at), offset + within);
        }
    } else if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        uint64_t bits = llvm_size_in_bits(importer->source, LLVMGetElementType(type));
        if (LLVMIsAConstantExpr(constant)) import_refuse_type(importer, type);
        if (bits % 8) add_packed_lanes(importer, variable, constant, offset);
        for (unsigned at = 0; bits % 8 == 0 && at < LLVMGetVectorSize(type); at++)
            add_constant(importer, variable, LLVMGetAggregateElement(constant, at), offset + at * bits / 8);
    } else if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) {
        add_number(importer, variable, constant, offset);
    } else {
        add_scalar(importer, variable, constant, offset);
    }
}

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
    add_constant(importer, &variable, function, 0);
    PUSH(module->arena, module->variables, variable);
}

static uint32_t entry_count(LLVMValueRef list) {
    LLVMTypeRef type = LLVMGlobalGetValueType(list);
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetArrayLength2(type) : 0;
}

static void retain_entries(Importer *importer, LLVMValueRef list) {
    for (uint32_t at = 0; at < entry_count(list); at++) {
        SymbolId used = evaluate(importer, LLVMGetAggregateElement(LLVMGetInitializer(list), at)).symbol;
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
    if (variable.size > INT32_MAX)
        fail(importer->diagnostics, "variable '%s' is too large",
             module_symbol(importer->module, variable.symbol)->name);
    add_constant(importer, &variable, LLVMGetInitializer(global), 0);
    if (is_emulated(importer, global)) variable = emulate_thread_variable(importer->module, variable);
    else describe_placement(importer, global, &variable);
    PUSH(importer->module->arena, importer->module->variables, variable);
}

static void import_alias(Importer *importer, LLVMValueRef alias) {
    Relocatable value = evaluate(importer, LLVMGetOperand(alias, 0));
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
    }
}

Importer *import_module(Module *module, LLVMModuleRef source) {
    Importer *importer = NEW(module->arena, Importer);
    *importer = (Importer){.module = module,
                           .diagnostics = module->arena->diagnostics,
                           .context = LLVMGetModuleContext(source),
                           .source = source};
    size_t length;
    const char *name = LLVMGetSourceFileName(source, &length);
    module->source_name = arena_format(module->arena, "%.*s", (int)length, name);
    const char *assembly = LLVMGetModuleInlineAsm(source, &length);
    module->assembly = arena_format(module->arena, "%.*s", (int)length, length ? assembly : "");
    module->has_assembly_macros = strstr(module->assembly, ".macro") || strstr(module->assembly, ".include");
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
