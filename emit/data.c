/* Symbols, sections and variables. */
#include "emit/passes.h"

McSymbol *emit_symbol_attributes(McEmitter *emitter, const Symbol *symbol) {
    McSymbol *handle = mc_symbol(emitter, symbol->name);
    if (symbol->linkage == LINKAGE_WEAK) mc_attribute(emitter, handle, MC_WEAK);
    if (symbol->linkage == LINKAGE_EXTERNAL && symbol->is_defined) mc_attribute(emitter, handle, MC_GLOBAL);
    if (symbol->visibility != VISIBILITY_DEFAULT)
        mc_attribute(emitter, handle, symbol->visibility == VISIBILITY_HIDDEN ? MC_HIDDEN : MC_PROTECTED);
    if (symbol->thread_model) mc_attribute(emitter, handle, MC_THREAD_VARIABLE);
    else if (symbol->is_defined)
        mc_attribute(emitter, handle,
                     symbol->is_resolver   ? MC_RESOLVER
                     : symbol->is_function ? MC_FUNCTION
                                           : MC_VARIABLE);
    return handle;
}

void emit_section_of(McEmitter *emitter, Arena *arena, const Symbol *symbol, McSectionKind kind) {
    static const char *const usual[] = {
        [MC_CODE] = ".text",         [MC_READ_ONLY] = ".rodata",      [MC_WRITABLE] = ".data",
        [MC_ZEROED] = ".bss",        [MC_RELOCATED] = ".data.rel.ro", [MC_THREAD_DATA] = ".tdata",
        [MC_THREAD_ZEROED] = ".tbss"};
    const char *name = symbol->section ? symbol->section
                       : symbol->group ? arena_format(arena, "%s.%s", usual[kind], symbol->name)
                                       : usual[kind];
    mc_section(emitter, name, kind, symbol->group);
}

static bool names_family(const char *section, const char *family) {
    size_t length = strlen(family);
    return !strncmp(section, family, length) && (!section[length] || section[length] == '.');
}

/* Linkers know some sections by name. Any other is writable if a variable in it is. */
static McSectionKind named_section_kind(const char *section, const Map *writable) {
    static const struct {
        const char *family;
        McSectionKind kind;
    } known[] = {{".bss", MC_ZEROED},
                 {".sbss", MC_ZEROED},
                 {".data", MC_WRITABLE},
                 {".tdata", MC_THREAD_DATA},
                 {".tbss", MC_THREAD_ZEROED},
                 {".note", MC_NOTE},
                 {".init_array", MC_INIT_ARRAY},
                 {".fini_array", MC_FINI_ARRAY},
                 {".preinit_array", MC_PREINIT_ARRAY}};
    for (size_t at = 0; at < COUNT_OF(known); at++)
        if (names_family(section, known[at].family)) return known[at].kind;
    return map_get(writable, hash_string(section)) ? MC_WRITABLE : MC_READ_ONLY;
}

/* The loader of a position-independent image writes the addresses in its constants. */
static bool is_written(const Module *module, const Variable *variable) {
    EACH (piece, variable->pieces)
        if (module->is_position_independent && piece.symbol && !piece.minus &&
            !module_symbol(module, piece.symbol)->specifier)
            return true;
    return !module_symbol(module, variable->symbol)->is_constant;
}

static McSectionKind section_kind(const Module *module, const Map *writable, const Variable *variable) {
    const Symbol *symbol = module_symbol(module, variable->symbol);
    if (!symbol->section && symbol->thread_model) return variable->pieces.count ? MC_THREAD_DATA : MC_THREAD_ZEROED;
    if (!symbol->section && symbol->is_constant) return is_written(module, variable) ? MC_RELOCATED : MC_READ_ONLY;
    if (!symbol->section) return variable->pieces.count ? MC_WRITABLE : MC_ZEROED;
    McSectionKind kind = named_section_kind(symbol->section, writable);
    if (symbol->thread_model && kind != MC_THREAD_ZEROED) kind = MC_THREAD_DATA;
    if ((kind == MC_ZEROED || kind == MC_THREAD_ZEROED) && variable->pieces.count)
        fail(module->arena->diagnostics, "variable '%s' is not zero, but lies in section '%s'", symbol->name,
             symbol->section);
    return kind;
}

McSymbol *emit_reference(McEmitter *emitter, const Module *module, SymbolId id) {
    if (module_symbol(module, id)->specifier) id = module_symbol(module, id)->subject;
    return id ? mc_symbol(emitter, module_symbol(module, id)->name) : NULL;
}

/* An empty variable takes a byte, so that it has an address of its own. */
static void emit_variable(McEmitter *emitter, const Module *module, const Variable *variable, McSectionKind kind) {
    const Symbol *symbol = module_symbol(module, variable->symbol);
    McSymbol *handle = emit_symbol_attributes(emitter, symbol);
    uint64_t written = 0, size = MAX(variable->size, 1);
    if (symbol->linkage == LINKAGE_COMMON && symbol->thread_model) mc_attribute(emitter, handle, MC_WEAK);
    if (symbol->linkage == LINKAGE_COMMON && !symbol->thread_model) {
        mc_common(emitter, handle, size, symbol->align);
        return;
    }
    emit_section_of(emitter, module->arena, symbol, kind);
    mc_align(emitter, symbol->align, NULL);
    mc_label(emitter, handle);
    EACH (piece, variable->pieces) {
        if (piece.offset > written) mc_zeros(emitter, piece.offset - written);
        if (piece.bytes) mc_bytes(emitter, piece.bytes, piece.size);
        else
            mc_address(emitter, emit_reference(emitter, module, piece.symbol),
                       module_symbol(module, piece.symbol)->specifier, emit_reference(emitter, module, piece.minus),
                       sign_extend(piece.addend, 32));
        written = piece.offset + piece.size;
    }
    if (size > written) mc_zeros(emitter, size - written);
    mc_end_symbol(emitter, handle);
}

void emit_data(McEmitter *emitter, const Module *module) {
    Map writable = {0};
    EACH_POINTER (variable, module->variables) {
        const char *section = module_symbol(module, variable->symbol)->section;
        if (section && is_written(module, variable)) *map_at(module->arena, &writable, hash_string(section)) = true;
    }
    EACH_POINTER (variable, module->variables)
        emit_variable(emitter, module, variable, section_kind(module, &writable, variable));
    EACH_POINTER (symbol, module->symbols) {
        if (symbol->aliasee)
            mc_alias(emitter, emit_symbol_attributes(emitter, symbol), emit_reference(emitter, module, symbol->aliasee),
                     symbol->alias_offset);
        else if (!symbol->is_defined && *symbol->name && !symbol->specifier) emit_symbol_attributes(emitter, symbol);
    }
}
