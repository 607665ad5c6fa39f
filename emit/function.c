/* Streams a finished function to MC. */
#include "emit/passes.h"
#include "targets/target.h"

typedef struct {
    McEmitter *emitter;
    const Function *function;
    McSymbol **blocks, **tables, *after;
} Writer;

static McSymbol *label(const Writer *writer, McSymbol **known, const char *stem) {
    if (!*known) *known = mc_temporary_symbol(writer->emitter, stem);
    return *known;
}

static void resolve(Writer *writer, McOperand *operand) {
    if (operand->kind == MC_SYMBOL)
        operand->symbol = mc_symbol(writer->emitter, module_symbol(writer->function->module, operand->index)->name);
    if (operand->kind == MC_BLOCK) operand->symbol = writer->blocks[operand->index];
    if (operand->kind == MC_TABLE) operand->symbol = label(writer, &writer->tables[operand->index], "table");
    if (operand->kind == MC_AFTER) operand->symbol = label(writer, &writer->after, "skip");
}

static void write_packet(Writer *writer, Encoding *packet) {
    for (McInsn *insn = packet->insns; insn < packet->insns + packet->count; insn++)
        for (uint32_t at = 0; at < insn->count; at++) resolve(writer, &insn->operands[at]);
    if (packet->count)
        mc_instructions(writer->emitter, writer->function->machine->subtarget, packet->insns, packet->count,
                        packet->packet_flags);
    if (writer->after) mc_label(writer->emitter, writer->after);
    writer->after = NULL;
    packet->count = packet->bytes = packet->packet_flags = 0;
}

static void write_block(Writer *writer, const Block *block, Encoding *packet) {
    const Function *function = writer->function;
    if (block->align) mc_align(writer->emitter, block->align, function->machine->subtarget);
    if (block->kernel.stages)
        mc_comment(writer->emitter, arena_format(function->scratch, "pipelined loop: ii=%u, stages=%u",
                                                 block->kernel.interval, block->kernel.stages));
    if (writer->blocks[block->id]) mc_label(writer->emitter, writer->blocks[block->id]);
    EACH_INSN (insn, block) {
        if (insn->op == OP_ASSEMBLY)
            mc_assembly(writer->emitter, function->machine->subtarget, assembly_text(function, insn));
        else target_of(function)->encode(function, insn, packet);
        if (!insn->next || !(insn->next->flags & INSN_JOINS)) write_packet(writer, packet);
    }
}

/* A table whose jump was removed may still have its address taken, so every label is defined. */
static void write_tables(Writer *writer, const Symbol *owner) {
    const Function *function = writer->function;
    emit_section_of(writer->emitter, function->scratch, &(Symbol){.name = owner->name, .group = owner->group},
                    MC_READ_ONLY);
    mc_align(writer->emitter, 4, NULL);
    EACH (block, function->blocks)
        if (block->last->op == OP_JUMP_TABLE) {
            McSymbol **table = &writer->tables[block->last->operands[1].index];
            mc_label(writer->emitter, label(writer, table, "table"));
            *table = NULL;
            EACH_TARGET (target, block->last) mc_address(writer->emitter, writer->blocks[target->block->id], NULL, 0);
        }
    for (uint32_t at = 0; at < function->table_count; at++)
        if (writer->tables[at]) mc_label(writer->emitter, writer->tables[at]);
}

void emit_function(McEmitter *emitter, const Function *function) {
    const Symbol *symbol = module_symbol(function->module, function->symbol);
    Writer writer = {emitter, function, NEW_ARRAY(function->scratch, McSymbol *, function->block_count),
                     NEW_ARRAY(function->scratch, McSymbol *, function->table_count), NULL};
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op != OP_FALL)
            EACH_TARGET (target, insn) label(&writer, &writer.blocks[target->block->id], "block");
    emit_section_of(emitter, function->scratch, symbol, MC_CODE);
    McSymbol *start = emit_symbol_attributes(emitter, symbol);
    mc_align(emitter, MAX(symbol->align, target_of(function)->function_align), function->machine->subtarget);
    mc_function_label(emitter, start);
    Encoding *packet = NEW(function->scratch, Encoding);
    EACH (block, function->blocks) write_block(&writer, block, packet);
    mc_end_symbol(emitter, start);
    if (function->table_count) write_tables(&writer, symbol);
}
