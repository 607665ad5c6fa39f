/* Global variables. The optimiser may have split one into several objects, or folded it into a constant. */
#include "emit/dwarf/expressions.h"
#include "emit/passes.h"

typedef struct {
    DebugRecord record;
    SymbolId symbol;      /* or 0 */
    uint32_t rank, order; /* of the variable's first part, and of this one */
} GlobalPart;

typedef struct {
    DebugUnit *unit;
    const Target *target;
    VECTOR(GlobalPart) parts;
    Map ranks;
    SymbolId current;
} Globals;

static void add_part(Globals *globals, DebugRecord record, SymbolId symbol) {
    uint64_t *rank = map_at(globals->unit->arena, &globals->ranks, key_of_node(record.variable));
    if (!*rank) *rank = globals->ranks.count;
    record.value_count = !!symbol;
    PUSH(globals->unit->arena, globals->parts, (GlobalPart){record, symbol, *rank, globals->parts.count});
}

static int by_variable(const void *first, const void *second) {
    const GlobalPart *one = first, *other = second;
    uint64_t left = key_of_pair(one->rank, one->record.expression.first_bit),
             right = key_of_pair(other->rank, other->record.expression.first_bit);
    return left != right ? COMPARE(left, right) : COMPARE(one->order, other->order);
}

static bool push_address(void *context, Stream *out, unsigned index) {
    (void)index;
    const Globals *globals = context;
    DebugUnit *unit = globals->unit;
    const Target *target = globals->target;
    const Symbol *symbol = module_symbol(unit->module, globals->current);
    bool is_based = !symbol->thread_model && lies_at_static_base(unit->module, symbol);
    const char *specifier = symbol->thread_model ? target->output.thread_offset_specifier
                            : is_based           ? target->output.base_offset_specifier
                                                 : NULL;
    put_address_operation(
        unit, out,
        (Address){.symbol = emit_reference(unit->emitter, unit->module, globals->current), .specifier = specifier});
    if (symbol->thread_model) put_byte(out, DW_OP_form_tls_address);
    if (is_based) {
        put_byte(out, DW_OP_breg0 + mc_register_number(unit->emitter, target->registers[target->static_base].name));
        put_signed(out, 0), put_byte(out, DW_OP_plus);
    }
    return !symbol->is_emulated;
}

/* A constant may be wider than DWARF's stack. */
static bool add_constant(Entry *entry, DebugExpression expression) {
    if (expression.bits || expression.count != 3 || expression.words[2] != DW_OP_stack_value ||
        (expression.words[0] != DW_OP_constu && expression.words[0] != DW_OP_consts))
        return false;
    entry_number(entry, DW_AT_const_value, expression.words[0] == DW_OP_consts ? DW_FORM_sdata : DW_FORM_udata,
                 expression.words[1]);
    return true;
}

static void describe_variable(Globals *globals, const GlobalPart *first, const GlobalPart *end) {
    Entry *entry = entry_of(globals->unit, first->record.variable);
    if (!first->symbol && add_constant(entry, first->record.expression)) return;
    Stream whole = {.arena = entry->arena}, part = whole;
    uint64_t done = 0;
    for (const GlobalPart *each = first; each < end; each++) {
        globals->current = each->symbol;
        stream_clear(&part);
        if (!put_expression(&part, &each->record, push_address, globals)) continue;
        if (each->record.expression.bits) put_piece(&part, each->record.expression.bits);
        put_part(&whole, &done, each->record.expression, &part);
    }
    end_parts(&whole, done, first->record.variable);
    if (whole.bytes.count) entry_expression(entry, DW_AT_location, &whole);
}

static void collect_parts(Globals *globals, const Importer *importer) {
    LLVMModuleRef source = globals->unit->source;
    LLVMMetadataRef each;
    DebugRecord record;
    for (LLVMValueRef global = LLVMGetFirstGlobal(source); global; global = LLVMGetNextGlobal(global)) {
        SymbolId symbol = import_known_symbol(importer, global);
        for (unsigned at = 0;
             module_symbol(globals->unit->module, symbol)->is_defined && llvm_debug_global(global, at, &record); at++)
            add_part(globals, record, symbol);
    }
    for (unsigned number = 0; (each = llvm_debug_unit(source, number)); number++)
        for (unsigned at = 0; llvm_debug_unit_global(each, at, &record); at++) {
            DebugExpression expression = record.expression;
            bool is_constant =
                expression.count == 3 && (expression.words[0] == DW_OP_constu || expression.words[0] == DW_OP_consts);
            if (is_constant) add_part(globals, record, 0);
            else entry_of(globals->unit, record.variable);
        }
}

void describe_globals(DebugUnit *unit, const Importer *importer, const Target *target) {
    Globals globals = {.unit = unit, .target = target};
    collect_parts(&globals, importer);
    SORT(globals.parts, by_variable);
    for (uint32_t first = 0, end; first < globals.parts.count; first = end) {
        for (end = first;
             end < globals.parts.count && globals.parts.items[end].rank == globals.parts.items[first].rank;)
            end++;
        describe_variable(&globals, globals.parts.items + first, globals.parts.items + end);
    }
}
