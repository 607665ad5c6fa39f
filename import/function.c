/* Imports a function's blocks and control flow, and hands each instruction to its importer. */
#include "import/importer.h"
#include "ir/cfg.h"
#include "ir/opcode_kinds.h"
#include "machine/target.h"

#include <llvm-c/DebugInfo.h>

#define LEAST_PROBABILITY 0.01

Block *import_block_of(Importer *importer, LLVMBasicBlockRef block) {
    return (Block *)(uintptr_t)map_get(&importer->blocks, key_of(block));
}

static uint64_t edge_key(const Block *from, const Block *to) { return key_of_pair(from->id, to->id); }

Block *import_edge(Importer *importer, LLVMValueRef terminator, unsigned successor) {
    Function *function = importer->function;
    Block *to = import_block_of(importer, LLVMGetSuccessor(terminator, successor));
    uint64_t *edge = map_at(function->scratch, &importer->edges,
                            edge_key(import_block_of(importer, LLVMGetInstructionParent(terminator)), to));
    if (!*edge) {
        Builder builder = builder_at_end(function, block_create(function));
        build_jump(&builder, to);
        *edge = (uintptr_t)builder.block;
    }
    return (Block *)(uintptr_t)*edge;
}

void import_side_exit(Importer *importer, Block *const *exits, uint32_t count) {
    Operand *operands = NEW_ARRAY(importer->function->scratch, Operand, count);
    for (uint32_t at = 0; at < count; at++) operands[at] = operand_block(exits[at]);
    build_insn(&importer->builder, OP_SIDE_EXIT, operands, count);
    importer->builder.block->odds = (Odds){.chance = (float)LEAST_PROBABILITY};
    build_next_block(&importer->builder);
}

SourceLocation import_location(Importer *importer, LLVMMetadataRef location) {
    LLVMMetadataRef file = location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : NULL;
    if (!file || !LLVMDILocationGetLine(location)) return (SourceLocation){0};
    unsigned length;
    const char *name = LLVMDIFileGetFilename(file, &length);
    uint64_t *copy = map_at(importer->module->arena, &importer->files, key_of(file));
    if (!*copy) *copy = (uintptr_t)import_string(importer->module->arena, name, length);
    return (SourceLocation){(const char *)(uintptr_t)*copy, LLVMDILocationGetLine(location),
                            LLVMDILocationGetColumn(location), importer->point};
}

static float branch_probability(Importer *importer, LLVMValueRef branch) {
    ValueVector weights = import_metadata(importer, branch, METADATA_PROFILE);
    if (weights.count < 3) return 0;
    LLVMValueRef first = weights.items[weights.count - 2], second = LAST(weights);
    if (!LLVMIsAConstantInt(first) || !LLVMIsAConstantInt(second)) return 0;
    double taken = (double)import_constant_bits(importer, first) + 1,
           other = (double)import_constant_bits(importer, second) + 1;
    return (float)MIN(MAX(taken / (taken + other), LEAST_PROBABILITY), 1 - LEAST_PROBABILITY);
}

static void import_branch(Importer *importer, LLVMValueRef branch) {
    Block *first = import_block_of(importer, LLVMGetSuccessor(branch, 0));
    if (!LLVMIsConditional(branch)) {
        build_jump(&importer->builder, first);
        return;
    }
    Reg condition = import_scalar(importer, LLVMGetCondition(branch));
    build_branch(&importer->builder, condition, first, import_block_of(importer, LLVMGetSuccessor(branch, 1)));
    importer->builder.block->odds = (Odds){.chance = branch_probability(importer, branch)};
}

/* A case holds 64 bits, so a switch on more is one on the number of the case that matches. */
static Reg matching_case(Importer *importer, LLVMValueRef source, Reg value) {
    Builder *builder = &importer->builder;
    Reg number = build_word(builder, 0);
    for (unsigned at = 1; at < LLVMGetNumSuccessors(source); at++) {
        Reg matches = build_binary(builder, OP_EQ, value, import_scalar(importer, LLVMGetSwitchCaseValue(source, at)));
        number = build_select(builder, matches, build_word(builder, at), number);
    }
    return number;
}

static void import_switch(Importer *importer, LLVMValueRef source) {
    unsigned successors = LLVMGetNumSuccessors(source);
    Operand *operands = NEW_ARRAY(importer->function->scratch, Operand, 2 * successors), *next = operands;
    Reg value = import_operand(importer, source, 0);
    bool is_wide = type_bits(reg_type(importer->function, value)) > 64;
    for (unsigned at = 0; at < successors; at++) {
        *next++ = at ? operand_immediate(
                           is_wide ? at : (int64_t)import_constant_bits(importer, LLVMGetSwitchCaseValue(source, at)))
                     : operand_use(is_wide ? matching_case(importer, source, value) : value);
        *next++ = operand_block(import_block_of(importer, LLVMGetSuccessor(source, at)));
    }
    build_insn(&importer->builder, OP_SWITCH, operands, 2 * successors);
}

static void import_return(Importer *importer, LLVMValueRef source) {
    RegVector scalars = LLVMGetNumOperands(source) ? import_value(importer, LLVMGetOperand(source, 0)) : (RegVector){0};
    Operand *operands = NEW_ARRAY(importer->function->scratch, Operand, scalars.count);
    EACH (reg, scalars)
        operands[reg_at] =
            operand_use(importer->function->safeguards.is_secure_entry ? import_for_non_secure(importer, reg) : reg);
    build_insn(&importer->builder, OP_RETURN, operands, scalars.count);
}

/* arm_mve.h writes `vqaddq` as a generic sum, which clang takes out of a branch. Where its result is not chosen, it gets
 * zero to add, and so sets no flag. */
static Reg saturating_only_if(Importer *importer, LLVMValueRef select, unsigned arm, Reg value) {
    Builder *builder = &importer->builder;
    LLVMValueRef source = LLVMGetOperand(select, arm);
    const Insn *def = reg_def(importer->function, value);
    Reg condition = import_operand(importer, select, 0);
    if (!def || !insn_is(def, IS_STICKY) || insn_mask(def) || def->block != builder->block ||
        !type_lanes(built_type(builder, value)) || type_lanes(built_type(builder, condition)) ||
        LLVMGetNextUse(LLVMGetFirstUse(source)))
        return value;
    Reg term = insn_input(def, 1), zero = build_constant_like(builder, term, 0);
    return build_binary(builder, def->op, insn_input(def, 0),
                        build_select(builder, condition, arm == 1 ? term : zero, arm == 1 ? zero : term));
}

static RegVector import_select(Importer *importer, LLVMValueRef select) {
    Reg condition = import_operand(importer, select, 0);
    RegVector if_true = import_value(importer, LLVMGetOperand(select, 1)),
              if_false = import_value(importer, LLVMGetOperand(select, 2));
    RegVector results = {0};
    EACH (reg, if_true) {
        Reg first = saturating_only_if(importer, select, 1, reg),
            second = saturating_only_if(importer, select, 2, if_false.items[reg_at]);
        PUSH(importer->function->scratch, results, build_select(&importer->builder, condition, first, second));
    }
    return results;
}

static RegVector import_freeze(Importer *importer, LLVMValueRef freeze) {
    RegVector inputs = import_value(importer, LLVMGetOperand(freeze, 0)), results = {0};
    EACH (reg, inputs) PUSH(importer->function->scratch, results, build_unary(&importer->builder, OP_FREEZE, reg));
    return results;
}

/* Where the member that an extractvalue or insertvalue names starts among the aggregate's scalars. */
static uint32_t first_scalar(Importer *importer, LLVMValueRef access) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(access, 0));
    uint32_t first = 0;
    for (unsigned level = 0; level < LLVMGetNumIndices(access); level++) {
        unsigned index = LLVMGetIndices(access)[level];
        if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
            type = LLVMGetElementType(type);
            first += index * import_fields(importer, type).count;
            continue;
        }
        for (unsigned at = 0; at < index; at++)
            first += import_fields(importer, LLVMStructGetTypeAtIndex(type, at)).count;
        type = LLVMStructGetTypeAtIndex(type, index);
    }
    return first;
}

static RegVector import_member_access(Importer *importer, LLVMValueRef access) {
    RegVector whole = import_value(importer, LLVMGetOperand(access, 0));
    uint32_t first = first_scalar(importer, access);
    if (LLVMIsAExtractValueInst(access))
        return import_list(importer, whole.items + first, import_fields(importer, LLVMTypeOf(access)).count);
    RegVector member = import_value(importer, LLVMGetOperand(access, 1));
    whole = import_list(importer, whole.items, whole.count);
    EACH (reg, member) whole.items[first + reg_at] = reg;
    return whole;
}

static RegVector single(Importer *importer, Reg scalar) { return import_list(importer, &scalar, 1); }

static bool is_atomic(LLVMValueRef access) { return LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic; }

static RegVector import_instruction(Importer *importer, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    switch (opcode) {
    case LLVMRet: import_return(importer, instruction); break;
    case LLVMBr: import_branch(importer, instruction); break;
    case LLVMSwitch: import_switch(importer, instruction); break;
    case LLVMIndirectBr: import_indirect_branch(importer, instruction); break;
    case LLVMInvoke: import_invoke(importer, instruction); break;
    case LLVMResume: import_resume(importer, instruction); break;
    case LLVMCallBr: import_assembly(importer, instruction); break;
    case LLVMUnreachable: build_insn(&importer->builder, OP_UNREACHABLE, NULL, 0); break;
    case LLVMFence: import_fence(importer); break;
    case LLVMStore: (is_atomic(instruction) ? import_atomic_store : import_store)(importer, instruction); break;
    case LLVMLoad:
        return is_atomic(instruction) ? single(importer, import_atomic_load(importer, instruction))
                                      : import_load(importer, instruction);
    case LLVMAtomicRMW: return single(importer, import_atomic_update(importer, instruction));
    case LLVMAtomicCmpXchg: return import_compare_exchange(importer, instruction);
    case LLVMCall: return import_call(importer, instruction);
    case LLVMSelect: return import_select(importer, instruction);
    case LLVMFreeze: return import_freeze(importer, instruction);
    case LLVMExtractValue:
    case LLVMInsertValue: return import_member_access(importer, instruction);
    case LLVMAlloca: return single(importer, import_alloca(importer, instruction));
    case LLVMVAArg: return single(importer, import_va_arg(importer, instruction));
    default: return single(importer, import_expression(importer, instruction, opcode));
    }
    return (RegVector){0};
}

/* No rough rule is fused. */
static void allow_rough_rules(const Function *function, Insn *insn) {
    insn->flags |= INSN_APPROXIMATES;
    if (insn->op == OP_FMA && insn_names_vector(function, insn))
        insn->op = OP_FMULADD, insn->info = &generic_opcodes[OP_FMULADD];
}

/* Marks what an instruction has become, which starts after `previous`, with the freedoms that vector code can use. */
static void note_freedoms(const Importer *importer, LLVMValueRef instruction, const Insn *previous) {
    bool vectorises = importer->function->options.vectorises,
         has_rough_rules = importer->function->machine->rough_features;
    if (!(vectorises || has_rough_rules) || !LLVMCanValueUseFastMathFlags(instruction)) return;
    LLVMFastMathFlags fast = LLVMGetFastMathFlags(instruction),
                      ordered = LLVMFastMathNoNaNs | LLVMFastMathNoSignedZeros,
                      rough = ordered | LLVMFastMathNoInfs | LLVMFastMathAllowReassoc;
    for (Insn *insn = importer->builder.block->last; insn && insn != previous; insn = insn->previous) {
        bool compares = (insn->op >= OP_FEQ && insn->op <= OP_FGE) || insn->op == OP_FMIN || insn->op == OP_FMAX;
        bool is_floating = compares || is_floating_opcode(insn->op);
        if ((is_floating || insn->op == OP_REDUCE) && has_rough_rules && (fast & rough) == rough)
            allow_rough_rules(importer->function, insn);
        if (!is_floating || !vectorises) continue;
        insn->flags |= INSN_MAY_TAKE_LANES;
        if (compares && (fast & ordered) == ordered) insn->flags |= INSN_ORDERS_ALL;
        if (is_floating_opcode(insn->op) && fast & LLVMFastMathAllowReassoc) insn->flags |= INSN_REASSOCIATES;
    }
}

static void keep_freedoms_to_loops(Function *function) {
    EACH (block, function->blocks)
        if (function->options.vectorises && (!block->loop || !function->machine->vectors))
            EACH_INSN (insn, block) insn->flags &= ~(INSN_REASSOCIATES | INSN_ORDERS_ALL | INSN_MAY_TAKE_LANES);
}

static void import_block(Importer *importer, LLVMBasicBlockRef source) {
    importer->builder = builder_at_end(importer->function, import_block_of(importer, source));
    importer->living = map_get(&importer->living_from, key_of(source));
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(source); instruction;
         instruction = LLVMGetNextInstruction(instruction)) {
        importer->point++;
        if (LLVMIsAPHINode(instruction) || LLVMIsALandingPadInst(instruction)) continue;
        SourceLocation location = import_location(importer, LLVMInstructionGetDebugLoc(instruction));
        importer->builder.location =
            location.file ? arena_copy(importer->function->arena, &location, sizeof location) : NULL;
        uint64_t living = map_get(&importer->living_from, key_of(instruction));
        if (living) importer->living = living;
        importer->diagnostics->location = importer->builder.location;
        const Insn *previous = importer->builder.block->last;
        RegVector results = import_instruction(importer, instruction);
        note_freedoms(importer, instruction, previous);
        importer->diagnostics->location = NULL;
        if (!LLVMIsATerminatorInst(instruction)) import_define(importer, instruction, results);
    }
    *map_at(importer->function->scratch, &importer->last_blocks, key_of(source)) = (uintptr_t)importer->builder.block;
}

/* LLVM repeats a predecessor for each of its edges; we name it once. */
static void import_phi(Importer *importer, LLVMValueRef source, Block *block, LLVMValueRef *seen_by) {
    Function *function = importer->function;
    RegVector results = import_value(importer, source);
    EACH (reg, results) phi_create(function, block, reg);
    for (unsigned at = 0; at < LLVMCountIncoming(source); at++) {
        LLVMBasicBlockRef incoming = LLVMGetIncomingBlock(source, at);
        uint64_t edge = map_get(&importer->edges, edge_key(import_block_of(importer, incoming), block));
        Block *from = (Block *)(uintptr_t)(edge ? edge : map_get(&importer->last_blocks, key_of(incoming)));
        if (seen_by[from->id] == source) continue;
        seen_by[from->id] = source;
        importer->builder = builder_at_end(function, from);
        RegVector inputs = import_value(importer, LLVMGetIncomingValue(source, at));
        EACH (reg, results) phi_add(function, reg_def(function, reg), inputs.items[reg_at], from);
    }
}

static void import_phis(Importer *importer, LLVMValueRef source) {
    LLVMValueRef *seen_by = NEW_ARRAY(importer->function->scratch, LLVMValueRef, importer->function->block_count);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(source); block; block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
            import_phi(importer, phi, import_block_of(importer, block), seen_by);
}

/* Overrules what the IR says of fusing products with sums. */
static void apply_contraction(Function *function) {
    Contraction contraction = function->options.contraction;
    if (contraction == CONTRACT_WHERE_MARKED) return;
    EACH_FUNCTION_INSN (insn, function) {
        if (contraction == CONTRACT_ALL && (insn->op == OP_FADD || insn->op == OP_FSUB || insn->op == OP_FMUL))
            insn->flags |= INSN_CONTRACTS;
        if (contraction != CONTRACT_NO_FMULADD || insn->op != OP_FMULADD) continue;
        Builder builder = builder_before(function, insn);
        Reg product = build_binary(&builder, OP_FMUL, insn_input(insn, 0), insn_input(insn, 1));
        insn_replace(function, insn, build_binary(&builder, OP_FADD, product, insn_input(insn, 2)));
    }
}

void import_function(Importer *importer, LLVMValueRef source, Function *function) {
    importer->function = function;
    importer->diagnostics = function->diagnostics;
    importer->values = importer->blocks = importer->last_blocks = importer->objects = importer->pointers = (Map){0};
    importer->edges = importer->landings = importer->goto_results = (Map){0};
    importer->point = 0;
    function->symbol = import_symbol(importer, source);
    import_function_attributes(importer, source);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(source); block; block = LLVMGetNextBasicBlock(block))
        *map_at(function->scratch, &importer->blocks, key_of(block)) = (uintptr_t)block_create(function);
    importer->builder = builder_at_end(function, function->blocks.items[0]);
    import_parameters(importer, source);
    import_entry_call(importer, source);
    import_lifetimes(importer, source);
    import_labels(importer, source);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(source); block; block = LLVMGetNextBasicBlock(block))
        import_block(importer, block);
    import_phis(importer, source);
    import_function_source(importer, source);
    apply_contraction(function);
    cfg_analyse(function);
    keep_freedoms_to_loops(function);
    import_loops(importer, source);
}
