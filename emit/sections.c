/* Which section each function and variable lies in. */
#include "emit/passes.h"

static const char *const usual_names[] = {[MC_CODE] = ".text",
                                          [MC_EXECUTE_ONLY] = ".text",
                                          [MC_READ_ONLY] = ".rodata",
                                          [MC_STRINGS] = ".rodata.str1.1",
                                          [MC_WRITABLE] = ".data",
                                          [MC_ZEROED] = ".bss",
                                          [MC_RELOCATED] = ".data.rel.ro",
                                          [MC_THREAD_DATA] = ".tdata",
                                          [MC_THREAD_ZEROED] = ".tbss",
                                          [MC_SMALL_WRITABLE] = ".sdata",
                                          [MC_SMALL_ZEROED] = ".sbss"};

static bool needs_own_section(const Symbol *symbol) {
    return symbol->group.name || symbol->is_retained || symbol->associate;
}

static McSection grouped_section(const char *name, const Symbol *symbol, McSectionKind kind) {
    return (McSection){.name = name,
                       .group = symbol->group.name,
                       .associate = symbol->associate,
                       .kind = kind,
                       .is_retained = symbol->is_retained,
                       .keeps_all = symbol->group.keeps_all};
}

/* The family's one section, or the symbol's own in that family. */
static McSection section_in(const Module *module, const char *family, const Symbol *symbol, McSectionKind kind,
                            bool is_own) {
    McSection section = grouped_section(family, symbol, kind);
    is_own |= needs_own_section(symbol);
    const char *suffix = is_own && module->options.unique_section_names ? symbol->name : "";
    section.is_apart = is_own && !*suffix;
    /* A last dot tells a prefix from the name of a symbol. */
    if (symbol->section_prefix && symbol->is_function == (kind == MC_CODE || kind == MC_EXECUTE_ONLY))
        section.name = arena_format(module->arena, "%s.%s.%s", family, symbol->section_prefix, suffix);
    else if (*suffix) section.name = arena_format(module->arena, "%s.%s", family, suffix);
    return section;
}

static McSection named_section(const Module *module, const char *name, const Symbol *symbol, McSectionKind kind) {
    McSection section = grouped_section(name, symbol, kind);
    section.is_apart = symbol->is_retained || symbol->associate || module->options.separates_named_sections;
    return section;
}

void emit_code_section(McEmitter *emitter, const Function *function) {
    const Module *module = function->module;
    const Symbol *symbol = module_symbol(module, function->symbol);
    McSectionKind kind = function->machine->is_execute_only ? MC_EXECUTE_ONLY : MC_CODE;
    mc_section(emitter, symbol->section
                            ? named_section(module, symbol->section, symbol, kind)
                            : section_in(module, usual_names[kind], symbol, kind, module->options.function_sections));
}

void emit_section_beside(McEmitter *emitter, const Function *function, const char *family) {
    const Module *module = function->module;
    const Symbol *symbol = module_symbol(module, function->symbol);
    mc_section(emitter, section_in(module, family, symbol, MC_READ_ONLY, module->options.function_sections));
}

void emit_table_section(McEmitter *emitter, const Function *function) {
    const char *name = section_for_constants(function);
    if (name)
        mc_section(emitter, named_section(function->module, name, module_symbol(function->module, function->symbol),
                                          MC_READ_ONLY));
    else emit_section_beside(emitter, function, ".rodata");
}

static bool names_family(const char *section, const char *family) {
    size_t length = strlen(family);
    return !strncmp(section, family, length) && (!section[length] || section[length] == '.');
}

/* Linkers know some sections by name. Any other is writable if a variable in it is. */
static McSectionKind named_section_kind(const char *section, const Map *written) {
    static const struct {
        const char *family;
        McSectionKind kind;
    } known[] = {{".bss", MC_ZEROED},
                 {".sbss", MC_ZEROED},
                 {".data", MC_WRITABLE},
                 {".ctors", MC_WRITABLE},
                 {".dtors", MC_WRITABLE},
                 {".tdata", MC_THREAD_DATA},
                 {".tbss", MC_THREAD_ZEROED},
                 {".gnu.linkonce.b", MC_ZEROED},
                 {".gnu.linkonce.sb", MC_ZEROED},
                 {".gnu.linkonce.td", MC_THREAD_DATA},
                 {".gnu.linkonce.tb", MC_THREAD_ZEROED},
                 {".note", MC_NOTE},
                 {".init_array", MC_INIT_ARRAY},
                 {".fini_array", MC_FINI_ARRAY},
                 {".preinit_array", MC_PREINIT_ARRAY}};
    for (size_t at = 0; at < COUNT_OF(known); at++)
        if (names_family(section, known[at].family)) return known[at].kind;
    return map_get(written, hash_string(section)) ? MC_WRITABLE : MC_READ_ONLY;
}

/* The loader of a position-independent image writes the addresses in its constants. */
static bool is_written(const Module *module, const Variable *variable) {
    EACH (piece, variable->pieces)
        if (module->is_position_independent && piece.symbol && !piece.minus &&
            !module_symbol(module, piece.symbol)->specifier)
            return true;
    return !module_symbol(module, variable->symbol)->is_constant;
}

Map find_written_sections(const Module *module) {
    Map written = {0};
    EACH_POINTER (variable, module->variables) {
        const char *section = module_symbol(module, variable->symbol)->section;
        if (section && is_written(module, variable)) *map_at(module->arena, &written, hash_string(section)) = true;
    }
    return written;
}

static McSectionKind kind_of_asked(const Module *module, const Map *written, const Variable *variable) {
    const Symbol *symbol = module_symbol(module, variable->symbol);
    if (symbol->is_excluded) return MC_EXCLUDED;
    McSectionKind kind = named_section_kind(symbol->section, written);
    if (symbol->thread_model && kind != MC_THREAD_ZEROED) kind = MC_THREAD_DATA;
    if ((kind == MC_ZEROED || kind == MC_THREAD_ZEROED) && variable->pieces.count)
        fail(module->arena->diagnostics, "variable '%s' is not zero, but lies in section '%s'", symbol->name,
             symbol->section);
    return kind;
}

static McSectionKind plain_kind(const Module *module, const Variable *variable) {
    const Symbol *symbol = module_symbol(module, variable->symbol);
    bool has_bytes = variable->pieces.count || module->options.keeps_zeros_in_data;
    if (symbol->thread_model) return has_bytes ? MC_THREAD_DATA : MC_THREAD_ZEROED;
    if (symbol->is_constant) return is_written(module, variable) ? MC_RELOCATED : MC_READ_ONLY;
    return has_bytes ? MC_WRITABLE : MC_ZEROED;
}

static const char *pragma_section(const Variable *variable, McSectionKind kind) {
    static const McSectionKind kinds[PRAGMA_COUNT] = {MC_READ_ONLY, MC_WRITABLE, MC_ZEROED, MC_RELOCATED};
    for (unsigned at = 0; at < PRAGMA_COUNT; at++)
        if (kinds[at] == kind) return variable->pragma_sections[at];
    return NULL;
}

/* Lindy's own code uses no global pointer, so only what other objects can name has to be small data. */
static McSectionKind special_kind(const Module *module, const Target *target, const Variable *variable,
                                  McSectionKind kind) {
    const Symbol *symbol = module_symbol(module, variable->symbol);
    if (kind == MC_READ_ONLY && symbol->is_string && symbol->align == 1 && !needs_own_section(symbol))
        return MC_STRINGS;
    bool is_small = target->output.has_small_data && variable->size &&
                    variable->size <= module->options.small_data_limit && symbol->linkage < LINKAGE_INTERNAL &&
                    !module->is_position_independent;
    return is_small && kind == MC_WRITABLE ? MC_SMALL_WRITABLE : is_small && kind == MC_ZEROED ? MC_SMALL_ZEROED : kind;
}

void emit_variable_section(McEmitter *emitter, const Module *module, const Target *target, const Map *written,
                           const Variable *variable) {
    const Symbol *symbol = module_symbol(module, variable->symbol);
    McSectionKind kind = symbol->section ? kind_of_asked(module, written, variable) : plain_kind(module, variable);
    const char *asked = symbol->section ? symbol->section : pragma_section(variable, kind);
    if (!asked) kind = special_kind(module, target, variable, kind);
    mc_section(emitter, asked ? named_section(module, asked, symbol, kind)
                              : section_in(module, usual_names[kind], symbol, kind,
                                           module->options.data_sections && kind != MC_STRINGS));
}

unsigned common_section_of(const Module *module, const Target *target, const Variable *variable) {
    const Symbol *symbol = module_symbol(module, variable->symbol);
    bool may_be_replaced = symbol->linkage == LINKAGE_WEAK || symbol->linkage == LINKAGE_COMMON || !symbol->is_local;
    if (may_be_replaced || module->options.data_sections || symbol->section || needs_own_section(symbol) ||
        symbol->section_prefix || symbol->thread_model || pragma_section(variable, plain_kind(module, variable)))
        return 0;
    McSectionKind kind = special_kind(module, target, variable, plain_kind(module, variable));
    return kind == MC_STRINGS ? 0 : 1 + kind;
}
