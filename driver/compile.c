#include "driver/compile.h"

#include "emit/passes.h"
#include "ir/llvm_bridge.h"
#include "ir/old_syntax.h"
#include "report/report.h"

void compilation_start(Compilation *compilation) {
    Arena empty = {.diagnostics = &compilation->diagnostics};
    *compilation = (Compilation){.module_arena = empty,
                                 .function_arena = empty,
                                 .scratch = empty,
                                 .stopwatch = {.arena = &compilation->module_arena},
                                 .machines = {.arena = &compilation->module_arena, .options = &compilation->options}};
}

void compilation_free(Compilation *compilation) {
    mc_emitter_destroy(compilation->emitter);
    machines_free(&compilation->machines);
    if (compilation->context) LLVMContextDispose(compilation->context);
    arena_free(&compilation->scratch);
    arena_free(&compilation->function_arena);
    arena_free(&compilation->module_arena);
}

static const char *choose_layout(void *options, const char *triple) {
    const Target *target = machines_find_target(options, triple);
    return target ? target->data_layout : NULL;
}

void compilation_read(Compilation *compilation, const char *name, Bytes input) {
    char *error = NULL;
    compilation->diagnostics.file = name;
    compilation->stopwatch.is_on = compilation->options.time_passes;
    compilation->context = LLVMContextCreate();
    input.bytes = upgrade_old_syntax(&compilation->module_arena, input.bytes, &input.size);
    compilation->source = llvm_read_module(compilation->context, name, input.bytes, input.size, choose_layout,
                                           &compilation->options, &error);
    if (error) {
        const char *message = arena_format(&compilation->scratch, "%s", error);
        LLVMDisposeMessage(error);
        fail_verbatim(&compilation->diagnostics, message);
    }
    stopwatch_lap(&compilation->stopwatch, "parse");
    machines_choose_target(&compilation->machines, LLVMGetTarget(compilation->source));
    compilation->module = module_create(&compilation->module_arena);
    const char *model = compilation->options.relocation_model;
    compilation->module->is_position_independent = model && !strcmp(model, "pic");
    compilation->module->options = compilation->options.object;
    compilation->importer = import_module(compilation->module, compilation->source);
    stopwatch_lap(&compilation->stopwatch, "import");
}

static const Machine *machine_of(Compilation *compilation, LLVMValueRef source) {
    Arena *scratch = &compilation->scratch;
    const char *soft_float = import_string_attribute(scratch, source, "use-soft-float");
    return machines_get(&compilation->machines, import_string_attribute(scratch, source, "target-cpu"),
                        import_string_attribute(scratch, source, "target-features"),
                        soft_float && !strcmp(soft_float, "true"));
}

static void name_function(Compilation *compilation, LLVMValueRef source) {
    SymbolId symbol = import_symbol(compilation->importer, source);
    compilation->diagnostics.function = module_symbol(compilation->module, symbol)->name;
}

Function *compilation_import(Compilation *compilation, LLVMValueRef source) {
    arena_reset(&compilation->function_arena);
    name_function(compilation, source);
    Function *function = function_create(&compilation->function_arena, &compilation->scratch, compilation->module);
    function->machine = machine_of(compilation, source);
    function->target_opcodes = function->machine->target->opcodes;
    function->options = compilation->options.code;
    import_function(compilation->importer, source, function);
    return function;
}

static LLVMValueRef next_definition(LLVMValueRef source) {
    while (source && (LLVMIsDeclaration(source) || LLVMGetLinkage(source) == LLVMAvailableExternallyLinkage))
        source = LLVMGetNextFunction(source);
    return source;
}

#define EACH_DEFINITION(name, module)                                                                                  \
    for (LLVMValueRef name = next_definition(LLVMGetFirstFunction(module)); name;                                      \
         name = next_definition(LLVMGetNextFunction(name)))

/* The machine that the object file says it is for: -mcpu's, or else that of the function that asks the most. */
static const Machine *module_machine(Compilation *compilation) {
    const Machine *chosen = NULL;
    if (!compilation->options.cpu)
        EACH_DEFINITION (source, compilation->source) {
            name_function(compilation, source);
            const Machine *machine = machine_of(compilation, source);
            if (!chosen || machine->features & ~chosen->features) chosen = machine;
        }
    compilation->diagnostics.function = NULL;
    return chosen ? chosen : machines_get(&compilation->machines, NULL, NULL, false);
}

static void end_emission(Compilation *compilation) {
    if (mc_error(compilation->emitter)) fail(&compilation->diagnostics, "%s", mc_error(compilation->emitter));
    stopwatch_lap(&compilation->stopwatch, "emit");
}

Bytes compile(Compilation *compilation, const char *name, Bytes input) {
    compilation_read(compilation, name, input);
    const Machine *machine = module_machine(compilation);
    if (compilation->options.code.level) cluster_variables(compilation->module, machine->target);
    McOutput kind = compilation->options.file_type == FILE_ASSEMBLY ? MC_ASSEMBLY : MC_OBJECT;
    compilation->emitter = mc_emitter_create(machine->subtarget, kind, compilation->module->source_name);
    if (machine->target->begin_module)
        machine->target->begin_module(compilation->emitter, machine, compilation->module);
    DebugUnit *debug = dwarf_begin(compilation->emitter, compilation->module, compilation->source);
    mc_assembly(compilation->emitter, machine->subtarget, compilation->module->assembly);
    mc_flush_literals(compilation->emitter);
    end_emission(compilation);
    EACH_DEFINITION (source, compilation->source) {
        Function *function = compilation_import(compilation, source);
        pipeline_run(function, &compilation->options, &compilation->stopwatch, NULL);
        emit_function(compilation->emitter, debug, function);
        end_emission(compilation);
    }
    compilation->diagnostics.function = NULL;
    emit_data(compilation->emitter, compilation->module, machine->target);
    if (debug) dwarf_finish(debug, compilation->importer, machine->target);
    Bytes output;
    mc_finish(compilation->emitter, &output.bytes, &output.size);
    end_emission(compilation);
    return output;
}

static Bytes bytes_of(Text text) { return (Bytes){text.items, text.count}; }

Bytes compilation_report(Compilation *compilation) {
    static Text (*const printers[])(Arena *, const ReportSubject *) = {
        [REPORT_TEXT] = report_as_text, [REPORT_JSON] = report_as_json, [REPORT_HTML] = report_as_html};
    const Module *module = compilation->module;
    ReportSubject subject = {compilation->machines.triple, module->source_name, module->loops};
    return bytes_of(printers[compilation->options.report_format](&compilation->module_arena, &subject));
}

Bytes compilation_messages(Compilation *compilation) {
    return bytes_of(remarks_as_messages(&compilation->module_arena, compilation->module->loops,
                                        compilation->options.shown_remarks));
}

Bytes compilation_remarks(Compilation *compilation) {
    return bytes_of(
        remarks_as_yaml(&compilation->module_arena, compilation->module->loops, compilation->options.stored_remarks));
}
