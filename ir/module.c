#include "ir/module.h"

#include "support/bits.h"

#include <inttypes.h>

Module *module_create(Arena *arena) {
    Module *module = NEW(arena, Module);
    module->arena = arena;
    PUSH(arena, module->symbols, (Symbol){.name = ""});
    return module;
}

Module *module_layer(Arena *arena, Module *base) {
    Module *layer = arena_copy(arena, base, sizeof *base);
    layer->arena = arena;
    layer->base = base;
    layer->first_own = base->symbols.count;
    memset(&layer->symbols, 0, sizeof layer->symbols);
    memset(&layer->variables, 0, sizeof layer->variables);
    memset(&layer->warnings, 0, sizeof layer->warnings);
    layer->symbol_by_name = (Map){0};
    layer->loops = (LoopRecordVector){0};
    return layer;
}

void module_warn(Module *module, WarningKind kind, SymbolId function, SourceLocation location, const char *text) {
    PUSH(module->arena, module->warnings, (Warning){kind, location, module_symbol(module, function)->name, text});
}

/* 0 if there is none; `key` is then where it would go. */
static SymbolId find_own(const Module *module, const char *name, uint64_t *key) {
    SymbolId id;
    for (*key = hash_string(name); (id = map_get(&module->symbol_by_name, *key)); ++*key)
        if (!strcmp(module_symbol(module, id)->name, name)) break;
    return id;
}

SymbolId module_symbol_named(Module *module, const char *name) {
    uint64_t key;
    SymbolId id = module->base ? find_own(module->base, name, &key) : 0;
    if (id || (id = find_own(module, name, &key))) return id;
    PUSH(module->arena, module->symbols, (Symbol){.name = arena_format(module->arena, "%s", name)});
    return *map_at(module->arena, &module->symbol_by_name, key) = module->first_own + module->symbols.count - 1;
}

SymbolId module_relocation(Module *module, SymbolId subject, const char *specifier) {
    SymbolId id = module_symbol_named(
        module, arena_format(module->arena, "\1%s@%s", module_symbol(module, subject)->name, specifier));
    if (id < module->first_own) return id;
    module_symbol(module, id)->subject = subject;
    module_symbol(module, id)->specifier = specifier;
    return id;
}

/* The name follows from the contents, so equal constants of different layers have one. */
SymbolId module_constant(Module *module, const uint8_t *bytes, uint32_t count, const char *section) {
    uint64_t key = section ? hash_mix(hash_string(section), count) : count;
    for (uint32_t at = 0; at < count; at++) key = hash_mix(key, bytes[at]);
    Variable variable = {.size = count};
    while (variable.symbol < MAX(module->first_own, 1))
        variable.symbol = module_symbol_named(module, arena_format(module->arena, ".Lconstant.%016" PRIx64, key++));
    Symbol *symbol = module_symbol(module, variable.symbol);
    symbol->is_defined = symbol->is_local = symbol->is_constant = true;
    symbol->linkage = LINKAGE_PRIVATE;
    symbol->align = count;
    symbol->section = section;
    PUSH(module->arena, variable.pieces, (DataPiece){.size = count, .bytes = arena_copy(module->arena, bytes, count)});
    PUSH(module->arena, module->variables, variable);
    return variable.symbol;
}

SymbolId module_word(Module *module, Symbol like, SymbolId value) {
    Variable variable = {.symbol = module_symbol_named(module, like.name), .size = 4};
    if (variable.symbol < module->first_own || module_symbol(module, variable.symbol)->is_defined)
        return variable.symbol;
    like.is_defined = like.is_local = true;
    like.align = 4;
    *module_symbol(module, variable.symbol) = like;
    PUSH(module->arena, variable.pieces, (DataPiece){.size = 4, .symbol = value});
    PUSH(module->arena, module->variables, variable);
    return variable.symbol;
}

static SymbolId symbol_in_base(const Module *layer, SymbolId id) {
    const Symbol *symbol = module_symbol(layer, id);
    if (id < layer->first_own) return id;
    if (symbol->specifier)
        return module_relocation(layer->base, symbol_in_base(layer, symbol->subject), symbol->specifier);
    return module_symbol_named(layer->base, symbol->name);
}

static bool have_same_bytes(const Variable *first, const Variable *second) {
    const uint8_t *one = first->pieces.items[0].bytes, *other = second->pieces.items[0].bytes;
    return first->size == second->size && (!one || !other || !memcmp(one, other, first->size));
}

void module_merge(const Module *layer) {
    Module *base = layer->base;
    EACH (variable, layer->variables) {
        const Symbol *symbol = module_symbol(layer, variable.symbol);
        variable.symbol = symbol_in_base(layer, variable.symbol);
        uint64_t known = map_get(&base->merged, variable.symbol);
        if (known && !have_same_bytes(&base->variables.items[known - 1], &variable))
            fail_internally(base->arena->diagnostics, "two constants are named '%s'", symbol->name);
        if (known) continue;
        *module_symbol(base, variable.symbol) = *symbol;
        EACH_POINTER (piece, variable.pieces) piece->symbol = symbol_in_base(layer, piece->symbol);
        PUSH(base->arena, base->variables, variable);
        *map_at(base->arena, &base->merged, variable.symbol) = base->variables.count;
    }
}
