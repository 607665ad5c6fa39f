/* Symbols and variables. */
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

McSymbol *emit_reference(McEmitter *emitter, const Module *module, SymbolId id) {
    if (module_symbol(module, id)->specifier) id = module_symbol(module, id)->subject;
    return id ? mc_symbol(emitter, module_symbol(module, id)->name) : NULL;
}

/* An empty variable takes a byte, so that it has an address of its own. In a section that it asks for it takes none,
 * since there it may mark the start or the end of a list. */
static uint64_t room_for(const Symbol *symbol, const Variable *variable) {
    return symbol->section ? variable->size : MAX(variable->size, 1);
}

static void emit_variable(McEmitter *emitter, const Module *module, const Target *target, const Map *written_sections,
                          const Variable *variable) {
    const Symbol *symbol = module_symbol(module, variable->symbol);
    McSymbol *handle = emit_symbol_attributes(emitter, symbol);
    uint64_t written = 0, size = room_for(symbol, variable);
    if (symbol->linkage == LINKAGE_COMMON && symbol->thread_model) mc_attribute(emitter, handle, MC_WEAK);
    if (symbol->linkage == LINKAGE_COMMON && !symbol->thread_model) {
        mc_common(emitter, handle, size, symbol->align);
        return;
    }
    emit_variable_section(emitter, module, target, written_sections, variable);
    mc_align(emitter, symbol->align, NULL);
    mc_label(emitter, handle);
    EACH (piece, variable->pieces) {
        if (piece.offset > written) mc_zeros(emitter, piece.offset - written);
        if (piece.bytes) mc_bytes(emitter, piece.bytes, piece.size);
        else if (piece.size != 4)
            mc_distance(emitter, emit_reference(emitter, module, piece.symbol),
                        emit_reference(emitter, module, piece.minus), piece.addend, piece.size);
        else
            mc_address(emitter, emit_reference(emitter, module, piece.symbol),
                       module_symbol(module, piece.symbol)->specifier, emit_reference(emitter, module, piece.minus),
                       sign_extend(piece.addend, 32));
        written = piece.offset + piece.size;
    }
    if (size > written) mc_zeros(emitter, size - written);
    mc_end_symbol(emitter, handle);
}

static void emit_notes(McEmitter *emitter, const Module *module) {
    static const McSection sections[NOTE_KIND_COUNT] = {
        [NOTE_COMMAND_LINE] = {.name = ".GCC.command.line", .kind = MC_DEBUG_STRINGS},
        [NOTE_LIBRARY] = {.name = ".deplibs", .kind = MC_LIBRARY_NAMES},
        [NOTE_LINKER_OPTION] = {.name = ".linker-options", .kind = MC_LINKER_OPTIONS}};
    EACH (text, module->notes[NOTE_PRODUCER]) mc_producer(emitter, text);
    for (NoteKind kind = NOTE_COMMAND_LINE; kind < NOTE_KIND_COUNT; kind++) {
        if (!module->notes[kind].count) continue;
        mc_section(emitter, sections[kind]);
        if (kind == NOTE_COMMAND_LINE) mc_zeros(emitter, 1);
        EACH (text, module->notes[kind]) mc_bytes(emitter, (const uint8_t *)text, strlen(text) + 1);
    }
}

static void list_significant_addresses(McEmitter *emitter, const Module *module) {
    mc_begin_significant_addresses(emitter);
    EACH_POINTER (symbol, module->symbols)
        if (symbol->has_significant_address) mc_significant_address(emitter, mc_symbol(emitter, symbol->name));
}

void emit_data(McEmitter *emitter, const Module *module, const Target *target) {
    Map written_sections = find_written_sections(module);
    EACH_POINTER (variable, module->variables) emit_variable(emitter, module, target, &written_sections, variable);
    EACH_POINTER (symbol, module->symbols) {
        if (symbol->aliasee)
            mc_alias(emitter, emit_symbol_attributes(emitter, symbol), emit_reference(emitter, module, symbol->aliasee),
                     symbol->alias_offset);
        else if (!symbol->is_defined && *symbol->name && !symbol->specifier) emit_symbol_attributes(emitter, symbol);
    }
    emit_notes(emitter, module);
    if (module->options.lists_significant_addresses) list_significant_addresses(emitter, module);
}
