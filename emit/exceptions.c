/* The language-specific data of the Itanium C++ ABI: call sites, actions, types and filters. Call sites have
 * fields of a fixed size, so every length is known here. */
#include "emit/passes.h"
#include "emit/stream.h"

/* Signed LEB128, which for a value that is not negative also reads as unsigned. */
static Stream encoded(Arena *arena, int64_t value) {
    Stream stream = {.arena = arena};
    put_signed(&stream, value);
    return stream;
}

static uint32_t number_length(Arena *arena, int64_t value) { return encoded(arena, value).bytes.count; }

static void emit_number(McEmitter *emitter, Arena *arena, int64_t value) {
    Stream stream = encoded(arena, value);
    stream_emit(emitter, &stream);
}

SymbolId exception_reference(Module *module, SymbolId symbol) {
    const Symbol *target = module_symbol(module, symbol);
    const char *name = arena_format(module->arena, "DW.ref.%s", target->name);
    bool is_shared = target->linkage != LINKAGE_INTERNAL && target->linkage != LINKAGE_PRIVATE;
    return module_word(module,
                       (Symbol){.name = name,
                                .group.name = is_shared ? name : NULL,
                                .linkage = is_shared ? LINKAGE_WEAK : LINKAGE_INTERNAL,
                                .visibility = is_shared ? VISIBILITY_HIDDEN : VISIBILITY_DEFAULT},
                       symbol);
}

static bool has_indirect_types(const Function *function) {
    return function->module->is_position_independent && !unwinder_of(function)->type_specifier;
}

static void emit_type(McEmitter *emitter, const Function *function, SymbolId type) {
    Module *module = function->module;
    if (!type) {
        mc_zeros(emitter, 4);
    } else if (has_indirect_types(function)) {
        McSymbol *here = mc_temporary_symbol(emitter, "type");
        mc_label(emitter, here);
        mc_address(emitter, emit_reference(emitter, module, exception_reference(module, type)), NULL, here, 0);
    } else {
        mc_address(emitter, emit_reference(emitter, module, type), unwinder_of(function)->type_specifier, NULL, 0);
    }
}

/* A filter is known by its distance into the lists, in words where those hold types and else in bytes. */
static int64_t action_value(const Function *function, int32_t clause) {
    if (clause >= 0 || unwinder_of(function)->type_specifier) return clause;
    int64_t value = -1;
    for (int32_t at = 0; at < -1 - clause; at++)
        value -= number_length(function->scratch, function->exceptions.filters.items[at]);
    return value;
}

/* Fills in where each landing's chain starts, from 1. A plain clean-up has none. */
static Stream build_actions(const Function *function, uint32_t *starts) {
    Stream actions = {.arena = function->scratch};
    EACH (landing, function->exceptions.landings) {
        starts[landing_at + 1] = landing.count ? actions.bytes.count + 1 : 0;
        EACH (clause, landing) {
            put_signed(&actions, action_value(function, clause));
            put_signed(&actions, clause_at + 1 < landing.count);
        }
    }
    return actions;
}

/* A call that the table does not cover would end the program, so the gaps are sites too. */
static CallSiteVector with_gaps(Arena *arena, CallSite whole, CallSiteVector sites) {
    CallSiteVector all = {0};
    EACH (site, sites) {
        PUSH(arena, all, (CallSite){.begin = whole.begin, .end = site.begin});
        PUSH(arena, all, site);
        whole.begin = site.end;
    }
    PUSH(arena, all, whole);
    return all;
}

static void emit_types(McEmitter *emitter, const Function *function) {
    const Exceptions *exceptions = &function->exceptions;
    EACH_REVERSED (type, exceptions->types) emit_type(emitter, function, type);
    EACH (number, exceptions->filters) {
        if (unwinder_of(function)->type_specifier)
            emit_type(emitter, function, number ? exceptions->types.items[number - 1] : 0);
        else emit_number(emitter, function->scratch, number);
    }
    mc_align(emitter, 4, NULL);
}

void emit_handler_data(McEmitter *emitter, const Function *function, CallSite whole, CallSiteVector sites) {
    enum { HEAD_BYTES = 6 };
    Arena *scratch = function->scratch;
    uint32_t *starts = NEW_ARRAY(scratch, uint32_t, function->exceptions.landings.count + 1), site_bytes = 0;
    Stream actions = build_actions(function, starts);
    sites = with_gaps(scratch, whole, sites);
    EACH (site, sites) site_bytes += 12 + number_length(scratch, starts[site.landing]);
    /* The distance to the end of the types is padded to four bytes, so that it does not move them itself. */
    uint32_t before_types = 1 + number_length(scratch, site_bytes) + site_bytes + actions.bytes.count;
    uint32_t padding = -(HEAD_BYTES + before_types) % 4,
             distance = before_types + padding + 4 * function->exceptions.types.count;
    const uint8_t head[] = {ENCODED_NOWHERE,       has_indirect_types(function) ? ENCODED_INDIRECT : ENCODED_ABSOLUTE,
                            distance | 0x80,       distance >> 7 | 0x80,
                            distance >> 14 | 0x80, distance >> 21,
                            ENCODED_WORD};
    mc_bytes(emitter, head, sizeof head);
    emit_number(emitter, scratch, site_bytes);
    EACH (site, sites) {
        mc_address(emitter, site.begin, NULL, whole.begin, 0);
        mc_address(emitter, site.end, NULL, site.begin, 0);
        mc_address(emitter, site.pad ? site.pad : whole.begin, NULL, whole.begin, 0);
        emit_number(emitter, scratch, starts[site.landing]);
    }
    stream_emit(emitter, &actions);
    mc_zeros(emitter, padding);
    emit_types(emitter, function);
}
