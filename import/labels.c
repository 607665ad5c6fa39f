/* Imports the addresses of labels, and the jumps to them.
 *
 * A label of a function's one computed goto lies on the edge from it, before any moves that the edge needs. Several
 * jumps cannot share such an edge, so there the labels are stubs. Any other label is marked where its block starts. */
#include "import/importer.h"
#include "machine/references.h"

#define EACH_SOURCE_BLOCK(name, source)                                                                                \
    for (LLVMBasicBlockRef name = LLVMGetFirstBasicBlock(source); name; name = LLVMGetNextBasicBlock(name))

SymbolId import_label(Importer *importer, LLVMBasicBlockRef block) {
    Module *module = importer->module;
    if (LLVMGetLinkage(LLVMGetBasicBlockParent(block)) == LLVMAvailableExternallyLinkage) return 0;
    uint64_t *id = map_at(module->arena, &importer->symbols, key_of(block));
    if (*id) return *id;
    const char *name = arena_format(module->arena, ".Llabel.%u", module->symbols.count);
    *id = module_symbol_named(module, name);
    *module_symbol(module, *id) =
        (Symbol){.name = name, .linkage = LINKAGE_PRIVATE, .is_defined = true, .is_local = true};
    return *id;
}

void declare_labels(Importer *importer, LLVMValueRef source) {
    EACH_SOURCE_BLOCK (block, source)
        if (llvm_is_label(block)) import_label(importer, block);
}

/* clang leaves a jump that nothing leads to in a function that only takes addresses. */
static LLVMValueRef live_jump_in(LLVMBasicBlockRef block) {
    bool is_reached = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)) || !LLVMGetPreviousBasicBlock(block);
    return is_reached ? LLVMIsAIndirectBrInst(LLVMGetBasicBlockTerminator(block)) : NULL;
}

static void mark_label(Importer *importer, LLVMBasicBlockRef block) {
    Assembly marker = {.text = "", .label = import_label(importer, block)};
    Builder builder = builder_at_end(importer->function, import_block_of(importer, block));
    build_insn(&builder, OP_ASSEMBLY, NULL, 0)->assembly =
        arena_copy(importer->function->arena, &marker, sizeof marker);
}

void import_labels(Importer *importer, LLVMValueRef source) {
    Function *function = importer->function;
    Map destinations = {0};
    uint32_t jumps = 0;
    EACH_SOURCE_BLOCK (block, source) {
        if (llvm_is_label(block)) PUSH(function->arena, function->labels.all, import_label(importer, block));
        LLVMValueRef jump = live_jump_in(block);
        jumps += jump != NULL;
        for (unsigned at = 0; jump && at < LLVMGetNumSuccessors(jump); at++)
            *map_at(function->scratch, &destinations, key_of(LLVMGetSuccessor(jump, at))) = true;
    }
    function->labels.are_stubs = jumps > 1;
    if (function->labels.all.count && !function->labels.are_stubs)
        EACH_SOURCE_BLOCK (block, source)
            if (llvm_is_label(block) && !map_get(&destinations, key_of(block))) mark_label(importer, block);
}

/* The operands that a SWITCH on a stub's number starts with. */
static OperandVector start_switch(Importer *importer, Reg address) {
    Function *function = importer->function;
    Builder *builder = &importer->builder, nowhere = builder_at_end(function, block_create(function));
    build_insn(&nowhere, OP_UNREACHABLE, NULL, 0);
    Reg offset = build_binary(builder, OP_SUB, address, build_address_of(builder, function->labels.all.items[0]));
    OperandVector operands = {0};
    PUSH(function->scratch, operands,
         operand_use(build_with(builder, OP_LSHR, offset, trailing_zeros(LABEL_STUB_BYTES))));
    PUSH(function->scratch, operands, operand_block(nowhere.block));
    return operands;
}

void import_indirect_branch(Importer *importer, LLVMValueRef branch) {
    Function *function = importer->function;
    Labels *labels = &function->labels;
    Map blocks = {0};
    for (unsigned at = 0; at < LLVMGetNumSuccessors(branch); at++) {
        LLVMBasicBlockRef block = LLVMGetSuccessor(branch, at);
        if (llvm_is_label(block))
            *map_at(function->scratch, &blocks, import_label(importer, block)) =
                key_of(import_block_of(importer, block));
    }
    if (!blocks.count || !live_jump_in(LLVMGetInstructionParent(branch))) {
        build_insn(&importer->builder, OP_UNREACHABLE, NULL, 0);
        return;
    }
    Reg address = import_operand(importer, branch, 0);
    Operand start[] = {operand_use(address), operand_indexed(OPERAND_SYMBOL, function->symbol)};
    OperandVector operands = labels->are_stubs ? start_switch(importer, address) : (OperandVector){start, 2, 2};
    EACH (label, labels->all) {
        Block *block = (Block *)(uintptr_t)map_get(&blocks, label);
        if (!block) continue;
        if (labels->are_stubs) PUSH(function->scratch, operands, operand_immediate(label_at));
        else PUSH(function->arena, labels->jumped_to, label);
        PUSH(function->scratch, operands, operand_block(block));
    }
    build_insn(&importer->builder, labels->are_stubs ? OP_SWITCH : OP_JUMP_TABLE, operands.items, operands.count);
}
