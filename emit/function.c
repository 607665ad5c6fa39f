/* Streams a finished function to MC. */
#include "emit/passes.h"
#include "emit/stream.h"
#include "layout/relax.h"
#include "machine/target.h"

typedef struct {
    McEmitter *emitter;
    const Function *function;
    McSymbol **blocks, **tables, *after, *within[MAX_ENCODED];
    McSymbol *secure_start; /* or NULL */
    CallSiteVector sites;
    IndexVector *labels_at; /* by block: the labels of a computed goto */
    Map placed_labels, literals;
    Extents extents;    /* measured when first needed */
    CallFrames *frames; /* or NULL */
    DebugCode *debug;   /* or NULL */
} Writer;

static McSymbol *label(const Writer *writer, McSymbol **known, const char *stem) {
    if (!*known) *known = mc_temporary_symbol(writer->emitter, stem);
    return *known;
}

/* Each has its own, since an assembler takes a load of a label plus an offset for the wide form. */
static McSymbol *literal_label(Writer *writer, uint32_t block, uint32_t offset) {
    uint64_t *known = map_at(writer->function->scratch, &writer->literals, key_of_pair(block, offset));
    if (!*known) *known = (uintptr_t)mc_temporary_symbol(writer->emitter, "literal");
    return (McSymbol *)(uintptr_t)*known;
}

static void resolve(Writer *writer, McOperand *operand) {
    if (operand->kind == MC_SYMBOL) {
        operand->symbol = emit_reference(writer->emitter, writer->function->module, operand->index);
        if (!operand->specifier)
            operand->specifier = module_symbol(writer->function->module, operand->index)->specifier;
    }
    if (operand->is_from_after) operand->minus = label(writer, &writer->after, "skip");
    if (operand->kind == MC_BLOCK) operand->symbol = writer->blocks[operand->index];
    if (operand->kind == MC_TABLE) operand->symbol = label(writer, &writer->tables[operand->index], "table");
    if (operand->kind == MC_LITERAL)
        operand->symbol = literal_label(writer, operand->index, operand->value), operand->value = 0;
    if (operand->kind == MC_AFTER) operand->symbol = label(writer, &writer->after, "skip");
    if (operand->kind == MC_WITHIN) operand->symbol = label(writer, &writer->within[operand->index], "hop");
}

static void write_packet(Writer *writer, Encoding *packet) {
    for (uint32_t first = 0, end = 1; first < packet->count; first = end++) {
        while (end < packet->count && !writer->within[end]) end++;
        if (writer->within[first]) mc_label(writer->emitter, writer->within[first]);
        writer->within[first] = NULL;
        mc_instructions(writer->emitter, writer->function->machine->subtarget, packet->insns + first, end - first,
                        packet->packet_flags);
    }
    if (writer->after) mc_label(writer->emitter, writer->after);
    writer->after = NULL;
    encoding_clear(packet);
}

static McSymbol *label_here(const Writer *writer, const char *stem) {
    McSymbol *here = mc_temporary_symbol(writer->emitter, stem);
    mc_label(writer->emitter, here);
    return here;
}

static void write_invoke(Writer *writer, const Insn *invoke, Encoding *packet) {
    CallSite site = {.begin = label_here(writer, "call"),
                     .pad = writer->blocks[invoke->operands[invoke->count - 1].block->id],
                     .landing = invoke->signature->landing};
    write_packet(writer, packet);
    site.end = label_here(writer, "return");
    PUSH(writer->function->scratch, writer->sites, site);
}

static void write_inline_table(Writer *writer, const Insn *jump) {
    McSymbol *start = label_here(writer, "table");
    EACH_TARGET (target, jump)
        mc_halfwords_between(writer->emitter, writer->blocks[target->block->id], start, jump->operands[1].value);
    mc_align(writer->emitter, 2, NULL);
}

static void write_literals(Writer *writer, const Block *block) {
    mc_align(writer->emitter, 4, NULL);
    EACH (literal, block->literals) {
        mc_label(writer->emitter, literal_label(writer, block->id, 4 * literal_at));
        const uint8_t bytes[] = {literal.value, literal.value >> 8, literal.value >> 16, literal.value >> 24};
        if (literal.kind == OPERAND_IMMEDIATE) mc_bytes(writer->emitter, bytes, sizeof bytes);
        else
            mc_address(writer->emitter, emit_reference(writer->emitter, writer->function->module, literal.index), NULL,
                       NULL, literal.value);
    }
}

/* A block that was copied has its label in the first copy. */
static void place_label(Writer *writer, SymbolId label) {
    if (!(*map_at(writer->function->scratch, &writer->placed_labels, label))++)
        mc_label(writer->emitter, emit_reference(writer->emitter, writer->function->module, label));
}

/* Stubs, and the labels of blocks that are gone. Nothing jumps to either. */
static void write_other_labels(Writer *writer) {
    EACH (label, writer->function->labels.all) {
        if (map_get(&writer->placed_labels, label)) continue;
        place_label(writer, label);
        mc_zeros(writer->emitter, LABEL_STUB_BYTES);
    }
}

/* The assembler's literals follow the function, if a load can reach that far. */
static bool needs_own_pool(Writer *writer, const Insn *statement) {
    enum { LITERAL_REACH = 4000 };
    const Function *function = writer->function;
    if (!statement->assembly->has_literals) return false;
    if (!writer->extents.blocks) writer->extents = measure_code(function);
    const Block *last = LAST(function->blocks);
    uint32_t size =
        writer->extents.blocks[last->id].end + 4 * last->literals.count + LABEL_STUB_BYTES * function->labels.all.count;
    return size - insn_table_get(&writer->extents.offsets, statement) > LITERAL_REACH;
}

static void write_statement(Writer *writer, const Insn *insn) {
    const Function *function = writer->function;
    Warning origin = {.kind = WARNING_ASSEMBLY,
                      .location = insn->location ? *insn->location : function->location,
                      .function = module_symbol(function->module, function->symbol)->name};
    const void *lasting = arena_copy(function->module->arena, &origin, sizeof origin);
    bool has_pool = needs_own_pool(writer, insn);
    mc_assembly(writer->emitter, function->machine->subtarget, assembly_text(function, insn), lasting);
    if (has_pool)
        mc_assembly(writer->emitter, function->machine->subtarget, assembly_pool_text(function, insn), lasting);
}

static void write_block(Writer *writer, const Block *block, Encoding *packet) {
    const Function *function = writer->function;
    /* MC moves padding into the packet before only if no label is near, and debug information brings labels. */
    if (block->align && target_of(function)->issue.has_packets) label_here(writer, "padding");
    if (block->align) mc_align(writer->emitter, block->align, function->machine->subtarget);
    if (block->kernel.stages > 1 && function->module->options.has_comments)
        mc_comment(writer->emitter,
                   arena_format(function->scratch, "pipelined loop: ii=%u, stages=%u, unrolled=%u",
                                block->kernel.interval, block->kernel.stages, block->kernel.unrolling));
    if (writer->blocks[block->id]) mc_label(writer->emitter, writer->blocks[block->id]);
    EACH (label, writer->labels_at[block->id]) place_label(writer, label);
    EACH_INSN (insn, block) {
        uint32_t before = packet->count;
        if (writer->frames) call_frames_mark(writer->frames, insn);
        if (writer->debug) dwarf_mark(writer->debug, insn);
        if (insn_is_assembly(insn) && insn->assembly->label) place_label(writer, insn->assembly->label);
        else if (insn_is_assembly(insn)) write_statement(writer, insn);
        else if (!(insn->flags & INSN_OUTLINED)) target_of(function)->output.encode(function, insn, packet);
        for (McInsn *encoded = packet->insns + before; encoded < packet->insns + packet->count; encoded++)
            for (uint32_t at = 0; at < encoded->count; at++) resolve(writer, &encoded->operands[at]);
        if (block->record && block->record->kernel_cycles && insn->kernel_cycle)
            list_in_kernel(writer->emitter, function, insn, packet->insns + before, packet->insns + packet->count);
        if (insn->next && insn->next->flags & INSN_JOINS) continue;
        if (insn->op == OP_INVOKE) write_invoke(writer, insn, packet);
        else write_packet(writer, packet);
    }
    if (has_inline_table(block->last)) write_inline_table(writer, block->last);
    if (block->literals.count) write_literals(writer, block);
}

/* A table whose jump was removed may still have its address taken, so every label is defined. */
static void write_tables(Writer *writer) {
    const Function *function = writer->function;
    emit_table_section(writer->emitter, function);
    mc_align(writer->emitter, 4, NULL);
    bool *is_written = NEW_ARRAY(function->scratch, bool, function->table_count); /* copies of a jump share its table */
    EACH (block, function->blocks) {
        uint32_t table = has_data_table(block->last) ? block->last->operands[1].index : 0;
        if (!has_data_table(block->last) || is_written[table]) continue;
        is_written[table] = true;
        McSymbol *start = label(writer, &writer->tables[table], "table");
        mc_label(writer->emitter, start);
        EACH_TARGET (target, block->last)
            mc_address(writer->emitter, writer->blocks[target->block->id], NULL,
                       has_relative_tables(function->module) ? start : NULL, 0);
    }
    for (uint32_t at = 0; at < function->table_count; at++)
        if (writer->tables[at] && !is_written[at]) mc_label(writer->emitter, writer->tables[at]);
}

static void name_blocks(Writer *writer) {
    const Function *function = writer->function;
    EACH (block, function->blocks)
        EACH_TERMINATOR (terminator, block)
            if (terminator->op == OP_ASSEMBLY_GOTO)
                EACH_TARGET (target, terminator)
                    writer->blocks[target->block->id] =
                        mc_symbol(writer->emitter, assembly_label(function, target->block));
    EACH (block, function->blocks)
        if (block->last->op == OP_JUMP_TABLE && block->last->operands[1].kind == OPERAND_SYMBOL)
            EACH (label, function->labels.jumped_to)
                PUSH(function->scratch, writer->labels_at[block->last->operands[2 + label_at].block->id], label);
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op != OP_FALL)
            EACH_TARGET (target, insn) label(writer, &writer->blocks[target->block->id], "block");
}

static void write_body(Writer *writer, McSymbol *start) {
    const Function *function = writer->function;
    const Unwinder *unwinder = unwinder_of(function);
    McEmitter *emitter = writer->emitter;
    McSymbol *handler_data = function->exceptions.personality ? mc_temporary_symbol(emitter, "handlers") : NULL;
    bool notes_size = function->module->options.stack_sizes && !function->frame.is_dynamic;
    CallSite whole = {.begin = handler_data || notes_size ? label_here(writer, "begin") : NULL};
    Encoding *packet = NEW(function->scratch, Encoding);
    writer->frames = call_frames_begin(emitter, function);
    unwinder->begin(emitter, function, handler_data);
    EACH (block, function->blocks) write_block(writer, block, packet);
    write_other_labels(writer);
    if (writer->debug) dwarf_mark(writer->debug, NULL);
    whole.end = mc_end_symbol(emitter, start);
    if (writer->secure_start) mc_end_symbol(emitter, writer->secure_start);
    if (writer->frames) mc_frame_end(emitter);
    mc_flush_literals(emitter);
    if (notes_size) mc_stack_size(emitter, whole.begin, frame_most_bytes(&function->frame));
    unwinder->end(emitter, function);
    if (handler_data) {
        mc_align(emitter, 4, NULL);
        mc_label(emitter, handler_data);
        emit_handler_data(emitter, function, whole, writer->sites);
    }
    if (unwinder->finish) unwinder->finish(emitter, function);
}

/* UBSan checks an indirect call against the two words before its callee. */
static void write_type_hash(McEmitter *emitter, const Function *function, uint32_t align) {
    Stream words = {.arena = function->scratch};
    put_fixed(&words, key_of_pair(function->type_hash, function->type_signature), 8);
    if (align > words.bytes.count) mc_zeros(emitter, align - words.bytes.count);
    stream_emit(emitter, &words);
}

static void write_nops(McEmitter *emitter, const Function *function, uint32_t count) {
    while (count--) mc_assembly(emitter, function->machine->subtarget, "nop", NULL);
}

/* The list points at the first `nop`, which may follow the mark of a branch target. */
static void list_patch(McEmitter *emitter, const Function *function, McSymbol *start) {
    const Safeguards *safeguards = &function->safeguards;
    const Symbol *symbol = module_symbol(function->module, function->symbol);
    mc_section(emitter, (McSection){.name = "__patchable_function_entries",
                                    .group = symbol->group.name,
                                    .associate = symbol->name,
                                    .kind = MC_WRITABLE,
                                    .keeps_all = symbol->group.keeps_all});
    mc_align(emitter, 4, NULL);
    mc_address(emitter, start, NULL, NULL, safeguards->marks_targets && !safeguards->nops_before ? 4 : 0);
}

/* From this symbol the linker makes a veneer, which takes the function's own name. */
static McSymbol *write_secure_label(McEmitter *emitter, const Function *function, Symbol symbol) {
    symbol.name = arena_format(function->scratch, "%s%s", target_of(function)->output.secure_entry_prefix, symbol.name);
    McSymbol *label = emit_symbol_attributes(emitter, &symbol);
    mc_function_label(emitter, label);
    return label;
}

static void write_local_label(McEmitter *emitter, const Function *function) {
    Symbol symbol = {.name = function->local_name, .linkage = LINKAGE_PRIVATE, .is_function = true, .is_defined = true};
    mc_function_label(emitter, emit_symbol_attributes(emitter, &symbol));
}

/* Those that its passes have added. */
static void hide_references(McEmitter *emitter, const Module *layer) {
    EACH_POINTER (symbol, layer->symbols)
        if (!symbol->is_defined && symbol->visibility == VISIBILITY_HIDDEN) emit_symbol_attributes(emitter, symbol);
}

void emit_function(McEmitter *emitter, DebugUnit *debug, const Function *function) {
    /* A copy, since the tables for exceptions may add symbols. */
    const Symbol own = *module_symbol(function->module, function->symbol), *symbol = &own;
    Writer writer = {.emitter = emitter,
                     .function = function,
                     .blocks = NEW_ARRAY(function->scratch, McSymbol *, function->block_count),
                     .labels_at = NEW_ARRAY(function->scratch, IndexVector, function->block_count),

                     .tables = NEW_ARRAY(function->scratch, McSymbol *, function->table_count)};
    writer.debug = dwarf_describe_function(debug, function);
    name_blocks(&writer);
    hide_references(emitter, function->module);
    emit_code_section(emitter, function);
    McSymbol *start = emit_symbol_attributes(emitter, symbol);
    uint32_t align =
        function->optimise_size ? target_of(function)->output.code_align : core_of(function)->function_align;
    align = MAX(MAX(symbol->align, align), function->has_type_hash ? 4 : 1);
    mc_align(emitter, align, function->machine->subtarget);
    Safeguards safeguards = function->safeguards;
    if (function->has_type_hash && safeguards.nops_before)
        fail(function->diagnostics, "unsupported: both a type's hash and room for a patch before the function");
    if (function->has_type_hash) write_type_hash(emitter, function, align);
    McSymbol *patch = safeguards.nops_before || safeguards.nops_after ? label_here(&writer, "patch") : NULL;
    write_nops(emitter, function, safeguards.nops_before);
    if (safeguards.is_secure_entry) writer.secure_start = write_secure_label(emitter, function, own);
    if (function->local_name) write_local_label(emitter, function);
    mc_function_label(emitter, start);
    write_body(&writer, start);
    if (function->table_count) write_tables(&writer);
    if (patch) list_patch(emitter, function, patch);
}
