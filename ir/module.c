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
