#include "ir/module.h"

Module *module_create(Arena *arena) {
    Module *module = NEW(arena, Module);
    module->arena = arena;
    PUSH(arena, module->symbols, (Symbol){.name = ""});
    return module;
}

SymbolId module_symbol_named(Module *module, const char *name) {
    for (uint64_t key = hash_string(name);; key++) {
        uint64_t *id = map_at(module->arena, &module->symbol_by_name, key);
        if (!*id) {
            *id = module->symbols.count;
            PUSH(module->arena, module->symbols, (Symbol){.name = arena_format(module->arena, "%s", name)});
        }
        if (!strcmp(module_symbol(module, *id)->name, name)) return *id;
    }
}

SymbolId module_relocation(Module *module, SymbolId subject, const char *specifier) {
    SymbolId id = module_symbol_named(
        module, arena_format(module->arena, "\1%s@%s", module_symbol(module, subject)->name, specifier));
    module_symbol(module, id)->subject = subject;
    module_symbol(module, id)->specifier = specifier;
    return id;
}

SymbolId module_constant(Module *module, const uint8_t *bytes, uint32_t count, const char *section) {
    uint64_t key = section ? hash_string(section) : count;
    for (uint32_t at = 0; at < count; at++) key = hash_mix(key, bytes[at]);
    uint64_t *number;
    while (*(number = map_at(module->arena, &module->constants, key++))) {
        const Variable *known = &module->variables.items[*number - 1];
        const char *known_section = module_symbol(module, known->symbol)->section;
        if (known->size == count && !strcmp(known_section ? known_section : "", section ? section : "") &&
            !memcmp(known->pieces.items[0].bytes, bytes, count))
            return known->symbol;
    }
    Variable variable = {.size = count};
    for (uint32_t known = module->symbols.count, suffix = module->constants.count; variable.symbol < known; suffix++)
        variable.symbol = module_symbol_named(module, arena_format(module->arena, ".Lconstant.%u", suffix));
    Symbol *symbol = module_symbol(module, variable.symbol);
    symbol->is_defined = symbol->is_local = symbol->is_constant = true;
    symbol->linkage = LINKAGE_PRIVATE;
    symbol->align = count;
    symbol->section = section;
    PUSH(module->arena, variable.pieces, (DataPiece){.size = count, .bytes = arena_copy(module->arena, bytes, count)});
    PUSH(module->arena, module->variables, variable);
    *number = module->variables.count;
    return variable.symbol;
}

SymbolId module_word(Module *module, Symbol like, SymbolId value) {
    Variable variable = {.symbol = module_symbol_named(module, like.name), .size = 4};
    if (module_symbol(module, variable.symbol)->is_defined) return variable.symbol;
    like.is_defined = like.is_local = true;
    like.align = 4;
    *module_symbol(module, variable.symbol) = like;
    PUSH(module->arena, variable.pieces, (DataPiece){.size = 4, .symbol = value});
    PUSH(module->arena, module->variables, variable);
    return variable.symbol;
}
