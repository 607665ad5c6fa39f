/* Imports debug records. Nothing here may make a register, a symbol or an instruction. */
#include "import/debug.h"
#include "import/importer.h"

#include <llvm-c/DebugInfo.h>

enum { METADATA_VERSION = 3, OLDEST_DWARF = 2, USUAL_DWARF = 4, NEWEST_DWARF = 5 };

unsigned import_dwarf_version(Importer *importer) {
    if (import_module_number(importer, "Debug Info Version") != METADATA_VERSION ||
        !llvm_debug_unit(importer->source, 0))
        return 0;
    uint64_t version = import_module_number(importer, "Dwarf Version");
    if (version && (version < OLDEST_DWARF || version > NEWEST_DWARF))
        fail(importer->diagnostics, "the module asks for a version of DWARF that is not from 2 to 5");
    return version ? version : USUAL_DWARF;
}

static bool describe_value(Importer *importer, LLVMValueRef value, SourceValue *out) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!LLVMTypeIsSized(type) || llvm_size_in_bits(importer->source, type) > 64 ||
        LLVMGetTypeKind(type) == LLVMVectorTypeKind || LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
        return false;
    *out = (SourceValue){.bits = llvm_size_in_bits(importer->source, type), .is_parameter = LLVMIsAArgument(value)};
    if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)) out->constant = import_constant_bits(importer, value);
    if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value) || LLVMIsAConstantPointerNull(value)) return true;
    out->symbol = import_known_symbol(importer, value);
    const Symbol *symbol = module_symbol(importer->module, out->symbol);
    if (out->symbol) return symbol->is_defined && !symbol->thread_model && !symbol->is_emulated;
    const RegVector *scalars = (const RegVector *)(uintptr_t)map_get(&importer->values, key_of(value));
    out->reg = scalars && scalars->count == 1 ? scalars->items[0] : 0;
    return out->reg;
}

static void import_records(Importer *importer, LLVMValueRef instruction, FunctionSource *debug) {
    for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record; record = LLVMGetNextDbgRecord(record)) {
        Binding binding = {.point = debug->points.count};
        if (!llvm_debug_record(record, &binding.record)) continue;
        for (unsigned at = 0; at < binding.record.value_count; at++)
            if (!describe_value(importer, binding.record.values[at], &binding.values[at]))
                binding.record.value_count = 0;
        PUSH(importer->function->arena, debug->bindings, binding);
    }
}

static IndexVector successors_of(Importer *importer, LLVMBasicBlockRef block) {
    IndexVector successors = {0};
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned at = 0; at < LLVMGetNumSuccessors(terminator); at++)
        PUSH(importer->function->arena, successors, import_block_of(importer, LLVMGetSuccessor(terminator, at))->id);
    return successors;
}

void import_function_source(Importer *importer, LLVMValueRef source) {
    Arena *arena = importer->function->arena;
    LLVMMetadataRef subprogram = LLVMGetSubprogram(source);
    if (!subprogram || !importer->module->dwarf_version || !llvm_debug_is_wanted(subprogram)) return;
    FunctionSource *debug = importer->function->source = NEW(arena, FunctionSource);
    debug->subprogram = subprogram;
    PUSH(arena, debug->points, (SourcePoint){0});
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(source); block; block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
            if (llvm_debug_is_full(subprogram)) import_records(importer, at, debug);
            PUSH(arena, debug->points, (SourcePoint){LLVMInstructionGetDebugLoc(at), debug->successors.count});
        }
        PUSH(arena, debug->successors, successors_of(importer, block));
    }
}
