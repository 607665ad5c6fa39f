/* Imports what is said of loops: their hints and source ranges, the promises of their accesses, and the hidden
 * counters of hardware-loop intrinsics. */
#include "import/importer.h"
#include "ir/cfg.h"

#include "machine/target.h"

#include <llvm-c/DebugInfo.h>

static bool is_named(ValueVector hint, const char *name) {
    unsigned length = 0;
    const char *text = hint.count && hint.items[0] ? LLVMGetMDString(hint.items[0], &length) : NULL;
    return text && length == strlen(name) && !memcmp(text, name, length);
}

/* A hint with no value is a switch that is on. */
static uint32_t hint_value(ValueVector hint) {
    return hint.count > 1 && LLVMIsAConstantInt(hint.items[1]) ? (uint32_t)llvm_constant_word(hint.items[1], 0) : 1;
}

static void import_hint(LoopHints *hints, ValueVector hint) {
    const struct {
        const char *name;
        bool *flag;
        uint32_t *number;
    } known[] = {{"llvm.loop.pipeline.disable", &hints->no_pipelining, NULL},
                 {"llvm.loop.pipeline.initiationinterval", NULL, &hints->interval},
                 {"llvm.loop.unroll.disable", &hints->no_unrolling, NULL},
                 {"llvm.loop.unroll_and_jam.disable", &hints->no_jamming, NULL},
                 {"llvm.loop.unroll.runtime.disable", &hints->no_runtime_unrolling, NULL},
                 {"llvm.loop.unroll.full", &hints->unrolls_fully, NULL},
                 {"llvm.loop.unroll.enable", &hints->may_unroll, NULL},
                 {"llvm.loop.unroll.count", NULL, &hints->unroll_count},
                 {"llvm.loop.vectorize.enable", &hints->wants_vectors, NULL},
                 {"llvm.loop.vectorize.width", NULL, &hints->vector_width},
                 {"llvm.licm.disable", &hints->no_hoisting, NULL},
                 {"llvm.loop.licm.disable", &hints->no_hoisting, NULL},
                 {"llvm.loop.licm_versioning.disable", &hints->no_versions, NULL},
                 {"llvm.loop.isvectorized", &hints->no_versions, NULL},
                 {"llvm.loop.isvectorized", &hints->has_met_vectoriser, NULL},
                 {"llvm.loop.mustprogress", &hints->must_progress, NULL},
                 {"llvm.loop.disable_nonforced", &hints->only_forced, NULL}};
    for (size_t at = 0; at < COUNT_OF(known); at++) {
        if (!is_named(hint, known[at].name)) continue;
        if (known[at].flag) *known[at].flag = hint_value(hint);
        else *known[at].number = hint_value(hint);
    }
    hints->no_vectors |= is_named(hint, "llvm.loop.vectorize.enable") && !hint_value(hint);
    hints->no_distribution |= is_named(hint, "llvm.loop.distribute.enable") && !hint_value(hint);
}

/* `parallel`, if given, gets the loop's access groups. */
static void import_description(Importer *importer, LoopRecord *record, LLVMValueRef branch, Map *parallel) {
    ValueVector items = import_metadata(importer, branch, METADATA_LOOP);
    unsigned locations = 0;
    /* The remainders that clang makes have no description, but their branch back stands where the loop starts. */
    LLVMMetadataRef place = LLVMInstructionGetDebugLoc(branch);
    unsigned length = 0;
    const char *folder = place ? LLVMGetDebugLocDirectory(branch, &length) : NULL;
    if (length) record->folder = import_string(importer->module->arena, folder, length);
    if (items.count && place && LLVMDILocationGetLine(place)) record->start = import_location(importer, place);
    EACH (item, items) {
        if (!item || !item_at) continue;
        if (LLVMGetMetadataKind(LLVMValueAsMetadata(item)) == LLVMDILocationMetadataKind) {
            *(locations++ ? &record->end : &record->start) = import_location(importer, LLVMValueAsMetadata(item));
            continue;
        }
        ValueVector hint = import_node_operands(importer, item);
        import_hint(&record->hints, hint);
        for (uint32_t at = 1; parallel && at < hint.count && is_named(hint, "llvm.loop.parallel_accesses"); at++)
            *map_at(importer->function->scratch, parallel,
                    hash_mix(hash_mix(0, key_of(record)), key_of(hint.items[at]))) = key_of(hint.items[at]);
    }
}

static void import_record(Importer *importer, LLVMBasicBlockRef header, Map *parallel) {
    Block *block = import_block_of(importer, header);
    if (!block->loop || block->loop->header != block) return;
    LoopRecord *record = loop_record(importer->function, block->loop);
    record->header = arena_format(importer->module->arena, "%s", LLVMGetBasicBlockName(header));
    ValueVector latches = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(header)); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef branch = LLVMIsATerminatorInst(LLVMGetUser(use));
        const Block *from = branch ? import_block_of(importer, LLVMGetInstructionParent(branch)) : NULL;
        if (from && loop_contains(block->loop, from)) PUSH(importer->function->scratch, latches, branch);
    }
    /* Ways back that are described differently belong to different loops of the source, which share their header. */
    bool is_one_loop = true;
    EACH (branch, latches)
        is_one_loop &= import_metadata_node(importer, branch, METADATA_LOOP) ==
                       import_metadata_node(importer, latches.items[0], METADATA_LOOP);
    EACH (branch, latches)
        if (import_block_of(importer, LLVMGetInstructionParent(branch))->loop == block->loop)
            import_description(importer, record, branch, is_one_loop ? parallel : NULL);
}

/* ---- Promises ---- */

static bool is_irreducible(const Function *function) {
    EACH (block, function->blocks)
        EACH (successor, block->successors)
            if (successor->order <= block->order && !block_dominates(successor, block)) return true;
    return false;
}

/* A scope that is declared in a loop starts afresh on each trip, so it holds only for the loops inside that one.
 * This maps each such scope to the depth that an access must pass. */
static Map scope_depths(Importer *importer) {
    Map depths = {0};
    bool has_hidden_loops = importer->scope_declarations.count && is_irreducible(importer->function);
    EACH (declaration, importer->scope_declarations) {
        ValueVector scopes = import_node_operands(importer, LLVMGetOperand(declaration.source, 0));
        EACH (scope, scopes) {
            uint64_t *depth = map_at(importer->function->scratch, &depths, key_of(scope));
            *depth = has_hidden_loops ? UINT32_MAX : MAX(*depth, block_depth(declaration.block));
        }
    }
    return depths;
}

/* An access stays in all its scopes, but may exclude only those that outlast its loop. */
static ScopeVector import_scopes(Importer *importer, Pending access, MetadataKind kind, const Map *depths) {
    ScopeVector scopes = {0};
    ValueVector list = import_metadata(importer, access.source, kind);
    EACH (scope, list) {
        ValueVector fields = import_node_operands(importer, scope);
        uint64_t depth = depths ? map_get(depths, key_of(scope)) : 0;
        if (fields.count > 1 && (!depth || depth < block_depth(access.block)))
            PUSH(importer->function->arena, scopes, (AliasScope){key_of(scope), key_of(fields.items[1])});
    }
    return scopes;
}

static void import_promises(Importer *importer, Pending access, const Map *depths, const Map *parallel) {
    access.promises->scopes = import_scopes(importer, access, METADATA_ALIAS_SCOPE, NULL);
    access.promises->excluded = import_scopes(importer, access, METADATA_NOALIAS, depths);
    LLVMValueRef node = import_metadata_node(importer, access.source, METADATA_ACCESS_GROUP);
    const LoopRecord *record = access.block->loop ? access.block->loop->header->record : NULL;
    access.promises->loop = record;
    ValueVector groups = import_node_operands(importer, node);
    if (node && !groups.count) PUSH(importer->function->scratch, groups, node);
    EACH (group, groups)
        if (record && map_get(parallel, hash_mix(hash_mix(0, key_of(record)), key_of(group))) == key_of(group))
            access.promises->is_parallel = true;
}

/* clang marks a loop parallel when the source only allows its trips to run in lock step, which keeps every dependence
 * that runs forward in the text, and gives each trip its own locals. Unrolling hides the order of the text, but a load
 * that precedes all that may write is early in any case. */
static void find_leading_loads(const Function *function, const Loop *loop) {
    bool has_locals = function->frame.slots.count || function->frame.is_dynamic;
    const Block *latch = loop_latch(loop);
    EACH_LOOP_BLOCK (block, function, loop)
        EACH_INSN (insn, block) {
            if (insn_is(insn, WRITES_MEMORY | HAS_EFFECTS) || !latch) return;
            if (!insn_is(insn, READS_MEMORY) || !insn->memory->promises || block->loop != loop) continue;
            ObjectKind kind = insn->memory->object_kind;
            bool may_be_private = kind == OBJECT_LOCAL || (kind == OBJECT_UNKNOWN && has_locals);
            ((AccessPromises *)insn->memory->promises)->leads = !may_be_private && block_dominates(block, latch);
        }
}

/* ---- Hidden counters ---- */

static Reg count_before(const Importer *importer, const Loop *loop) {
    for (const Block *block = loop->header->dominator; block; block = block->dominator)
        EACH_REVERSED (start, importer->counter_starts)
            if (start.block == block) return insn_result(start.counter);
    return 0;
}

/* The step has read 0 so far. It now reads a phi of the count that was set last, and of its own result. */
static void connect_counter(Importer *importer, Insn *step) {
    Function *function = importer->function;
    const Loop *loop = step->block->loop;
    Reg count = loop ? count_before(importer, loop) : 0;
    if (!count || reg_type(function, count) != reg_type(function, insn_result(step)))
        fail(importer->diagnostics, "'llvm.loop.decrement' is in no loop whose count has been set");
    EACH (other, importer->counter_steps)
        if (other.counter != step && other.block->loop == loop)
            fail(importer->diagnostics, "'llvm.loop.decrement' is called twice in one loop");
    Insn *phi = phi_create(function, loop->header, step->operands[1].reg = reg_create_like(function, count));
    EACH (predecessor, loop->header->predecessors) {
        bool is_latch = loop_contains(loop, predecessor);
        if (is_latch && !block_dominates(step->block, predecessor))
            fail(importer->diagnostics, "'llvm.loop.decrement' does not run on every trip");
        phi_add(function, phi, is_latch ? insn_result(step) : count, predecessor);
    }
}

void import_loops(Importer *importer, LLVMValueRef source) {
    Map parallel = {0}, depths = scope_depths(importer);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(source); block; block = LLVMGetNextBasicBlock(block))
        import_record(importer, block, &parallel);
    EACH (access, importer->accesses) import_promises(importer, access, &depths, &parallel);
    if (parallel.count)
        EACH (loop, importer->function->loops) find_leading_loads(importer->function, loop);
    EACH (step, importer->counter_steps)
        if (step.block->dominator || !step.block->id) connect_counter(importer, step.counter);
    importer->accesses = importer->scope_declarations = importer->counter_starts = importer->counter_steps =
        (PendingVector){0};
}
