/* The entry of a function, with its blocks, inlined calls and variables. */
#include "emit/dwarf/code.h"

#include <llvm-c/DebugInfo.h>

enum { LOCATION_BUDGET = 1 << 25 };

typedef struct {
    DebugCode *code;
    Arena *scratch;
    VECTOR(Scope *) all; /* each after the one around it */
    Map numbers;         /* for nodes, so that two make one key */
    Map scopes, variables;
} Scopes;

static uint64_t key_of_nodes(Scopes *scopes, LLVMMetadataRef node, LLVMMetadataRef inlined_at) {
    uint32_t numbers[2];
    for (unsigned at = 0; at < 2; at++) {
        uint64_t *number = map_at(scopes->scratch, &scopes->numbers, key_of_node(at ? inlined_at : node));
        numbers[at] = *number ? *number : (*number = scopes->numbers.count);
    }
    return key_of_pair(numbers[0], numbers[1]);
}

static Scope *known_scope(Scopes *scopes, LLVMMetadataRef node, LLVMMetadataRef inlined_at) {
    return (Scope *)(uintptr_t)map_get(&scopes->scopes, key_of_nodes(scopes, node, inlined_at));
}

static Scope *add_scope(Scopes *scopes, LLVMMetadataRef node, LLVMMetadataRef inlined_at) {
    Scope *scope = NEW(scopes->scratch, Scope);
    *scope = (Scope){.node = node, .inlined_at = inlined_at};
    *map_at(scopes->scratch, &scopes->scopes, key_of_nodes(scopes, node, inlined_at)) = (uintptr_t)scope;
    PUSH(scopes->scratch, scopes->all, scope);
    return scope;
}

/* Adds it if it is new, with any that are missing around it. */
static Scope *scope_of(Scopes *scopes, LLVMMetadataRef location) {
    uint32_t start = scopes->all.count;
    LLVMMetadataRef node = llvm_debug_block(LLVMDILocationGetScope(location)),
                    inlined_at = LLVMDILocationGetInlinedAt(location);
    Scope *scope;
    while (!(scope = node ? known_scope(scopes, node, inlined_at) : scopes->all.items[0])) {
        add_scope(scopes, node, inlined_at);
        node = llvm_debug_outer_block(node);
        if (node || !inlined_at) continue;
        node = llvm_debug_block(LLVMDILocationGetScope(inlined_at));
        inlined_at = LLVMDILocationGetInlinedAt(inlined_at);
    }
    for (uint32_t low = start, high = scopes->all.count; low + 1 < high; low++, high--)
        SWAP(scopes->all.items[low], scopes->all.items[high - 1]);
    for (uint32_t at = start; at < scopes->all.count; scope = scopes->all.items[at++])
        scopes->all.items[at]->outer = scope;
    return scope;
}

static void find_runs(Scopes *scopes) {
    const DebugCode *code = scopes->code;
    for (uint32_t at = 0; at + 1 < code->positions.count; at++) {
        LLVMMetadataRef location = code->function->source->points.items[code->positions.items[at].point].location;
        for (Scope *scope = location ? scope_of(scopes, location) : scopes->all.items[0]; scope; scope = scope->outer) {
            if (!scope->runs.count || LAST(scope->runs).end != at) PUSH(scopes->scratch, scope->runs, (Run){at, at});
            LAST(scope->runs).end++;
        }
    }
}

/* NULL if no code is left of its scope. */
static SourceVariable *variable_of(Scopes *scopes, LLVMMetadataRef node, LLVMMetadataRef inlined_at) {
    Scope *scope = known_scope(scopes, llvm_debug_variable_block(node), inlined_at);
    if (!scope) return NULL;
    uint64_t *known = map_at(scopes->scratch, &scopes->variables, key_of_nodes(scopes, node, inlined_at));
    if (!*known) {
        PUSH(scopes->scratch, scope->variables, NEW(scopes->scratch, SourceVariable));
        *LAST(scope->variables) = (SourceVariable){.node = node, .order = scope->variables.count};
        *known = (uintptr_t)LAST(scope->variables);
    }
    return (SourceVariable *)(uintptr_t)*known;
}

static bool parts_overlap(DebugExpression one, DebugExpression other) {
    return !one.bits || !other.bits ||
           (one.first_bit < other.first_bit + other.bits && other.first_bit < one.first_bit + one.bits);
}

static bool is_track_of(const Track *track, const DebugRecord *record) {
    return track->is_address == record->is_address && track->part.first_bit == record->expression.first_bit &&
           track->part.bits == record->expression.bits;
}

/* A new value ends those of the parts that it overlaps, so it joins their tracks too. */
static void add_binding(Scopes *scopes, const DebugRecord *record, uint32_t number) {
    enum { MOST_TRACKS = 64 };
    SourceVariable *variable = variable_of(scopes, record->variable, record->inlined_at);
    if (!variable || (record->is_address && !record->value_count)) return;
    bool has_track = false;
    EACH_POINTER (track, variable->tracks) has_track |= is_track_of(track, record);
    if (!has_track && variable->tracks.count < MOST_TRACKS)
        PUSH(scopes->scratch, variable->tracks, (Track){record->expression, record->is_address, {0}});
    EACH_POINTER (track, variable->tracks)
        if (number && (is_track_of(track, record) ||
                       (!track->is_address && !record->is_address && parts_overlap(track->part, record->expression))))
            PUSH(scopes->scratch, track->bindings, number);
}

static void find_variables(Scopes *scopes) {
    const FunctionSource *source = scopes->code->function->source;
    EACH (scope, scopes->all) {
        LLVMMetadataRef list = llvm_debug_outer_block(scope->node) ? NULL : llvm_debug_retained(scope->node);
        for (unsigned at = 0; at < llvm_debug_count(list); at++) {
            LLVMMetadataRef node = llvm_debug_item(list, at);
            if (node && llvm_debug_parameter_number(node) >= 0) variable_of(scopes, node, scope->inlined_at);
        }
    }
    /* The first round only makes the tracks. */
    for (unsigned round = 0; round < 2; round++)
        EACH_POINTER (binding, source->bindings)
            add_binding(scopes, &binding->record, round * (binding - source->bindings.items + 1));
}

static int parameters_first(const void *first, const void *second) {
    const SourceVariable *one = *(SourceVariable *const *)first, *other = *(SourceVariable *const *)second;
    uint64_t left = key_of_pair(llvm_debug_parameter_number(one->node) - 1, one->order),
             right = key_of_pair(llvm_debug_parameter_number(other->node) - 1, other->order);
    return COMPARE(left, right);
}

static Entry *inlined_entry(DebugUnit *unit, const Scope *scope) {
    Entry *entry = entry_create(unit->arena, DW_TAG_inlined_subroutine, scope->outer->entry);
    entry_reference(entry, DW_AT_abstract_origin, origin_of(unit, scope->node));
    entry_number(entry, DW_AT_call_file, DW_FORM_udata,
                 file_number(unit, LLVMDIScopeGetFile(LLVMDILocationGetScope(scope->inlined_at))));
    entry_number(entry, DW_AT_call_line, DW_FORM_udata, LLVMDILocationGetLine(scope->inlined_at));
    entry_number(entry, DW_AT_call_column, DW_FORM_udata, LLVMDILocationGetColumn(scope->inlined_at));
    return entry;
}

/* NULL for a block that declares nothing. */
static Entry *own_entry(DebugUnit *unit, const Scope *scope) {
    if (!scope->outer) return another_entry_of(unit, scope->node, NULL);
    if (scope->inlined_at && !llvm_debug_outer_block(scope->node)) return inlined_entry(unit, scope);
    if (!scope->variables.count) return NULL;
    return scope->inlined_at ? entry_create(unit->arena, DW_TAG_lexical_block, scope->outer->entry)
                             : another_entry_of(unit, scope->node, scope->outer->entry);
}

static void describe_scope(DebugCode *code, Scope *scope) {
    Entry *entry = own_entry(code->unit, scope);
    scope->entry = entry ? entry : scope->outer->entry;
    if (!entry) return;
    AddressRanges ranges = {0};
    EACH (run, scope->runs) PUSH(code->function->scratch, ranges, addresses_of(code, run));
    entry_ranges(code->unit, entry, ranges);
    if (!scope->outer) PUSH(code->unit->arena, code->unit->functions, ranges.items[0]);
    SORT(scope->variables, parameters_first);
    EACH (variable, scope->variables)
        describe_location(code, another_entry_of(code->unit, variable->node, entry), variable, scope->runs);
}

DebugCode *dwarf_describe_function(DebugUnit *unit, const Function *function) {
    if (!function->source) return NULL;
    DebugCode *code = NEW(function->scratch, DebugCode);
    *code = (DebugCode){.unit = unit, .function = function, .budget = LOCATION_BUDGET};
    find_positions(code);
    if (code->positions.count == 1) return NULL;
    Scopes scopes = {.code = code, .scratch = function->scratch};
    const Scope *whole = add_scope(&scopes, function->source->subprogram, NULL);
    find_runs(&scopes);
    find_variables(&scopes);
    EACH (scope, scopes.all) describe_scope(code, scope);
    Stream base = {.arena = function->scratch};
    put_frame_base(code, &base);
    entry_expression(whole->entry, DW_AT_frame_base, &base);
    return code;
}
